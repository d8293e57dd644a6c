// A wide blur is made on a small copy. Halving and doubling with the weights 1 3 3 1 leaves no
// trace of the small copy's grid, and the blur that they add is taken off the Gaussian's.
#include "post/bloom.h"

#include "base/hot_loop.h"
#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

enum { GAUSSIANS = 3, MOST_REACH = 12 };

// Pixels whose sums stay in registers together.
enum { PAIRS = 4, RUN = 2 * PAIRS };

// A Gaussian moves to the next smaller copy once it is this wide, in the pixels of its own.
#define WIDEST_DEVIATION 3.0F

INLINED void add_scaled(Rgba *restrict sum, const Rgba *restrict row, float weight, int count) {
    for (size_t i = 0; i < 4 * (size_t)count; i++)
        ((float *)sum)[i] += ((const float *)row)[i] * weight;
}

// A row with darkness on both sides.
typedef struct Line {
    Rgba *memory, *pixels;
} Line;

static Line line_create(int width) {
    Rgba *memory = memory_zeroed((size_t)width + (size_t)2 * MOST_REACH, sizeof(Rgba));
    return (Line){memory, memory + MOST_REACH};
}

// Adds the weighted sum of `count` rows that lie `stride` pixels apart, over a span.
INLINED void add_weighted(Rgba *restrict sum, const Rgba *restrict rows, ptrdiff_t stride,
                          const float *weights, int count, RowSpan span) {
    int x = span.first;
    for (; x + RUN <= span.end; x += RUN) {
        RgbaPair sums[PAIRS] = {{0}};
        for (int i = 0; i < count; i++) {
            for (int k = 0; k < PAIRS; k++)
                sums[k] += ((const RgbaPair *)(rows + i * stride + x))[k] * weights[i];
        }
        for (int k = 0; k < PAIRS; k++)
            ((RgbaPair *)(sum + x))[k] += sums[k];
    }
    for (; x < span.end; x++) {
        Rgba own = {0};
        for (int i = 0; i < count; i++)
            own += rows[i * stride + x] * weights[i];
        sum[x] += own;
    }
}

// The weighted sum of `count` rows from `first` on, of which those outside the image are dark.
// Gives the span of it that is not dark.
INLINED RowSpan mix_rows(const FloatImage *image, int first, const float *weights, int count,
                         Line line) {
    int top = MAX(first, 0);
    int end = MIN(first + count, image->height);
    RowSpan span = {0};
    for (int y = top; y < end; y++)
        span = span_join(span, image->spans[y]);
    memset(line.pixels, 0, (size_t)image->width * sizeof(Rgba));
    add_weighted(line.pixels, float_image_row(image, top), image->width, weights + top - first,
                 end - top, span);
    return span;
}

// What a span becomes when each pixel reaches that far.
INLINED RowSpan widened(RowSpan span, int reach, int width) {
    return span.end ? (RowSpan){MAX(span.first - reach, 0), MIN(span.end + reach, width)} : span;
}

HOT_LOOP static void halve(const FloatImage *image, FloatImage *half) {
    static const float weights[] = {0.125F, 0.375F, 0.375F, 0.125F};
    float_image_init(half, (image->width + 1) / 2, (image->height + 1) / 2);
    Line line = line_create(image->width);
    for (int y = 0; y < half->height; y++) {
        RowSpan span = mix_rows(image, 2 * y - 1, weights, 4, line);
        span = half->spans[y] =
            widened((RowSpan){span.first / 2, (span.end + 1) / 2}, 1, half->width);
        Rgba *row = float_image_row(half, y);
        for (ptrdiff_t x = span.first; x < span.end; x++) {
            const Rgba *at = line.pixels + 2 * x;
            row[x] = (at[-1] + at[2]) * weights[0] + (at[0] + at[1]) * weights[1];
        }
    }
    free(line.memory);
}

HOT_LOOP static void add_doubled(FloatImage *sum, const FloatImage *half) {
    Line line = line_create(half->width);
    for (int y = 0; y < sum->height; y++) {
        int far_y = MIN((y % 2 ? y + 1 : y - 1) / 2, half->height - 1);
        RowSpan span = span_join(half->spans[y / 2], half->spans[far_y]);
        if (!span.end)
            continue;
        const Rgba *near = float_image_row(half, y / 2);
        const Rgba *far = float_image_row(half, far_y);
        for (int x = 0; x < half->width; x++)
            line.pixels[x] = near[x] * 0.75F + far[x] * 0.25F;
        line.pixels[-1] = line.pixels[0];
        line.pixels[half->width] = line.pixels[half->width - 1];
        span = widened((RowSpan){2 * span.first, 2 * span.end}, 1, sum->width);
        sum->spans[y] = span_join(sum->spans[y], span);
        Rgba *row = float_image_row(sum, y);
        for (int x = span.first; x < span.end; x++)
            row[x] += line.pixels[x >> 1] * 0.75F + line.pixels[(x >> 1) + 2 * (x & 1) - 1] * 0.25F;
    }
    free(line.memory);
}

HOT_LOOP static void add_blurred(FloatImage *sum, const FloatImage *image, float deviation) {
    int reach = (int)(deviation * (MOST_REACH / WIDEST_DEVIATION));
    int count = 2 * reach + 1;
    float weights[2 * MOST_REACH + 1] = {0};
    float total = 0;
    for (int i = 0; i < count; i++) {
        float distance = reach ? (float)(i - reach) / deviation : 0;
        total += weights[i] = expf(-0.5F * distance * distance);
    }
    for (int i = 0; i < count; i++)
        weights[i] /= total;
    Line line = line_create(image->width);
    for (int y = 0; y < image->height; y++) {
        RowSpan span =
            widened(mix_rows(image, y - reach, weights, count, line), reach, image->width);
        sum->spans[y] = span_join(sum->spans[y], span);
        add_weighted(float_image_row(sum, y), line.pixels - reach, 1, weights, count, span);
    }
    free(line.memory);
}

// The sum of `count` blurs of `light`, which is used up. The widest has the given deviation, in
// pixels `step` times smaller than this image's, and each of the others is half the last.
static FloatImage spread(FloatImage *light, float step, float widest, int count) {
    int wide = 0;
    while (wide < count && ldexpf(widest, -wide) >= WIDEST_DEVIATION * step)
        wide++;
    FloatImage far_glow = {0};
    if (wide) {
        FloatImage half;
        halve(light, &half);
        far_glow = spread(&half, 2 * step, widest, wide);
    }
    FloatImage glow;
    float_image_init(&glow, light->width, light->height);
    float variance_of_copying = (step * step - 1) / 2;
    for (int i = wide; i < count; i++) {
        float deviation = ldexpf(widest, -i);
        add_blurred(&glow, light, sqrtf(deviation * deviation - variance_of_copying) / step);
    }
    if (wide)
        add_doubled(&glow, &far_glow);
    float_image_finish(&far_glow);
    float_image_finish(light);
    return glow;
}

// False if there is none.
static bool take_light(const FloatImage *image, float threshold, FloatImage *light) {
    bool has_any = false;
    for (int y = 0; y < image->height; y++) {
        const Rgba *row = float_image_row(image, y);
        for (int x = image->spans[y].first; x < image->spans[y].end; x++) {
            float brightest = rgba_brightest(row[x]);
            if (!(brightest > threshold))
                continue;
            if (!has_any)
                float_image_init(light, image->width, image->height);
            has_any = true;
            float_image_row(light, y)[x] =
                row[x] * (Rgba){1, 1, 1, 0} * (1 - threshold / brightest);
            light->spans[y] = span_join(light->spans[y], (RowSpan){x, x + 1});
        }
    }
    return has_any;
}

void float_image_bloom(FloatImage *image, Bloom bloom) {
    FloatImage light;
    if (bloom.strength <= 0 || !take_light(image, bloom.threshold, &light))
        return;
    FloatImage glow = spread(&light, 1, bloom.radius / 2, GAUSSIANS);
    for (int y = 0; y < image->height; y++) {
        RowSpan span = glow.spans[y];
        image->spans[y] = span_join(image->spans[y], span);
        add_scaled(float_image_row(image, y) + span.first, float_image_row(&glow, y) + span.first,
                   bloom.strength / GAUSSIANS, span.end - span.first);
    }
    float_image_finish(&glow);
}
