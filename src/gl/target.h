// A framebuffer object: where all drawing goes.
#pragma once

#include "gl/texture.h"
#include "image/resolve.h"

typedef struct TargetSettings {
    int width, height;
    GLenum format; // GL_RGBA32F or GL_RGBA8
    bool has_depth, has_mipmaps;
} TargetSettings;

typedef struct Target {
    Texture color;
    GLuint framebuffer;
} Target;

bool target_init(Target *target, Gpu *gpu, TargetSettings settings, Diag *diag);
void target_bind(const Target *target);

// Binds it, and clears its colour and depth.
void target_clear(const Target *target, const float color[4]);

// Hands over a float target's RGBA samples, `factor` rows at a time. `y` counts those groups from
// the top, though the bottom one comes first.
typedef void RowReader(void *context, int y, const float *samples);
void target_read_rows(const Target *target, int factor, RowReader *read, void *context);

// Reads a float target into a picture that is `factor` times smaller each way.
void target_resolve(const Target *target, int factor, AlphaMode alpha, Image *image);

// Reads a GL_RGBA8 target into an 8-bit picture of its size.
void target_read_bytes(const Target *target, Image *image);
