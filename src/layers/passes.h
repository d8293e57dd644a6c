// The passes of a layer: pictures drawn first, into targets of their own, for uniforms to read.
#pragma once

#include "layers/canvas.h"

typedef enum PassFormat { PASS_RGBA32F, PASS_RGBA16F, PASS_RGBA8, PASS_SRGBA8 } PassFormat;

typedef struct Pass {
    MaterialSpec shaders; // as written; `drawn` has them as loaded
    const char *name, *over;
    double scale, size[2];
    Field width, height;
    PassFormat format;
    bool geometry, cube, blend, clear;
    bool is_hosts;

    Layer *drawn;     // a `shader` layer, or for `geometry` a copy of its own layer
    SceneSetup setup; // the job's, at the size of the pass
    size_t over_index;
    bool keeps; // what it does not draw stays from an earlier step
    bool swaps; // between two targets
    bool has_mipmaps;
} Pass;

extern const ParamTable pass_table;

// Loads the passes of a layer whose shaders have been inspected, and builds all of their shaders.
bool passes_load(Layer *layer, Load *load);

// Refuses a shader that the driver took only at a later GLSL version, at which it reads what was
// not provided for. `reader` is the index of its pass, or the count of passes for the layer itself.
bool passes_check_linked(const Layer *layer, const MaterialSpec *shaders,
                         const ProgramSource *linked, size_t reader, Diag *diag);

bool pass_is_premultiplied(const Pass *pass);
GLenum pass_gl_format(const Pass *pass);

// NULL if the layer has none of that name.
const Pass *passes_find(const Layer *layer, const char *name);
