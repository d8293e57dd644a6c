// A compiled program with something to feed each uniform and attribute that it reads.
#pragma once

#include "binding/builtins.h"
#include "binding/texture_cache.h"
#include "gl/copy.h"
#include "gl/vertex_array.h"
#include "material/material_spec.h"

// A pass of the layer, as uniforms name it.
typedef struct PassResult {
    const char *name;
    const ShaderOutputs *outputs;
    const Target *latest; // changes as the pass swaps its targets
    bool is_read[MOST_OUTPUTS];
} PassResult;

typedef struct MaterialSetup {
    const MaterialSpec *spec;
    TextureCache *textures;
    Copier *copier;
    const Builtins *builtins; // of any one frame
    PassResult *passes;       // the last has no name
    const Target *under;      // what the layers under this one are drawn on
    bool bottom_first;        // texture coordinates start at the picture's bottom, not its top
    uint64_t job_key;         // for noise
    const void *clock;        // for sequences; NULL is the job's
} MaterialSetup;

typedef struct Material {
    Program program;
    struct UniformBinding *bindings; // one for each of the program's uniforms
} Material;

// Passes on the faults found in feeding one uniform or input, and frees them. They count only as
// far as it is needed. False if they make the job invalid.
bool material_weigh_faults(Need need, Diag *faults, Diag *diag);

// Its program has been made, by program_init.
bool material_bind(Material *material, const MaterialSetup *setup, Diag *diag);

// Whether a builtin of one of these names, which end with NULL, feeds a uniform that is read.
bool material_reads_builtin(const Material *material, const char *const *names);

// Makes the textures that change over time as they are in this scene. It may draw to other targets.
void material_refresh(const Material *material, const Scene *scene);

// Makes the program current, with its uniforms as they are at `time`.
void material_apply(const Material *material, const Builtins *builtins, double time);

// Feeds each input of the vertex shader from the array.
bool material_link_attributes(const Material *material, const MaterialSpec *spec,
                              VertexArray *array, Diag *diag);
