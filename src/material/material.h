// A compiled program with something to feed each uniform and attribute that it reads.
#pragma once

#include "gl/vertex_array.h"
#include "material/material_spec.h"
#include "material/supplies.h"
#include "material/texture_cache.h"

// The passes of a shader layer, as uniforms name them.
typedef struct PassResult {
    const char *name;
    const Texture *latest; // changes as the pass swaps its targets
} PassResult;

typedef struct MaterialSetup {
    const MaterialSpec *spec;
    TextureCache *textures;
    const Supplies *supplies; // of any one frame
    const PassResult *passes;
    bool bottom_first; // texture coordinates start at the picture's bottom, not its top
} MaterialSetup;

typedef struct Material {
    Program program;
    struct Slot *slots; // one for each of the program's uniforms
} Material;

bool material_init(Material *material, const MaterialSetup *setup, Diag *diag);

// Makes the program current, with its uniforms as they are at `time`.
void material_apply(const Material *material, const Supplies *supplies, double time);

// Feeds each input of the vertex shader from the array.
bool material_link_attributes(const Material *material, const MaterialSpec *spec,
                              VertexArray *array, Diag *diag);
