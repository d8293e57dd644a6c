// The launch of each particle in a burst.
#pragma once

#include <stdint.h>

// Each range is [min, max]; angles are degrees.
typedef struct Burst {
    uint64_t key;
    double azimuth[2], elevation[2], speed[2];
} Burst;

// Depends on the index alone, so adding particles leaves the earlier ones as they were.
void burst_velocity(const Burst *burst, uint64_t index, float velocity[3]);
