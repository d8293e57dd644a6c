#include "compare/flip.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#define PIXELS_PER_DEGREE 67.0

// At that density the contrast sensitivity filters reach 10 pixels, and the feature filters 9.
// Rows are taken a band at a time, so that memory does not grow with the picture's height.
enum { RADIUS = 10, FEATURE_RADIUS = 9, TAPS = 2 * RADIUS + 1, BAND = 128 };

typedef struct Kernel {
    float taps[TAPS];
} Kernel;

// Every filter of the paper is a product of two of these, or for blue-yellow a sum of two products.
typedef struct Filters {
    Kernel achromatic, red_green, blue_yellow_wide, blue_yellow_narrow;
    float wide_share;
    Kernel smooth, edge, point;
} Filters;

// What the eye is given of one picture's band, each a plane of floats.
enum { Y, CX, CZ, CZ_NARROW, EDGE_X, EDGE_Y, POINT_X, POINT_Y, SEEN_PLANES };

typedef struct Band {
    const CompareSettings *settings;
    const Image *expected;
    int width, top, rows;
    float backdrop;
    float *opponent[3], *columns; // with RADIUS more on every side; `columns` is one such row
    float *seen[2][SEEN_PLANES];
} Band;

// Returns the sum before it was made 1.
static double gaussian(Kernel *kernel, double exponent, int radius) {
    double sum = 0;
    for (int x = -radius; x <= radius; x++)
        sum += exp(-exponent * x * x);
    for (int x = -radius; x <= radius; x++)
        kernel->taps[RADIUS + x] = (float)(exp(-exponent * x * x) / sum);
    return sum;
}

// Returns the weight of the term a·√(π/b)·exp(−π²r²/b) over the whole square.
static double sensitivity(Kernel *kernel, double a, double b) {
    double sum = gaussian(kernel, pow(M_PI / PIXELS_PER_DEGREE, 2) / b, RADIUS);
    return a * sqrt(M_PI / b) * sum * sum;
}

// The positive weights come to 1, and the negative ones to −1.
static void balance(Kernel *kernel) {
    float sums[2] = {0};
    for (int i = 0; i < TAPS; i++)
        sums[kernel->taps[i] > 0] += fabsf(kernel->taps[i]);
    for (int i = 0; i < TAPS; i++)
        kernel->taps[i] /= sums[kernel->taps[i] > 0];
}

static Filters make_filters(void) {
    Filters filters = {0};
    sensitivity(&filters.achromatic, 1, 0.0047);
    sensitivity(&filters.red_green, 1, 0.0053);
    double wide = sensitivity(&filters.blue_yellow_wide, 34.1, 0.04);
    double narrow = sensitivity(&filters.blue_yellow_narrow, 13.5, 0.025);
    filters.wide_share = (float)(wide / (wide + narrow));

    double variance = pow(0.5 * 0.082 * PIXELS_PER_DEGREE, 2);
    gaussian(&filters.smooth, 0.5 / variance, FEATURE_RADIUS);
    for (int x = -RADIUS; x <= RADIUS; x++) {
        double bell = filters.smooth.taps[RADIUS + x];
        filters.edge.taps[RADIUS + x] = (float)(-x * bell);
        filters.point.taps[RADIUS + x] = (float)((x * x / variance - 1) * bell);
    }
    balance(&filters.edge);
    balance(&filters.point);
    return filters;
}

// Linear sRGB to XYZ and back, with XYZ divided by the white point, D65.
static const float to_xyz[3][3] = {{0.433896F, 0.376243F, 0.189862F},
                                   {0.212637F, 0.715183F, 0.072180F},
                                   {0.017752F, 0.109466F, 0.872782F}};
static const float to_rgb[3][3] = {{3.080342F, -1.537399F, -0.542943F},
                                   {-0.921178F, 1.875930F, 0.045248F},
                                   {0.052881F, -0.204011F, 1.151130F}};

static void transform(const float matrix[3][3], const float in[3], float out[3]) {
    for (int i = 0; i < 3; i++)
        out[i] = matrix[i][0] * in[0] + matrix[i][1] * in[1] + matrix[i][2] * in[2];
}

static float linear_from_srgb(float value) {
    return value <= 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
}

// The opponent space is YCxCz less its scale and offset, which no filter here would notice.
static void load_opponent(Band *band, const Image *image) {
    size_t at = 0;
    for (int row = -RADIUS; row < band->rows + RADIUS; row++) {
        int y = MIN(MAX(band->top + row, 0), image->height - 1);
        for (int column = -RADIUS; column < band->width + RADIUS; column++, at++) {
            int x = MIN(MAX(column, 0), image->width - 1);
            const Image *from = compare_is_ignored(band->settings, x, y) ? band->expected : image;
            size_t pixel = ((size_t)y * (size_t)image->width + (size_t)x) * 4;
            float alpha = image_channel(from, pixel + 3);
            float rgb[3];
            float xyz[3];
            for (size_t i = 0; i < 3; i++)
                rgb[i] = linear_from_srgb(image_channel(from, pixel + i) * alpha +
                                          band->backdrop * (1 - alpha));
            transform(to_xyz, rgb, xyz);
            band->opponent[Y][at] = xyz[1];
            band->opponent[CX][at] = xyz[0] - xyz[1];
            band->opponent[CZ][at] = xyz[1] - xyz[2];
        }
    }
}

static void weigh(const Kernel *kernel, const float *restrict in, size_t step, size_t count,
                  float *restrict out) {
    for (size_t x = 0; x < count; x++)
        out[x] = 0;
    for (size_t i = 0; i < TAPS; i++) {
        for (size_t x = 0; x < count; x++)
            out[x] += kernel->taps[i] * in[i * step + x];
    }
}

static void convolve(const Band *band, int channel, const Kernel *across, const Kernel *down,
                     float *out) {
    size_t width = (size_t)band->width;
    size_t stride = width + TAPS - 1;
    for (size_t y = 0; y < (size_t)band->rows; y++) {
        weigh(down, band->opponent[channel] + y * stride, stride, stride, band->columns);
        weigh(across, band->columns, 1, width, out + y * width);
    }
}

static void see(Band *band, const Filters *filters, const Image *image, float **seen) {
    load_opponent(band, image);
    convolve(band, Y, &filters->achromatic, &filters->achromatic, seen[Y]);
    convolve(band, CX, &filters->red_green, &filters->red_green, seen[CX]);
    convolve(band, CZ, &filters->blue_yellow_wide, &filters->blue_yellow_wide, seen[CZ]);
    convolve(band, CZ, &filters->blue_yellow_narrow, &filters->blue_yellow_narrow, seen[CZ_NARROW]);
    convolve(band, Y, &filters->edge, &filters->smooth, seen[EDGE_X]);
    convolve(band, Y, &filters->smooth, &filters->edge, seen[EDGE_Y]);
    convolve(band, Y, &filters->point, &filters->smooth, seen[POINT_X]);
    convolve(band, Y, &filters->smooth, &filters->point, seen[POINT_Y]);
}

// L*a*b* with the Hunt effect: colour counts for less in the dark.
static void hunt_lab(const float rgb[3], float lab[3]) {
    const float knee = 6.0F / 29;
    float xyz[3];
    transform(to_xyz, rgb, xyz);
    for (int i = 0; i < 3; i++)
        xyz[i] =
            xyz[i] > knee * knee * knee ? cbrtf(xyz[i]) : xyz[i] / (3 * knee * knee) + 4.0F / 29;
    lab[0] = 116 * xyz[1] - 16;
    lab[1] = 0.01F * lab[0] * 500 * (xyz[0] - xyz[1]);
    lab[2] = 0.01F * lab[0] * 200 * (xyz[1] - xyz[2]);
}

static float length(float x, float y) {
    return sqrtf(x * x + y * y);
}

// The HyAB distance, to the paper's power q_c.
static float color_distance(const float rgb_a[3], const float rgb_b[3]) {
    float a[3];
    float b[3];
    hunt_lab(rgb_a, a);
    hunt_lab(rgb_b, b);
    return powf(fabsf(a[0] - b[0]) + length(a[1] - b[1], a[2] - b[2]), 0.7F);
}

static void seen_color(float *const *seen, size_t at, float wide_share, float rgb[3]) {
    float cz = seen[CZ][at] * wide_share + seen[CZ_NARROW][at] * (1 - wide_share);
    transform(to_rgb, (float[]){seen[Y][at] + seen[CX][at], seen[Y][at], seen[Y][at] - cz}, rgb);
    for (int i = 0; i < 3; i++)
        rgb[i] = MIN(MAX(rgb[i], 0), 1);
}

static float feature_change(const Band *band, int plane_x, size_t at) {
    return fabsf(length(band->seen[0][plane_x][at], band->seen[0][plane_x + 1][at]) -
                 length(band->seen[1][plane_x][at], band->seen[1][plane_x + 1][at]));
}

static float pixel_error(const Band *band, const Filters *filters, size_t at, float farthest) {
    float rgb[2][3];
    seen_color(band->seen[0], at, filters->wide_share, rgb[0]);
    seen_color(band->seen[1], at, filters->wide_share, rgb[1]);
    // The nearest 40% of distances take 95% of the range.
    float share = color_distance(rgb[0], rgb[1]) / farthest;
    float color = share < 0.4F ? share / 0.4F * 0.95F : 0.95F + (share - 0.4F) / 0.6F * 0.05F;
    float feature = fmaxf(feature_change(band, EDGE_X, at), feature_change(band, POINT_X, at));
    return powf(color, 1 - sqrtf(feature / (float)M_SQRT2));
}

static void allocate_band(Band *band, Arena *arena) {
    size_t stride = (size_t)band->width + TAPS - 1;
    band->columns = ARENA_NEW(arena, float, stride);
    for (int i = 0; i < 3; i++)
        band->opponent[i] = ARENA_NEW(arena, float, (BAND + TAPS - 1) * stride);
    for (int i = 0; i < 2 * SEEN_PLANES; i++)
        band->seen[i % 2][i / 2] = ARENA_NEW(arena, float, (size_t)band->width *BAND);
}

static double mean_over(Band *band, const Image *actual, float backdrop) {
    Filters filters = make_filters();
    float farthest = color_distance((float[]){0, 1, 0}, (float[]){0, 0, 1});
    double sum = 0;
    double count = 0;
    band->backdrop = backdrop;
    for (band->top = 0; band->top < actual->height; band->top += BAND) {
        band->rows = MIN(BAND, actual->height - band->top);
        see(band, &filters, band->expected, band->seen[0]);
        see(band, &filters, actual, band->seen[1]);
        for (int at = 0; at < band->rows * band->width; at++) {
            if (compare_is_ignored(band->settings, at % band->width, band->top + at / band->width))
                continue;
            sum += pixel_error(band, &filters, (size_t)at, farthest);
            count++;
        }
    }
    return count > 0 ? sum / count : 0;
}

double flip_mean(const Image *expected, const Image *actual, const CompareSettings *settings) {
    Arena arena = {0};
    Band band = {.settings = settings, .expected = expected, .width = expected->width};
    allocate_band(&band, &arena);
    double mean = mean_over(&band, actual, 0);
    if (!image_is_opaque(expected) || !image_is_opaque(actual))
        mean = fmax(mean, mean_over(&band, actual, 1));
    arena_finish(&arena);
    return mean;
}
