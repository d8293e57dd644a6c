// Where and when each particle of an effect is born, and its path in closed form.
#pragma once

#include "geometry/burst.h"

typedef enum EmitterShape {
    EMITTER_POINT,
    EMITTER_SPHERE,
    EMITTER_DISC,
    EMITTER_RING,
} EmitterShape;

// In the order of the enum, then NULL.
extern const char *const emitter_shape_names[];

typedef struct Emitter {
    Burst burst; // a disc or a ring lies across its axis
    EmitterShape shape;
    double radius;
    bool outward;
    double delay[2], duration, lifetime[2]; // a lifetime of 0 has no end
    double gravity[3], drag, turbulence, turbulence_rate;
} Emitter;

typedef struct Particle {
    uint64_t key;
    double birth, lifetime;
    double start[3], velocity[3];
} Particle;

// The key, birth and lifetime alone, which say whether the rest is needed.
Particle emitter_schedule(const Emitter *emitter, uint64_t index);
void emitter_launch(const Emitter *emitter, uint64_t index, Particle *particle);

// From the emitter's centre.
void particle_position(const Particle *particle, const Emitter *emitter, double age, double out[3]);

// A smooth random curve between -1 and 1, with a new value at each whole `at`.
double particle_wander(const Particle *particle, Draw draw, double at);
