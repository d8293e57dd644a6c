// Turns float samples into a picture's pixels: clamp, average, convert alpha, round. A picture of
// floats is neither clamped nor rounded.
// This runs on the processor, so that its rounding and its handling of NaN are no driver's choice.
#pragma once

#include "image/image.h"

typedef enum AlphaMode {
    ALPHA_STRAIGHT,
    ALPHA_PREMULTIPLIED,
    ALPHA_STORED, // nothing is ever multiplied or divided by alpha
} AlphaMode;

// In the order of the enum, then NULL.
extern const char *const alpha_mode_names[];

// Writes row `y` from `factor` rows of RGBA samples, each `factor` times the picture's width.
void image_resolve_row(Image *image, int y, const float *samples, int factor, AlphaMode alpha);
