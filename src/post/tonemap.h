// Brings light that is brighter than white into range.
#pragma once

#include "post/float_image.h"

typedef enum Tonemap { TONEMAP_NONE, TONEMAP_SOFT, TONEMAP_REINHARD, TONEMAP_ACES } Tonemap;

// In the order of the enum, then NULL.
extern const char *const tonemap_names[];

// Alpha stays as it is.
void float_image_tonemap(FloatImage *image, Tonemap tonemap);
