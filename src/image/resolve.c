#include "image/resolve.h"

#include <string.h>

const char *const alpha_mode_names[] = {"straight", "premultiplied", "stored", NULL};

// One pixel in a vector register, on any processor that GCC and Clang support.
typedef float Rgba __attribute__((vector_size(16)));
typedef int32_t RgbaBits __attribute__((vector_size(16)));

static inline Rgba load_clamped(const float *sample) {
    const Rgba one = {1, 1, 1, 1};
    Rgba color;
    memcpy(&color, sample, sizeof color);
    // NaN fails both comparisons, and so becomes 0.
    RgbaBits inside = (color > 0) & (color < one);
    return (Rgba)(((RgbaBits)color & inside) | ((RgbaBits)one & (color >= one)));
}

static inline Rgba average_block(const float *corner, size_t row_length, int factor) {
    Rgba sum = {0};
    for (int row = 0; row < factor; row++, corner += row_length) {
        for (size_t column = 0; column < (size_t)factor; column++)
            sum += load_clamped(corner + column * 4);
    }
    return sum / (float)(factor * factor);
}

static inline float larger(float a, float b) {
    return a > b ? a : b;
}

// Alpha is first raised to the brightest channel, so that added light survives the division.
static inline Rgba straighten(Rgba color, float top_level) {
    float alpha = larger(larger(color[0], color[1]), larger(color[2], color[3]));
    if (alpha * top_level < 0.5F)
        return (Rgba){0};
    Rgba straight = color / alpha;
    straight[3] = alpha;
    return straight;
}

void image_resolve_row(Image *image, int y, const float *samples, int factor, AlphaMode alpha) {
    uint8_t *restrict row = image_row(image, y);
    size_t width = (size_t)image->width;
    size_t block_length = 4 * (size_t)factor;
    bool is_wide = image->depth == 16;
    float top_level = is_wide ? UINT16_MAX : UINT8_MAX;

    for (size_t x = 0; x < width; x++, samples += block_length) {
        Rgba color = factor == 1 ? load_clamped(samples)
                                 : average_block(samples, width * block_length, factor);
        if (alpha == ALPHA_STRAIGHT)
            color = straighten(color, top_level);
        RgbaBits levels = __builtin_convertvector(color * top_level + 0.5F, RgbaBits);
        for (size_t channel = 0; channel < 4; channel++) {
            if (is_wide)
                ((uint16_t *)row)[x * 4 + channel] = (uint16_t)levels[channel];
            else
                row[x * 4 + channel] = (uint8_t)levels[channel];
        }
    }
}
