// A wide blur is made on a small copy. Halving and doubling with the weights 1 3 3 1 leaves no
// trace of the small copy's grid, and the blur that they add is taken off the Gaussian's.
#include "image/bloom.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

enum { GAUSSIANS = 3, MOST_REACH = 12 };

// A Gaussian moves to the next smaller copy once it is this wide, in the pixels of its own.
#define WIDEST_DEVIATION 3.0F

static void add_scaled(Rgba *restrict sum, const Rgba *restrict row, float weight, int count) {
    for (int x = 0; x < count; x++)
        sum[x] += row[x] * weight;
}

// A row with darkness on both sides.
typedef struct Line {
    Rgba *memory, *pixels;
} Line;

static Line line_create(int width) {
    Rgba *memory = memory_zeroed((size_t)width + (size_t)2 * MOST_REACH, sizeof(Rgba));
    return (Line){memory, memory + MOST_REACH};
}

// The weighted sum of `count` rows from `first` on, of which those outside the film are dark.
static void mix_rows(const Film *film, int first, const float *weights, int count, Line line) {
    memset(line.pixels, 0, (size_t)film->width * sizeof(Rgba));
    for (int y = MAX(first, 0); y < MIN(first + count, film->height); y++)
        add_scaled(line.pixels, film_row(film, y), weights[y - first], film->width);
}

static Film halved(const Film *film) {
    static const float weights[] = {0.125F, 0.375F, 0.375F, 0.125F};
    Film half;
    film_init(&half, (film->width + 1) / 2, (film->height + 1) / 2);
    Line line = line_create(film->width);
    for (int y = 0; y < half.height; y++) {
        mix_rows(film, 2 * y - 1, weights, 4, line);
        const Rgba *at = line.pixels;
        for (int x = 0; x < half.width; x++, at += 2)
            film_row(&half, y)[x] = (at[-1] + at[2]) * weights[0] + (at[0] + at[1]) * weights[1];
    }
    free(line.memory);
    return half;
}

static void add_doubled(Film *sum, const Film *half) {
    Line line = line_create(half->width);
    for (int y = 0; y < sum->height; y++) {
        const Rgba *near = film_row(half, y / 2);
        const Rgba *far = film_row(half, MIN((y % 2 ? y + 1 : y - 1) / 2, half->height - 1));
        for (int x = 0; x < half->width; x++)
            line.pixels[x] = near[x] * 0.75F + far[x] * 0.25F;
        line.pixels[-1] = line.pixels[0];
        line.pixels[half->width] = line.pixels[half->width - 1];
        Rgba *row = film_row(sum, y);
        for (int x = 0; x < sum->width; x++)
            row[x] += line.pixels[x / 2] * 0.75F + line.pixels[x / 2 + (x % 2 ? 1 : -1)] * 0.25F;
    }
    free(line.memory);
}

static void add_blurred(Film *sum, const Film *film, float deviation) {
    int reach = (int)(deviation * (MOST_REACH / WIDEST_DEVIATION));
    int count = 2 * reach + 1;
    float weights[2 * MOST_REACH + 1] = {0};
    float total = 0;
    for (int i = 0; i < count; i++) {
        float distance = reach ? (float)(i - reach) / deviation : 0;
        total += weights[i] = expf(-0.5F * distance * distance);
    }
    Line line = line_create(film->width);
    for (int y = 0; y < film->height; y++) {
        mix_rows(film, y - reach, weights, count, line);
        for (int i = 0; i < count; i++)
            add_scaled(film_row(sum, y), line.pixels + i - reach, weights[i] / (total * total),
                       film->width);
    }
    free(line.memory);
}

// The sum of `count` blurs of `light`, which is used up. The widest has the given deviation, in
// pixels `step` times smaller than this film's, and each of the others is half the last.
static Film spread(Film *light, float step, float widest, int count) {
    int wide = 0;
    while (wide < count && ldexpf(widest, -wide) >= WIDEST_DEVIATION * step)
        wide++;
    Film far_glow = {0};
    if (wide) {
        Film half = halved(light);
        far_glow = spread(&half, 2 * step, widest, wide);
    }
    Film glow;
    film_init(&glow, light->width, light->height);
    float variance_of_copying = (step * step - 1) / 2;
    for (int i = wide; i < count; i++) {
        float deviation = ldexpf(widest, -i);
        add_blurred(&glow, light, sqrtf(deviation * deviation - variance_of_copying) / step);
    }
    if (wide)
        add_doubled(&glow, &far_glow);
    film_finish(&far_glow);
    film_finish(light);
    return glow;
}

void film_bloom(Film *film, Bloom bloom) {
    if (bloom.strength <= 0)
        return;
    Film light;
    film_init(&light, film->width, film->height);
    for (size_t i = 0; i < film_area(film); i++) {
        float brightest = rgba_brightest(film->pixels[i]);
        if (brightest > bloom.threshold)
            light.pixels[i] =
                film->pixels[i] * (Rgba){1, 1, 1, 0} * (1 - bloom.threshold / brightest);
    }
    Film glow = spread(&light, 1, bloom.radius / 2, GAUSSIANS);
    for (int y = 0; y < film->height; y++)
        add_scaled(film_row(film, y), film_row(&glow, y), bloom.strength / GAUSSIANS, film->width);
    film_finish(&glow);
}
