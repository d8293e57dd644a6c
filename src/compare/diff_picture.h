// A picture of where two pictures differ.
#pragma once

#include "compare/compare.h"

// The expected picture in pale grey; pixels beyond the tolerance from orange (just) to red (by
// 64 levels or more); ignored ones blue. With two sizes, what both cover has red stripes, and the
// rest is red. The report finds the changes by this: only they have no blue.
void diff_picture_init(Image *diff, const Image *expected, const Image *actual,
                       const CompareSettings *settings);
