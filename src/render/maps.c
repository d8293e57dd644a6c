#include "render/maps.h"

#include "render/post.h"

typedef struct MapExposure {
    FloatImage image;
    int factor;
    float share;
} MapExposure;

static FloatImage float_image_of(const Image *map) {
    return (FloatImage){map->width, map->height, (Rgba *)map->pixels, NULL};
}

static void expose_row(void *context, int y, const float *samples) {
    const MapExposure *exposure = context;
    size_t width = (size_t)exposure->image.width;
    size_t block_length = 4 * (size_t)exposure->factor;
    Rgba *row = float_image_row(&exposure->image, y);
    for (size_t x = 0; x < width; x++, samples += block_length) {
        Rgba mean = rgba_mean_of_block(samples, width * block_length, exposure->factor, false);
        if (isfinite(mean[0] + mean[1] + mean[2] + mean[3]))
            row[x] += mean * exposure->share;
    }
}

void map_add_moment(const Job *job, const Target *target, Image *map) {
    int moments = job->post.is_on ? job->post.motion_blur.samples : 1;
    MapExposure exposure = {float_image_of(map), job->setup.antialias, 1 / (float)moments};
    target_read_rows(target, exposure.factor, expose_row, &exposure);
}

void map_make_picture(const Job *job, const Scene *frame, Channel channel, Image *map) {
    FloatImage image = float_image_of(map);
    for (size_t i = 0; channel == CHANNEL_EMISSIVE && i < float_image_area(&image); i++)
        image.pixels[i][3] = fmaxf(image.pixels[i][3], fminf(rgba_brightest(image.pixels[i]), 1));
    if (job->post.is_on)
        post_change_outline(job, frame, true, &image);
}
