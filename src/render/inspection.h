// Looks through what one layer or pass wrote for values that should not be there.
#pragma once

#include "gl/target.h"

typedef bool SampleTest(const float rgba[4]);

bool sample_is_not_finite(const float rgba[4]);
bool sample_is_loop_mark(const float rgba[4]);

typedef struct Sighting {
    size_t pixels;
    int first[2]; // in reading order, from the top left
} Sighting;

// A pixel is a square of `factor` samples a side, and counts if any of them passes the test.
Sighting inspection_count(const Target *target, int factor, SampleTest *test);

// What the target holds in pale grey, and those pixels in red.
void inspection_picture_init(Image *picture, const Target *target, int factor, SampleTest *test);
