// How a picture is read when it is a texture.
#pragma once

#include <stdbool.h>

typedef enum TextureFilter { FILTER_LINEAR, FILTER_NEAREST } TextureFilter;
typedef enum TextureWrap { WRAP_CLAMP, WRAP_REPEAT, WRAP_MIRROR, WRAP_BORDER } TextureWrap;

// In the order of their enums, then NULL.
extern const char *const texture_filter_names[];
extern const char *const texture_wrap_names[];

typedef struct Sampling {
    TextureFilter filter;
    TextureWrap wrap_x, wrap_y;
    bool mipmaps;
    bool compares; // for a shadow sampler
} Sampling;
