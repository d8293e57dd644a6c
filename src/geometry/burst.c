#include "geometry/burst.h"

#include "base/random.h"

#include <math.h>

enum { DRAW_AZIMUTH, DRAW_ELEVATION, DRAW_SPEED };

static double draw(const double range[2], uint64_t particle, uint64_t property) {
    return range[0] + (range[1] - range[0]) * random_unit(particle, property);
}

void burst_velocity(const Burst *burst, uint64_t index, float velocity[3]) {
    uint64_t particle = random_key(burst->key, index);
    double azimuth = draw(burst->azimuth, particle, DRAW_AZIMUTH) * M_PI / 180;
    double elevation = draw(burst->elevation, particle, DRAW_ELEVATION) * M_PI / 180;
    double speed = draw(burst->speed, particle, DRAW_SPEED);
    velocity[0] = (float)(speed * cos(elevation) * sin(azimuth));
    velocity[1] = (float)(speed * sin(elevation));
    velocity[2] = (float)(speed * cos(elevation) * cos(azimuth));
}
