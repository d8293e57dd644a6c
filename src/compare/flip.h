// LDR-FLIP at 67 pixels a degree, from "FLIP: A Difference Evaluator for Alternating Images"
// (Andersson, Nilsson, Akenine-Möller, Oskarsson, Åström and Fairchild, 2020).
#pragma once

#include "compare/compare.h"

// The mean error, from 0 to 1, of the pixels that are not ignored. The pictures have one size.
// FLIP has no alpha, so clear pictures are seen over black and over white, and the worse counts.
double flip_mean(const Image *expected, const Image *actual, const CompareSettings *settings);
