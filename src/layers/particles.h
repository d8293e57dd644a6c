// The particles layer draws in one of two ways. A plain burst (particles.c) keeps velocities in a
// buffer, and its vertex shader moves them. An effect (particles_effect.c) works out each
// particle's quad for each frame, so that any curve can shape it and no driver can round it.
#pragma once

#include "layers/canvas.h"
#include "particles/system.h"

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

// In the order of the enum, then NULL.
extern const char *const particle_order_names[];

// Its curves run along it, from 0 at its head or its path's start to 1 at the other end.
typedef struct Ribbon {
    bool is_on;
    Track width, color, erosion;
    int segments;
    double ridge, repeat, scroll;
    Track path, reveal;
    double jag, crackle;
    int forks;
} Ribbon;

typedef struct ParticlesLayer {
    Layer layer;
    ParticleSpec spec; // the motion; the rest is the look
    const char *parent;
    bool draws_points, is_effect;
    bool may_be_points; // its squares are drawn as GL_POINTS where the driver suits

    Track point_size;
    ParticleOrder order;
    int trail;
    double trail_time;
    bool drain;
    Ribbon ribbon;
    Track opacity_over_life, intensity;
    double flicker, flicker_rate;
    PictureFile texture;
    TextureFilter filter;
    int flipbook[2];
    Track flipbook_over_life, rotation_over_life;
    double aspect, stretch, rotation[2], spin[2];
    ParticleFacing facing;
    ParticleShape shape;
    Track additive, softness, thickness, erosion, heat_colors;
    double detail, roll, shading, light[3];
} ParticlesLayer;

extern const ParamTable particles_table;

// The table's checks across keys, with the defaults that depend on other keys.
bool particles_check(Reader *reader, Field object, void *out);

// The particles layer beside `from` that the field names. NULL after reporting why not.
ParticlesLayer *particles_find(const Layer *from, Field name, Reader *reader);

// Warns if the period always starts again before any is born. The layer has been linked.
void particles_warn_if_never_born(const ParticlesLayer *self, Reader *reader);

// Links a layer to its parent and so on up, whether or not they have been loaded.
bool particles_link_family(ParticlesLayer *self, Reader *reader);

// Counts one ParticleSystem of the spec towards the job's limits, with so many quads a particle.
void particles_count_cost(const ParticleSpec *spec, double quads_each, Load *load);

typedef struct ParticlesRun {
    LayerRun run;
    GLuint buffer; // of a burst's velocities, or of one batch of an effect's quads
    Burst built;
    bool is_built;

    ParticleSystem system;
    struct EffectVertex *batch;
    struct RibbonJoint *joints;
    struct Lookahead *ahead; // only with maps
    size_t batch_size;
    Texture heat_colors;
    GLuint table_sampler;
    const struct ListedParticle *part; // while this is set, only these are drawn
    size_t part_count;
} ParticlesRun;

void effect_load(ParticlesLayer *self, Load *load);
bool effect_prepare(ParticlesRun *state, const Scene *scene, Diag *diag);
void effect_add_builtins(const ParticlesRun *state, const Scene *scene, Builtins *builtins);
void effect_draw(ParticlesRun *state, const Scene *scene);

// A particle that shows, with its trail or its ribbon.
typedef struct ListedParticle {
    float nearness; // its z in the view, so that the furthest is the least
    uint32_t slot;
} ListedParticle;

// All that show, from far to near, for the caller to free.
ListedParticle *effect_list(ParticlesRun *state, const Scene *scene, size_t *count);
