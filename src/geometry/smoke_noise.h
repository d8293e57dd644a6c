// The tiling relief that puffs of smoke are carved from.
#pragma once

// The last row and column repeat the first, so that it can be filtered without wrapping.
enum { SMOKE_NOISE_PERIOD = 256, SMOKE_NOISE_SIDE = SMOKE_NOISE_PERIOD + 1 };

typedef struct SmokeTexel {
    float height;   // 0 in the creases to 1 on top of the lumps
    float slope[2]; // of the height, along x and y
    float wisp;     // a smooth cloudy noise, from 0 to 1
} SmokeTexel;

// SMOKE_NOISE_SIDE rows of as many. The same in every job.
const SmokeTexel *smoke_noise_get(void);
