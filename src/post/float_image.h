// A picture of premultiplied floats, top row first, in which light may be brighter than white.
#pragma once

#include "image/rgba.h"
#include "post/resolve.h"

// Of a row's pixels. An empty one is zeroed.
typedef struct RowSpan {
    int first, end;
} RowSpan;

static inline RowSpan span_join(RowSpan a, RowSpan b) {
    if (!a.end || !b.end)
        return a.end ? a : b;
    return (RowSpan){a.first < b.first ? a.first : b.first, a.end > b.end ? a.end : b.end};
}

typedef struct FloatImage {
    int width, height;
    Rgba *pixels;
    // Outside its span, a row is transparent black, and is not worked on. Only exposing, bloom,
    // tone mapping and shrinking need them, and after shrinking they are NULL.
    RowSpan *spans;
} FloatImage;

// Transparent black.
void float_image_init(FloatImage *image, int width, int height);
void float_image_finish(FloatImage *image);

static inline Rgba *float_image_row(const FloatImage *image, int y) {
    return image->pixels + (size_t)y * (size_t)image->width;
}

static inline size_t float_image_area(const FloatImage *image) {
    return (size_t)image->width * (size_t)image->height;
}

// Adds a row of samples with their colour times `exposure`, and all of it times `share`. What it
// adds is finite and not negative, so that no later sum can spread a NaN.
void float_image_add_row(FloatImage *image, int y, const float *samples, float exposure,
                         float share);

// Averages blocks of samples, each clamped first if `clamps`, into an image `factor` times smaller
// each way.
void float_image_shrink(FloatImage *image, int factor, bool clamps);

// Fades to nothing in the outermost pixels, over `distance` pixels.
void float_image_fade_edges(FloatImage *image, float distance);

// What that leaves of a pixel, `t` times the distance from the border.
float float_image_fade_weight(float t);

// Writes the image over a premultiplied background into a picture of its size. The image is spoilt.
void float_image_to_picture(FloatImage *image, const float background[4], AlphaMode alpha,
                            Image *picture);
