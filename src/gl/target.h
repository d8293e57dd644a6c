// A framebuffer object: where all drawing goes.
#pragma once

#include "gl/texture.h"
#include "glsl/outputs.h"
#include "post/resolve.h"

typedef struct TargetSettings {
    int width, height;
    GLenum format;      // GL_RGBA32F, GL_RGBA16F or GL_RGBA8
    size_t more_colors; // beyond the first
    bool has_depth, has_mipmaps, is_cube;
} TargetSettings;

typedef struct Target {
    Texture colors[MOST_OUTPUTS];
    size_t color_count;
    Texture depth; // zeroed if it has none
    GLuint framebuffer;
    bool clears_by_upload;
} Target;

bool target_init(Target *target, Gpu *gpu, TargetSettings settings, Diag *diag);
void target_switch_blending(const Target *target, bool on);
void target_bind(const Target *target);

// Binds it, and draws to that face of its cube from now on.
void target_bind_face(const Target *target, int face);

// Binds it, and clears its depth, and its colours unless `color` is NULL.
void target_clear(const Target *target, const float color[4]);

// Which of its colours the functions below read; at first, 0.
void target_choose_read(const Target *target, size_t color);

// Hands over a float target's RGBA samples, `factor` rows at a time. `y` counts those groups from
// the top, though the bottom one comes first.
typedef void RowReader(void *context, int y, const float *samples);
void target_read_rows(const Target *target, int factor, RowReader *read, void *context);

// Reads a float target into a picture that is `factor` times smaller each way.
void target_resolve(const Target *target, int factor, AlphaMode alpha, Image *image);

// Reads a GL_RGBA8 target into an 8-bit picture of its size.
void target_read_bytes(const Target *target, Image *image);

// RGBA as a target holds it, top row first.
typedef struct Floats {
    int width, height;
    float *samples;
} Floats;

// Reads a target of any format. Each result is the mean of `factor` by `factor` samples.
void target_read_floats(const Target *target, int factor, Floats *floats);
float *floats_at(const Floats *floats, int x, int y);
void floats_finish(Floats *floats);
