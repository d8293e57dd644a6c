// Large pixels with hard edges, on a palette.
#pragma once

#include "post/float_image.h"

typedef struct PaletteColor {
    double rgba[4]; // straight
} PaletteColor;

typedef struct PixelArt {
    const PaletteColor *palette;
    size_t palette_size; // with 0, colours are kept
    double cell_size;    // in the image's pixels, at least 1
    float dither, alpha_threshold;
    bool is_data; // cells get their mean, which may be negative or past its alpha
} PixelArt;

// For an image with nothing brighter than white. Cells start at its top left.
void float_image_pixelate(FloatImage *image, const PixelArt *art);
