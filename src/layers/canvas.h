// The GL objects that layers draw with.
#pragma once

#include "base/parallel.h"
#include "base/steps.h"
#include "binding/material.h"
#include "gl/target.h"
#include "layers/layer.h"

// Shown what each layer and each step of a pass wrote, with nothing else in the target.
typedef struct Inspector {
    void (*look)(void *context, const MaterialSpec *shaders, const Target *target);
    void *context;
} Inspector;

// What the layers of one job draw with.
typedef struct Canvas {
    Gpu gpu;
    TextureCache textures;
    Copier copier;
    Target target;
    bool can_blend;      // false where the one layer goes straight into bytes
    Inspector inspector; // usually zeroed
    Texture smoke_noise; // shared by layers of particles; the first that needs it makes it
    Target spare;        // only for inspecting

    // For layers that work on the processor.
    Parallel *parallel; // read it through canvas_parallel
    StepWatcher watcher;
} Canvas;

// Stepping so few takes far less time than drawing them, so each context can do it for itself. More
// are stepped once, on all cores.
enum { FEW_STEPPED_PARTICLES = 5000 };

// The first layer that needs the threads starts them.
Parallel *canvas_parallel(Canvas *canvas);

// A layer made ready to draw. Each type's own run struct starts with one.
typedef struct LayerRun {
    const Layer *layer;
    Canvas *canvas;
    Material material;
    VertexArray vertices;
    const Texture *texture; // the "texture" builtin, or NULL
    GLuint sampler;
    int cube_face; // being drawn, in a cube pass
    vec4 color;    // the "color" builtin, straight; also there for a constant attribute
} LayerRun;

// For a type's `prepare`: the same picture.
bool layer_prepare_texture(LayerRun *run, const PictureFile *file, Sampling sampling, Diag *diag);
