#include "post/resolve.h"

#include "base/hot_loop.h"
#include "image/rgba.h"

#include <math.h>
#include <sys/param.h>

const char *const alpha_mode_names[] = {"straight", "premultiplied", "stored", NULL};

// Alpha is raised for added light as it is in whole numbers, so values from 0 to 1 are the same.
static Rgba straighten_unclamped(Rgba color) {
    float alpha = fmaxf(color[3], fminf(rgba_brightest(color), 1));
    Rgba straight = alpha > 0 ? color / alpha : color;
    straight[3] = alpha;
    return straight;
}

static void resolve_floats(Image *image, int y, const float *samples, int factor, AlphaMode alpha) {
    size_t block_length = 4 * (size_t)factor;
    for (size_t x = 0; x < (size_t)image->width; x++, samples += block_length) {
        Rgba color =
            rgba_mean_of_block(samples, (size_t)image->width * block_length, factor, false);
        if (alpha == ALPHA_STRAIGHT)
            color = straighten_unclamped(color);
        memcpy(image_row(image, y) + x * sizeof color, &color, sizeof color);
    }
}

// NaN fails the comparison, and so becomes 0.
INLINED float unit(float value) {
    value = value > 0 ? value : 0;
    return value < 1 ? value : 1;
}

// As rgba_straighten and rounding would give, but with no branch, so that the compiler can work
// on many pixels at once.
INLINED void round_pixels(const float *restrict colors, size_t count, bool straightens,
                          bool is_wide, void *restrict out) {
    const float top_level = is_wide ? UINT16_MAX : UINT8_MAX;
    const float least_alpha = 0.5F / top_level;
    for (size_t x = 0; x < count; x++) {
        float color[4];
        for (size_t i = 0; i < 4; i++)
            color[i] = unit(colors[4 * x + i]);
        float alpha = MAX(MAX(color[0], color[1]), MAX(color[2], color[3]));
        float divisor = MAX(alpha, least_alpha);
        int kept = -(!straightens || alpha >= least_alpha);
        for (size_t i = 0; i < 4; i++) {
            float value = !straightens ? color[i] : i < 3 ? color[i] / divisor : alpha;
            int level = (int)(value * top_level + 0.5F) & kept;
            if (is_wide)
                ((uint16_t *)out)[4 * x + i] = (uint16_t)level;
            else
                ((uint8_t *)out)[4 * x + i] = (uint8_t)level;
        }
    }
}

HOT_LOOP static void resolve_levels(Image *image, int y, const float *samples, int factor,
                                    AlphaMode alpha) {
    enum { RUN = 256 };
    Rgba means[RUN];
    size_t width = (size_t)image->width;
    size_t block_length = 4 * (size_t)factor;
    for (size_t first = 0; first < width; first += RUN) {
        size_t count = MIN(RUN, width - first);
        const float *corner = samples + first * block_length;
        for (size_t x = 0; factor > 1 && x < count; x++)
            means[x] =
                rgba_mean_of_block(corner + x * block_length, width * block_length, factor, true);
        const float *colors = factor > 1 ? (const float *)means : corner;
        uint8_t *out = image_row(image, y) + first * (size_t)image->depth / 2;
        if (image->depth == 16)
            round_pixels(colors, count, alpha == ALPHA_STRAIGHT, true, out);
        else if (alpha == ALPHA_STRAIGHT)
            round_pixels(colors, count, true, false, out);
        else
            round_pixels(colors, count, false, false, out);
    }
}

void image_resolve_row(Image *image, int y, const float *samples, int factor, AlphaMode alpha) {
    (image->depth == 32 ? resolve_floats : resolve_levels)(image, y, samples, factor, alpha);
}
