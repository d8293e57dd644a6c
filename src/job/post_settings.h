// A job's "finish" object: what is done to the picture after its layers are drawn.
#pragma once

#include "param/param.h"
#include "post/pixel_art.h"
#include "post/tonemap.h"

typedef struct BloomSettings {
    bool is_on;
    Track strength, radius, threshold;
} BloomSettings;

typedef struct MotionBlurSettings {
    int samples; // 1 if there is none
    Track shutter;
} MotionBlurSettings;

typedef struct PixelArtSettings {
    bool is_on;
    PARAM_ITEMS(PaletteColor) palette;
    Track pixel_size, dither, alpha_threshold;
} PixelArtSettings;

typedef struct PostSettings {
    Track exposure;
    Tonemap tonemap;
    BloomSettings bloom;
    MotionBlurSettings motion_blur;
    Track edge_fade;
    PixelArtSettings pixel_art;

    bool is_on;             // some key asks for something
    bool defers_background; // it goes under the finished picture, not under the layers
} PostSettings;

extern const ParamTable post_settings_table;

// The memory that finishing takes for each sample of the frame.
double post_bytes_per_sample(const PostSettings *post);
