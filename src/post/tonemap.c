#include "post/tonemap.h"

const char *const tonemap_names[] = {"none", "soft", "reinhard", "aces", NULL};

// The share of the brightest channel's excess that reaches the others. Without it, a flame with
// no blue in it would stop at yellow.
#define SPILL 0.06F

#define SOFT_KNEE 0.6F

// With this gain, the ACES curve leaves dark and middle greys near where they were.
#define ACES_GAIN 0.75F

static inline Rgba apply_curve(Rgba color, Tonemap tonemap) {
    float excess = rgba_brightest(color) - 1;
    if (excess > 0)
        color += excess * SPILL;
    if (tonemap == TONEMAP_REINHARD)
        return color / (1 + color);
    if (tonemap == TONEMAP_SOFT) {
        Rgba below = rgba_min(color, rgba_all(SOFT_KNEE));
        Rgba above = color - below;
        return below + above / (1 + above / (1 - SOFT_KNEE));
    }
    // Krzysztof Narkowicz's rational fit.
    Rgba x = color * ACES_GAIN;
    return rgba_min(x * (2.51F * x + 0.03F) / (x * (2.43F * x + 0.59F) + 0.14F), rgba_all(1));
}

// A pixel is a covered part and a clear part, with whatever exceeds alpha as light over both.
// Mapping each part alone gives thin smoke the colour of thick smoke, so it has no bright rim.
static inline Rgba map_pixel(Rgba color, Tonemap tonemap) {
    float alpha = color[3];
    Rgba cover = rgba_min(color, rgba_all(alpha));
    Rgba light = color - cover;
    Rgba mapped = apply_curve(light, tonemap) * (1 - alpha);
    if (alpha > 0)
        mapped += apply_curve(cover / alpha + light, tonemap) * alpha;
    mapped[3] = alpha;
    return mapped;
}

void float_image_tonemap(FloatImage *image, Tonemap tonemap) {
    for (int y = 0; y < image->height && tonemap != TONEMAP_NONE; y++) {
        Rgba *row = float_image_row(image, y);
        for (int x = image->spans[y].first; x < image->spans[y].end; x++)
            row[x] = map_pixel(row[x], tonemap);
    }
}
