#include "geometry/smoke_noise.h"

#include "base/random.h"

#include <math.h>
#include <pthread.h>
#include <stddef.h>

enum { AREA = SMOKE_NOISE_SIDE * SMOKE_NOISE_SIDE, OCTAVES = 3, MOST_CELLS = 32 };

// A grid that wraps round, with a random point and a random level in each cell.
typedef struct Cells {
    int side;
    struct Cell {
        float x, y, level;
    } items[MOST_CELLS][MOST_CELLS];
} Cells;

static void cells_init(Cells *cells, int side) {
    cells->side = side;
    for (int i = 0; i < side * side; i++) {
        uint64_t key = random_key((uint64_t)side, (uint64_t)i);
        cells->items[i / side][i % side] = (struct Cell){
            (float)random_unit(key, 0), (float)random_unit(key, 1), (float)random_unit(key, 2)};
    }
}

static const struct Cell *cell_at(const Cells *cells, int x, int y) {
    return &cells->items[(y + cells->side) % cells->side][(x + cells->side) % cells->side];
}

// A dome on each point. They meet in creases, as the lumps of a cauliflower do.
static float lumps_at(const Cells *cells, float x, float y) {
    float height = 0;
    for (int row = (int)y - 1; row <= (int)y + 1; row++) {
        for (int column = (int)x - 1; column <= (int)x + 1; column++) {
            const struct Cell *cell = cell_at(cells, column, row);
            float dx = (float)column + cell->x - x;
            float dy = (float)row + cell->y - y;
            float dome = (1 - dx * dx - dy * dy) * (0.8F + 0.2F * cell->level);
            height = dome > height ? dome : height;
        }
    }
    return height;
}

static float smooth_mix(float from, float to, float part) {
    return from + (to - from) * part * part * (3 - 2 * part);
}

static float levels_at(const Cells *cells, float x, float y) {
    int column = (int)x;
    int row = (int)y;
    float rows[2];
    for (int i = 0; i < 2; i++)
        rows[i] = smooth_mix(cell_at(cells, column, row + i)->level,
                             cell_at(cells, column + 1, row + i)->level, x - (float)column);
    return smooth_mix(rows[0], rows[1], y - (float)row);
}

static void add_octave(SmokeTexel *texels, int side, float weight) {
    Cells cells;
    cells_init(&cells, side);
    float step = (float)side / SMOKE_NOISE_PERIOD;
    for (int y = 0; y < SMOKE_NOISE_SIDE; y++) {
        for (int x = 0; x < SMOKE_NOISE_SIDE; x++, texels++) {
            texels->height += weight * lumps_at(&cells, (float)x * step, (float)y * step);
            texels->wisp += weight * levels_at(&cells, (float)x * step, (float)y * step);
        }
    }
}

static float height_at(const SmokeTexel *texels, int x, int y) {
    return texels[(y + SMOKE_NOISE_PERIOD) % SMOKE_NOISE_PERIOD * SMOKE_NOISE_SIDE +
                  (x + SMOKE_NOISE_PERIOD) % SMOKE_NOISE_PERIOD]
        .height;
}

static float spread_out(float value, float least, float most) {
    return fminf(fmaxf((value - least) / (most - least), 0), 1);
}

static SmokeTexel shared[AREA];

static void make_noise(void) {
    static const int sides[OCTAVES] = {6, 14, 31};
    static const float weights[OCTAVES] = {0.62F, 0.27F, 0.11F};
    SmokeTexel *texels = shared;
    for (int octave = 0; octave < OCTAVES; octave++)
        add_octave(texels, sides[octave], weights[octave]);
    // Sums of octaves crowd round their mean.
    for (size_t i = 0; i < AREA; i++) {
        texels[i].height = spread_out(texels[i].height, 0.35F, 0.97F);
        texels[i].wisp = spread_out(texels[i].wisp, 0.15F, 0.85F);
    }
    const float gain = SMOKE_NOISE_PERIOD / 64.0F; // so that the steepest slopes are near 1
    for (int y = 0; y < SMOKE_NOISE_SIDE; y++) {
        for (int x = 0; x < SMOKE_NOISE_SIDE; x++) {
            float *slope = texels[y * SMOKE_NOISE_SIDE + x].slope;
            slope[0] = (height_at(texels, x + 1, y) - height_at(texels, x - 1, y)) * gain;
            slope[1] = (height_at(texels, x, y + 1) - height_at(texels, x, y - 1)) * gain;
        }
    }
}

const SmokeTexel *smoke_noise_get(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_noise);
    return shared;
}
