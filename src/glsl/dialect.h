// The hosts whose shaders run unchanged, and what each host puts around a shader.
#pragma once

#include "glsl/outline.h"

typedef enum Dialect {
    DIALECT_AUTO,
    DIALECT_GLSL,
    DIALECT_SHADERTOY,
    DIALECT_COCOS,
    DIALECT_TRANSITION,
} Dialect;

// In the order of the enum, then NULL.
extern const char *const dialect_names[];

typedef struct Host {
    const char *entry;     // the function that a fragment shader must define
    const char *prelude;   // a file in shaders/, or NULL
    const char *caller;    // the file in shaders/ whose main() calls `entry`, or NULL
    bool prelude_in_both;  // the vertex shader gets the prelude too
    bool is_lenient;       // see webgl.h and zeroing.h
    bool wants_es_300;     // where the shader names no version
    bool is_premultiplied; // its textures and output
    bool repeats_textures; // by default
} Host;

const Host *dialect_host(Dialect dialect);

// From the user's code. An Outline is zeroed for a stage that the user did not write.
Dialect dialect_detect(const Outline *vertex, const Outline *fragment);

enum { DEFAULT_MOST_NUMBERS = 16 };

typedef struct UniformDefault {
    size_t count; // 1 stands for every component
    double numbers[DEFAULT_MOST_NUMBERS];
} UniformDefault;

// Reads a transition's `uniform vec2 size; // = vec2(4.0, 3.0)`.
bool dialect_comment_default(const Outline *outline, Span uniform, UniformDefault *out);
