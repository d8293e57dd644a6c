#include "job/post_settings.h"

#include "base/limits.h"
#include "post/bloom.h"

static bool check_bloom(Reader *reader, Field object, void *out) {
    (void)reader;
    BloomSettings *bloom = out;
    bloom->is_on = object.value && !track_is_always(&bloom->strength, 0, 0);
    return true;
}

static const Param bloom_params[] = {
    {PARAM(BloomSettings, strength, NUMBER, "0.5",
           "How much of the light above the threshold is added again as glow."),
     .flags = PARAM_ANIMATED, .max = 1000},
    {PARAM(BloomSettings, radius, NUMBER, "32", "About how far the glow reaches."),
     .unit = "pixels", .flags = PARAM_ANIMATED, .max = LIMIT_PICTURE_SIDE},
    {PARAM(BloomSettings, threshold, NUMBER, "0.8",
           "Only light brighter than this glows, after `exposure`. White is 1."),
     .flags = PARAM_ANIMATED, .max = 1e6},
    {0},
};

static const ParamTable bloom_table = {
    .name = "bloom",
    .doc = "A glow round bright things. It is added light, which a straight PNG keeps in alpha.",
    .params = bloom_params,
    .check = check_bloom,
};

static bool check_motion_blur(Reader *reader, Field object, void *out) {
    (void)reader;
    MotionBlurSettings *blur = out;
    if (!object.value || track_is_always(&blur->shutter, 0, 0))
        blur->samples = 1;
    return true;
}

static const Param motion_blur_params[] = {
    {PARAM(MotionBlurSettings, samples, INT, "8", "How many times each frame is drawn."), .min = 1,
     .max = 256},
    {PARAM(MotionBlurSettings, shutter, NUMBER, "0.5",
           "How long the shutter stays open, from the frame's time on."),
     .unit = "frames", .flags = PARAM_ANIMATED, .max = 100},
    {0},
};

static const ParamTable motion_blur_table = {
    .name = "motion_blur",
    .doc = "Each frame is the mean of several moments.",
    .params = motion_blur_params,
    .check = check_motion_blur,
};

static bool check_pixel_art(Reader *reader, Field object, void *out) {
    (void)reader;
    ((PixelArtSettings *)out)->is_on = object.value != NULL;
    return true;
}

static const Param pixel_art_params[] = {
    {PARAM(PixelArtSettings, palette, LIST, NULL,
           "Each cell takes the nearest of these colours. Without any, it keeps its own."),
     .item = &(const Param){.type = PARAM_COLOR}, .item_size = sizeof(PaletteColor), .max = 256},
    {PARAM(PixelArtSettings, pixel_size, NUMBER, "1", "The side of a cell."), .unit = "pixels",
     .flags = PARAM_ANIMATED, .min = 1, .max = LIMIT_PICTURE_SIDE},
    {PARAM(PixelArtSettings, dither, NUMBER, "0",
           "How much of each step, between colours or to clear, is an ordered pattern."),
     .flags = PARAM_ANIMATED, .max = 1},
    {PARAM(PixelArtSettings, alpha_threshold, NUMBER, "0.5",
           "A cell with less alpha than this is clear, and the others are solid. Added light "
           "counts as alpha."),
     .flags = PARAM_ANIMATED, .max = 1},
    {0},
};

static const ParamTable pixel_art_table = {
    .name = "pixel_art",
    .doc = "Square cells of one colour each, with hard edges.",
    .params = pixel_art_params,
    .check = check_pixel_art,
};

static bool check_finish(Reader *reader, Field object, void *out) {
    (void)reader;
    (void)object;
    PostSettings *post = out;
    post->defers_background = !track_is_always(&post->exposure, 0, 1) ||
                              post->tonemap != TONEMAP_NONE || post->bloom.is_on ||
                              !track_is_always(&post->edge_fade, 0, 0) || post->pixel_art.is_on;
    post->is_on = post->defers_background || post->motion_blur.samples > 1;
    return true;
}

static const Param post_params[] = {
    {PARAM(PostSettings, exposure, NUMBER, "1", "Multiplies colour, and leaves alpha alone."),
     .flags = PARAM_ANIMATED, .max = 1e6},
    {PARAM(PostSettings, tonemap, CHOICE, "\"none\"",
           "The curve that brings bright light into range. `soft` changes nothing under 0.6."),
     .choices = tonemap_names},
    {PARAM(PostSettings, bloom, OBJECT, NULL, "A glow round bright things; off if absent."),
     .table = &bloom_table},
    {PARAM(PostSettings, motion_blur, OBJECT, NULL, "Smears what moves; off if absent."),
     .table = &motion_blur_table},
    {PARAM(PostSettings, edge_fade, NUMBER, "0",
           "The picture fades to nothing over this distance from its border."),
     .unit = "pixels", .flags = PARAM_ANIMATED, .max = LIMIT_PICTURE_SIDE},
    {PARAM(PostSettings, pixel_art, OBJECT, NULL, "Large pixels on a palette; off if absent."),
     .table = &pixel_art_table},
    {0},
};

const ParamTable post_settings_table = {
    .name = "finish",
    .doc = "What is done to the picture after its layers are drawn. With any of it but motion "
           "blur, the background goes under the finished picture.",
    .params = post_params,
    .check = check_finish,
};

double post_bytes_per_sample(const PostSettings *post) {
    return sizeof(Rgba) * (post->is_on + post->bloom.is_on * BLOOM_SPARE_FILMS);
}
