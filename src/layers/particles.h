// The particles layer draws in one of two ways. A plain burst (particles.c) keeps velocities in a
// buffer, and its vertex shader moves them. An effect (particles_effect.c) works out each
// particle's quad for each frame, so that any curve can shape it and no driver can round it.
#pragma once

#include "geometry/emitter.h"
#include "layers/layer.h"

// As many quads as 16-bit indices reach. Every batch shares one set of indices and corners.
enum { BATCH = 16384, CORNERS = 4, INDICES = 6 };

typedef enum ParticleShape {
    PARTICLE_SQUARE,
    PARTICLE_DISC,
    PARTICLE_RING,
    PARTICLE_SPARK,
    PARTICLE_STAR,
    PARTICLE_CHIP,
    PARTICLE_PUFF,
} ParticleShape;

// In the order of the enum, then NULL.
extern const char *const particle_shape_names[];

typedef enum ParticleFacing { FACING_CAMERA, FACING_DIRECTION } ParticleFacing;
typedef enum ParticleOrder { ORDER_INDEX, ORDER_DEPTH } ParticleOrder;

typedef struct ParticlesLayer {
    Layer layer;
    size_t most_particles;
    size_t generations; // lives of one particle that overlap in a loop
    bool draws_points, is_effect;

    Track count, azimuth, elevation, direction, spread, speed, gravity, position, period;
    Track point_size, color;
    double seed;
    bool even;

    // Any key from here on makes the layer an effect.
    EmitterShape emitter;
    double radius, delay[2], emit_duration, lifetime[2];
    bool outward, loop, leave_behind;
    double drag, turbulence, turbulence_rate;
    ParticleOrder order;
    int trail;
    double trail_time;
    Track other_color, color_over_life, opacity_over_life, intensity;
    double flicker, flicker_rate;
    PictureFile texture;
    TextureFilter filter;
    int flipbook[2];
    Track flipbook_over_life;
    Track size;

    // These need a `size`.
    Track size_over_life, rotation_over_life;
    double aspect, stretch, rotation[2], spin[2];
    ParticleFacing facing;

    // These are the work of the built-in fragment shader.
    ParticleShape shape;
    Track additive, softness, thickness, erosion, heat, heat_colors;
    double detail, roll, shading, light[3];
} ParticlesLayer;

extern const ParamTable particles_table;

// The launch ranges as they are at this moment.
Burst particles_burst(const ParticlesLayer *self, const Scene *scene);
size_t particles_count(const ParticlesLayer *self, double time);

typedef struct ParticlesRun {
    LayerRun run;
    GLuint buffer; // of a burst's velocities, or of one batch of an effect's quads
    Burst built;
    bool is_built;

    struct EffectVertex *batch;
    size_t batch_size;
    Texture billows, heat_colors;
    GLuint table_sampler;
} ParticlesRun;

void effect_load(ParticlesLayer *self, Load *load);
bool effect_prepare(ParticlesRun *state, Diag *diag);
void effect_add_builtins(const ParticlesRun *state, Builtins *builtins);
void effect_draw(ParticlesRun *state, const Scene *scene);
