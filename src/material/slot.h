// How one active uniform is fed. Shared by the files that make up a Material.
#pragma once

#include "material/material.h"

// Some of the slot's numbers, from a track or a supply.
typedef struct NumberFeed {
    size_t first, count;
    Track track;      // has no keys if a supply feeds it
    bool drops_alpha; // the track holds colours, and the uniform is a vec3
    size_t supply;
} NumberFeed;

// One element of a sampler uniform. Exactly one of the three sources is set.
typedef struct TextureFeed {
    const Texture *texture;
    const PassResult *pass;
    bool is_supplied;
    size_t supply;
    GLuint sampler; // unless it is supplied
} TextureFeed;

typedef struct Slot {
    const Uniform *uniform;
    double *values; // NULL if the shader's own initialiser stands
    bool *is_fed;   // one for each element
    LIST(NumberFeed) numbers;
    TextureFeed *textures; // one for each element
} Slot;

// These feed the slot from `element` on, and report a value that does not fit the type.
bool slot_feed_numbers(Slot *slot, size_t element, bool is_whole, const UniformSpec *spec,
                       const MaterialSetup *setup, Diag *diag);
bool slot_feed_texture(Slot *slot, size_t element, const UniformSpec *spec,
                       const MaterialSetup *setup, Diag *diag);

// False if the supply does not fit the type.
bool slot_feed_supply(Slot *slot, size_t element, const Supply *supply, const MaterialSetup *setup);

// Loading the job has made sure that there is such a pass.
const PassResult *material_setup_pass(const MaterialSetup *setup, const char *name);

// Such as "vec3" or "float[4]".
const char *slot_type_name(const Slot *slot, Arena *arena);

// `unit` counts the texture units used so far.
void slot_apply(const Slot *slot, const Program *program, const Supplies *supplies, double time,
                int *unit);
