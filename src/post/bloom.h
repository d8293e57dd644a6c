// The glow round bright things.
#pragma once

#include "post/float_image.h"

// The most that film_bloom allocates, in films of the size that it is given.
#define BLOOM_SPARE_FILMS 2.25

typedef struct Bloom {
    float strength, threshold;
    float radius; // in the image's pixels
} Bloom;

// Adds the light above the threshold, blurred by the mean of three Gaussians whose deviations are
// a half, a quarter and an eighth of the radius. It is added light: alpha stays as it is.
void float_image_bloom(FloatImage *image, Bloom bloom);
