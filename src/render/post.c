#include "render/post.h"

#include "post/bloom.h"

Scene post_moment(const Job *job, const Scene *frame, int index) {
    const MotionBlurSettings *blur = &job->post.motion_blur;
    double open_for = track_number(&blur->shutter, frame->time) / job->setup.fps;
    Scene moment = scene_at(&job->setup, frame->time + open_for * index / blur->samples);
    scene_set_time(&moment, moment.time, frame->time);
    return moment;
}

static float number_at(const Track *track, const Scene *scene) {
    return (float)track_number(track, scene->time);
}

typedef struct Exposure {
    FloatImage *image;
    float gain, share;
} Exposure;

static void expose_row(void *context, int y, const float *samples) {
    const Exposure *exposure = context;
    float_image_add_row(exposure->image, y, samples, exposure->gain, exposure->share);
}

void post_add_moment(const Job *job, const Scene *frame, const Target *target, FloatImage *image) {
    Exposure exposure = {image, number_at(&job->post.exposure, frame),
                         1 / (float)job->post.motion_blur.samples};
    target_read_rows(target, 1, expose_row, &exposure);
}

static Bloom bloom_at(const BloomSettings *bloom, const Scene *frame) {
    return (Bloom){.strength = number_at(&bloom->strength, frame),
                   .threshold = number_at(&bloom->threshold, frame),
                   .radius = number_at(&bloom->radius, frame) * (float)frame->setup->pixel_scale};
}

static PixelArt pixel_art_at(const PixelArtSettings *art, const Scene *frame, double scale) {
    return (PixelArt){.palette = art->palette.items,
                      .palette_size = art->palette.count,
                      .cell_size = fmax(track_number(&art->pixel_size, frame->time) * scale, 1),
                      .dither = number_at(&art->dither, frame),
                      .alpha_threshold = number_at(&art->alpha_threshold, frame)};
}

void post_change_outline(const Job *job, const Scene *frame, bool is_data, FloatImage *image) {
    const PostSettings *post = &job->post;
    float_image_fade_edges(image, number_at(&post->edge_fade, frame) * (float)job->scale);
    if (post->pixel_art.is_on) {
        PixelArt art = pixel_art_at(&post->pixel_art, frame, job->scale);
        art.is_data = is_data;
        float_image_pixelate(image, &art);
    }
}

// Samples are tone mapped before they are averaged, or bright edges would be jagged again.
void post_make_picture(const Job *job, const Scene *frame, FloatImage *image, Image *picture) {
    const PostSettings *post = &job->post;
    if (post->bloom.is_on)
        float_image_bloom(image, bloom_at(&post->bloom, frame));
    float_image_tonemap(image, post->tonemap);
    float_image_shrink(image, job->setup.antialias, picture->depth != 32);
    post_change_outline(job, frame, false, image);
    vec4 background = {0};
    if (post->defers_background)
        scene_color(frame, &job->background, background);
    float_image_to_picture(image, background, job->setup.alpha, picture);
}
