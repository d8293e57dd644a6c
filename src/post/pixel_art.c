#include "post/pixel_art.h"

#include <math.h>
#include <sys/param.h>

// Less than this would round to nothing.
#define LEAST_ALPHA (0.5F / UINT8_MAX)

// How much a pair of colours loses for being far apart, which makes a harsh pattern.
#define CONTRAST_COST 0.05F

typedef struct Cell {
    int left, top, right, bottom;
} Cell;

// From 0 to 1, in Bayer's 4 x 4 order.
static float dither_rank(int column, int row) {
    static const int order[4][4] = {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
    return ((float)order[row % 4][column % 4] + 0.5F) / 16;
}

static Rgba palette_color(const PixelArt *art, size_t index) {
    const double *rgba = art->palette[index].rgba;
    return (Rgba){(float)rgba[0], (float)rgba[1], (float)rgba[2], (float)rgba[3]};
}

// The eye tells greens apart best and blues worst.
static float weighted_dot(Rgba a, Rgba b) {
    Rgba product = a * b;
    return 0.3F * product[0] + 0.59F * product[1] + 0.11F * product[2];
}

static Rgba nearest_color(const PixelArt *art, Rgba color) {
    Rgba nearest = color;
    float least = INFINITY;
    for (size_t i = 0; i < art->palette_size; i++) {
        Rgba error = palette_color(art, i) - color;
        if (weighted_dot(error, error) < least) {
            least = weighted_dot(error, error);
            nearest = palette_color(art, i);
        }
    }
    return nearest;
}

// The nearest colour, or in its share of the cells the partner that mixes best with it.
static Rgba dithered_color(const PixelArt *art, Rgba color, float rank) {
    Rgba nearest = nearest_color(art, color);
    Rgba chosen = nearest;
    float least = INFINITY;
    for (size_t i = 0; i < art->palette_size && art->dither > 0; i++) {
        Rgba step = palette_color(art, i) - nearest;
        float contrast = weighted_dot(step, step);
        float share = contrast > 0 ? weighted_dot(color - nearest, step) / contrast : 0;
        Rgba error = nearest + step * share - color;
        float cost = weighted_dot(error, error) + CONTRAST_COST * contrast;
        if (share > 0 && cost < least) {
            least = cost;
            chosen = 0.5F + (rank - 0.5F) * art->dither < share ? palette_color(art, i) : nearest;
        }
    }
    return chosen;
}

static Rgba cell_color(const FloatImage *image, Cell cell, const PixelArt *art, float rank) {
    Rgba sum = {0};
    for (int y = cell.top; y < cell.bottom; y++) {
        for (int x = cell.left; x < cell.right; x++)
            sum += float_image_row(image, y)[x];
    }
    float area = (float)(cell.right - cell.left) * (float)(cell.bottom - cell.top);
    float threshold = art->alpha_threshold;
    threshold += (2 * rank - 1) * art->dither * MIN(threshold, 1 - threshold);
    if (art->is_data)
        return sum[3] / area < MAX(threshold, LEAST_ALPHA) ? (Rgba){0} : sum / sum[3];
    Rgba straight = rgba_straighten(sum / area, MAX(threshold, LEAST_ALPHA));
    if (straight[3] == 0)
        return straight;
    straight[3] = 1;
    Rgba color = dithered_color(art, straight, rank);
    return color * (Rgba){color[3], color[3], color[3], 1};
}

static int cell_start(const PixelArt *art, int index, int length) {
    return (int)fmin(round(index * art->cell_size), length);
}

void float_image_pixelate(FloatImage *image, const PixelArt *art) {
    for (int row = 0; cell_start(art, row, image->height) < image->height; row++) {
        for (int column = 0; cell_start(art, column, image->width) < image->width; column++) {
            Cell cell = {cell_start(art, column, image->width), cell_start(art, row, image->height),
                         cell_start(art, column + 1, image->width),
                         cell_start(art, row + 1, image->height)};
            Rgba color = cell_color(image, cell, art, dither_rank(column, row));
            for (int y = cell.top; y < cell.bottom; y++) {
                for (int x = cell.left; x < cell.right; x++)
                    float_image_row(image, y)[x] = color;
            }
        }
    }
}
