// The passes of a shader layer: pictures drawn first, into float targets, for uniforms to read.
#pragma once

#include "layers/layer.h"

typedef struct Pass {
    MaterialSpec shaders;
    const char *name;
    double scale;

    int width, height;
    bool reads_itself, has_mipmaps;
} Pass;

extern const ParamTable pass_table;

typedef struct Passes {
    PARAM_ITEMS(Pass) list;
    bool has_feedback; // some pass reads itself or a later one
} Passes;

// Passes take their defines, dialect and common code from `layer`.
bool passes_load(Passes *passes, const MaterialSpec *layer, Load *load);

typedef struct PassesRun {
    const Passes *passes;
    Canvas *canvas;
    struct PassRun *runs;
    PassResult *results;
    double steps_done; // the targets hold the state after this many steps
} PassesRun;

bool passes_prepare(PassesRun *run, const Passes *passes, Canvas *canvas, const Scene *scene,
                    Diag *diag);

// With feedback, this replays the steps up to the scene's frame that have not been made yet.
void passes_update(PassesRun *run, const Scene *scene);

// Two triangles over the whole target, for vertex_array_draw(GL_TRIANGLE_STRIP, 4).
void vertex_array_add_cover(VertexArray *array, bool bottom_first);
