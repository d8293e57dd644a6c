#include "render/inspection.h"

#include "compare/diff_picture.h"
#include "glsl/variation.h"

#include <math.h>
#include <string.h>

bool sample_is_not_finite(const float rgba[4]) {
    return !isfinite(rgba[0]) || !isfinite(rgba[1]) || !isfinite(rgba[2]) || !isfinite(rgba[3]);
}

bool sample_is_loop_mark(const float rgba[4]) {
    return rgba[1] >= VARIATION_LOOP_MARK && rgba[0] == -rgba[1] && rgba[2] == rgba[0] &&
           rgba[3] == rgba[1];
}

typedef struct Scan {
    SampleTest *test;
    int width, factor;
    Sighting sighting;
    Image plain, marked; // zeroed if only the count is wanted
} Scan;

static bool pixel_passes(const Scan *scan, const float *samples, int x) {
    size_t factor = (size_t)scan->factor;
    for (size_t row = 0; row < factor; row++) {
        const float *first = samples + 4 * factor * (row * (size_t)scan->width + (size_t)x);
        for (size_t column = 0; column < factor; column++) {
            if (scan->test(first + 4 * column))
                return true;
        }
    }
    return false;
}

static void scan_row(void *context, int y, const float *samples) {
    Scan *scan = context;
    if (scan->plain.pixels) {
        image_resolve_row(&scan->plain, y, samples, scan->factor, ALPHA_STORED);
        memcpy(image_row(&scan->marked, y), image_row(&scan->plain, y),
               image_row_size(&scan->plain));
    }
    // Rows come bottom first, so the last pixel found is the first in reading order.
    for (int x = scan->width - 1; x >= 0; x--) {
        if (!pixel_passes(scan, samples, x))
            continue;
        scan->sighting = (Sighting){scan->sighting.pixels + 1, {x, y}};
        if (scan->marked.pixels)
            image_row(&scan->marked, y)[(size_t)x * 4] ^= 0x80;
    }
}

Sighting inspection_count(const Target *target, int factor, SampleTest *test) {
    Scan scan = {.test = test, .width = target->colors[0].width / factor, .factor = factor};
    target_read_rows(target, factor, scan_row, &scan);
    return scan.sighting;
}

void inspection_picture_init(Image *picture, const Target *target, int factor, SampleTest *test) {
    Scan scan = {.test = test, .width = target->colors[0].width / factor, .factor = factor};
    image_init_uncleared(&scan.plain, scan.width, target->colors[0].height / factor, 8);
    image_init_uncleared(&scan.marked, scan.width, scan.plain.height, 8);
    target_read_rows(target, factor, scan_row, &scan);
    diff_picture_init(picture, &scan.plain, &scan.marked, &(CompareSettings)COMPARE_DEFAULTS);
    image_finish(&scan.plain);
    image_finish(&scan.marked);
}
