// Owns the GL objects of one job, and deletes them all in one call, so that none outlives it.
#pragma once

#include "gl/api.h"
#include "gl/context.h"
#include "glsl/name_map.h"

typedef enum GlKind {
    GPU_BUFFER,
    GPU_FRAMEBUFFER,
    GPU_PROGRAM,
    GPU_SAMPLER,
    GPU_TEXTURE,
    GPU_VERTEX_ARRAY,
} GlKind;

typedef struct GlObject {
    GlKind kind;
    GLuint id;
} GlObject;

// Set `driver`, and zero the rest.
// What binding the programs' uniforms found.
typedef struct UniformUse {
    bool reads_time;
    StringList unset; // and so 0
} UniformUse;

typedef struct Gpu {
    const DriverInfo *driver;
    Arena arena; // for whatever else lives as long as the objects do
    LIST(GlObject) objects;
    NameMap macro_answers; // what the compiler was found to define
    UniformUse uniform_use;
} Gpu;

GLuint gpu_make(Gpu *gpu, GlKind kind);
void gpu_finish(Gpu *gpu);
