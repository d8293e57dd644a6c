#include "geometry/burst.h"

#include "base/random.h"

#include <math.h>

double particle_draw(uint64_t particle, Draw draw, const double range[2]) {
    return range[0] + (range[1] - range[0]) * random_unit(particle, draw);
}

// The two sides are +x and +z, after the shortest turn that takes +y to the axis.
void direction_about(const double axis[3], double height, double turn, double direction[3]) {
    double x = axis[0];
    double z = axis[2];
    double k = axis[1] > -1 + 1e-9 ? 1 / (1 + axis[1]) : 0;
    const double right[3] = {1 - x * x * k, -x, -x * z * k};
    const double front[3] = {-x * z * k, -z, 1 - z * z * k};
    double out = sqrt(fmax(1 - height * height, 0));
    for (int i = 0; i < 3; i++)
        direction[i] = axis[i] * height + out * (right[i] * sin(turn) + front[i] * cos(turn));
}

// Equal steps along the axis cut a sphere into equal areas.
static void cone_velocity(const Burst *burst, uint64_t particle, double speed, float velocity[3]) {
    const double heights[2] = {cos(burst->spread[0] * M_PI / 180),
                               cos(burst->spread[1] * M_PI / 180)};
    double direction[3];
    direction_about(burst->axis, particle_draw(particle, DRAW_ELEVATION, heights),
                    2 * M_PI * random_unit(particle, DRAW_AZIMUTH), direction);
    for (int i = 0; i < 3; i++)
        velocity[i] = (float)(speed * direction[i]);
}

void burst_velocity(const Burst *burst, uint64_t index, float velocity[3]) {
    uint64_t particle = random_key(burst->key, index);
    double speed = particle_draw(particle, DRAW_SPEED, burst->speed);
    if (burst->is_cone) {
        cone_velocity(burst, particle, speed, velocity);
        return;
    }
    double azimuth = particle_draw(particle, DRAW_AZIMUTH, burst->azimuth) * M_PI / 180;
    double elevation = particle_draw(particle, DRAW_ELEVATION, burst->elevation) * M_PI / 180;
    velocity[0] = (float)(speed * cos(elevation) * sin(azimuth));
    velocity[1] = (float)(speed * sin(elevation));
    velocity[2] = (float)(speed * cos(elevation) * cos(azimuth));
}

bool burst_equals(const Burst *a, const Burst *b) {
    bool same = a->key == b->key && a->is_cone == b->is_cone;
    for (int end = 0; end < 2; end++)
        same &= a->azimuth[end] == b->azimuth[end] && a->elevation[end] == b->elevation[end] &&
                a->speed[end] == b->speed[end] && a->spread[end] == b->spread[end];
    for (int i = 0; i < 3; i++)
        same &= a->axis[i] == b->axis[i];
    return same;
}
