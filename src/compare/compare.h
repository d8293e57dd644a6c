// How far two pictures are apart, and whether that is near enough. Channels count as stored.
#pragma once

#include "base/text.h"
#include "image/image.h"

typedef struct PixelRect {
    int x, y, width, height;
} PixelRect;

enum { COMPARE_MOST_SHIFT = 16, COMPARE_NO_FLIP = -1 };

// Differences are counted in 16-bit steps, so that both depths share one scale.
enum { STEPS_PER_LEVEL = 257 };

typedef struct CompareSettings {
    double tolerance; // in 8-bit levels
    int max_pixels, shift;
    struct {
        PixelRect *items;
        size_t count;
    } ignore;
    double max_flip; // if not negative, the mean FLIP error alone decides
} CompareSettings;

#define COMPARE_DEFAULTS                                                                           \
    { .tolerance = 2, .max_flip = COMPARE_NO_FLIP }

// With two sizes, every pixel of the rectangle that covers both counts as wholly different.
typedef struct Comparison {
    bool match, same_size, has_flip;
    int expected_size[2], actual_size[2];
    size_t pixels;    // beyond the tolerance
    PixelRect bounds; // of those pixels
    double max;       // the largest difference, in 8-bit levels
    int worst[2];     // where it first occurs
    double flip;
} Comparison;

Comparison compare_images(const Image *expected, const Image *actual,
                          const CompareSettings *settings);

// Such as "12 pixels differ by more than 2, by up to 40 at (3, 4), within 2,2,5,6".
const char *comparison_describe(Arena *arena, const Comparison *comparison,
                                const CompareSettings *settings);

// The least tolerance that passes a difference of `max`, rounded up to a short number.
double compare_passing_tolerance(double max);
double compare_passing_flip(double flip);

// The steps of compare_images, for pictures that come in bands of rows. Bands take no shift.
Comparison comparison_begin(const Image *expected, const Image *actual);
void comparison_add_band(Comparison *comparison, const Image *expected, const Image *actual,
                         int top, const CompareSettings *settings);
void comparison_end(Comparison *comparison, const CompareSettings *settings);

// Each pixel's difference in row `y`, in steps; 0 where it is ignored. The pictures have one size,
// and their first row is row `top` of the whole.
void compare_row(const Image *expected, const Image *actual, int y, int top,
                 const CompareSettings *settings, uint16_t *errors);

int compare_tolerated_steps(const CompareSettings *settings);
bool compare_is_ignored(const CompareSettings *settings, int x, int y);

// Whether it is certain that what matches under `first` also matches under `second`.
bool compare_implies(const CompareSettings *first, const CompareSettings *second);

// True if the ignored rectangles leave no pixel of a picture of this size to compare.
bool compare_ignores_all(const CompareSettings *settings, int width, int height);

// True if every pixel is within `tolerance` levels of the first.
bool compare_is_flat(const Image *image, double tolerance);
