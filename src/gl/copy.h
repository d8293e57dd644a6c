// Copies a texture into a target, where a shader cannot read it as it is.
#pragma once

#include "gl/target.h"

// Zeroed but for `gpu`, it is ready to use.
typedef struct Copier {
    Gpu *gpu;
    GLuint program, vertices, sampler;
} Copier;

typedef struct CopyChanges {
    bool flips, divides_by_alpha, multiplies_by_alpha;
} CopyChanges;

// A depth comes out as a grey. This changes the program, the target, and blending, depth and
// culling, which it leaves off.
void copier_copy(Copier *copier, const Texture *from, const Target *to, CopyChanges changes);

// A program of an embedded fragment shader, for which three vertices cover the target.
GLuint cover_program_create(Gpu *gpu, const char *fragment_path);
