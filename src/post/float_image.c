#include "post/float_image.h"

#include "base/hot_loop.h"
#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

// One stray sample must not be able to flood the picture with its bloom.
#define BRIGHTEST_SAMPLE 1024.0F

void float_image_init(FloatImage *image, int width, int height) {
    *image = (FloatImage){.width = width, .height = height};
    image->pixels = memory_zeroed(float_image_area(image), sizeof(Rgba));
    image->spans = memory_zeroed((size_t)height, sizeof(RowSpan));
}

void float_image_finish(FloatImage *image) {
    free(image->pixels);
    free(image->spans);
    *image = (FloatImage){0};
}

INLINED bool is_clear(const float *samples, int x, int count) {
    uint64_t words[2];
    uint64_t bits = 0;
    for (int i = 0; i < count; i++) {
        memcpy(words, samples + 4 * (ptrdiff_t)(x + i), sizeof words);
        bits |= words[0] | words[1];
    }
    return !bits;
}

// It may hold a few clear pixels at each end.
INLINED RowSpan find_span(const float *samples, int width) {
    enum { STRIDE = 4 };
    RowSpan span = {0, width};
    while (span.first + STRIDE <= span.end && is_clear(samples, span.first, STRIDE))
        span.first += STRIDE;
    while (span.first + STRIDE <= span.end && is_clear(samples, span.end - STRIDE, STRIDE))
        span.end -= STRIDE;
    return span.first < span.end ? span : (RowSpan){0};
}

HOT_LOOP static void expose_row(FloatImage *image, int y, const float *samples, Rgba gain) {
    const Rgba top = {BRIGHTEST_SAMPLE, BRIGHTEST_SAMPLE, BRIGHTEST_SAMPLE, 1};
    Rgba *row = float_image_row(image, y);
    RowSpan span = find_span(samples, image->width);
    image->spans[y] = span_join(image->spans[y], span);
    for (ptrdiff_t x = span.first; x < span.end; x++) {
        Rgba color = rgba_load(samples + 4 * x);
        // Infinity is a fault, not a light: it stays the plain white that it is without finishing.
        color = rgba_choose(color == INFINITY, rgba_all(1), color);
        row[x] += rgba_clamp(color, top) * gain;
    }
}

void float_image_add_row(FloatImage *image, int y, const float *samples, float exposure,
                         float share) {
    expose_row(image, y, samples, (Rgba){exposure, exposure, exposure, 1} * share);
}

// In place: each pixel is written no later in memory than the first sample that it reads.
void float_image_shrink(FloatImage *image, int factor, bool clamps) {
    FloatImage small = {image->width / factor, image->height / factor, image->pixels, NULL};
    for (int y = 0; y < small.height; y++) {
        RowSpan span = factor == 1 ? image->spans[y] : (RowSpan){0, small.width};
        const Rgba *from = float_image_row(image, y * factor);
        Rgba *to = float_image_row(&small, y);
        size_t row_length = (size_t)image->width * 4;
        for (ptrdiff_t x = span.first; x < span.end; x++)
            to[x] =
                rgba_mean_of_block((const float *)&from[x * factor], row_length, factor, clamps);
    }
    free(image->spans);
    *image = small;
}

float float_image_fade_weight(float t) {
    return t < 1 ? t * t * (3 - 2 * t) : 1;
}

static float edge_weight(int position, int length, float distance) {
    return float_image_fade_weight((float)MIN(position, length - 1 - position) / distance);
}

void float_image_fade_edges(FloatImage *image, float distance) {
    for (int y = 0; y < image->height && distance > 0; y++) {
        float row_weight = edge_weight(y, image->height, distance);
        for (int x = 0; x < image->width; x++) {
            float weight = row_weight * edge_weight(x, image->width, distance);
            float_image_row(image, y)[x] *= weight;
            // Nothing changes between here and the same place at the other side.
            if (weight == 1)
                x = MAX(x, image->width - 1 - x);
        }
    }
}

void float_image_to_picture(FloatImage *image, const float background[4], AlphaMode alpha,
                            Image *picture) {
    Rgba under = rgba_load(background);
    bool has_background = !is_clear(background, 0, 1);
    for (int y = 0; y < image->height; y++) {
        Rgba *row = float_image_row(image, y);
        for (int x = 0; has_background && x < image->width; x++)
            row[x] += under * (1 - row[x][3]);
        image_resolve_row(picture, y, (const float *)row, 1, alpha);
    }
}
