// What a host does to a shader's GLSL before it compiles it. A zeroed one does nothing.
#pragma once

#include "glsl/version.h"

typedef enum Mediump { MEDIUMP_UNSET, MEDIUMP_16 = 16, MEDIUMP_32 = 32 } Mediump;

// What the built-in vertex shaders write.
typedef enum Varying {
    VARYING_COLOR,
    VARYING_TEXCOORD,
    VARYING_NORMAL,
    VARYING_POSITION,
    VARYING_COUNT,
} Varying;

typedef struct VaryingName {
    const char *name;
    Varying varying;
} VaryingName;

// Added to a compiler's message that names the word.
typedef struct Hint {
    const char *word, *text;
} Hint;

typedef LIST(const Source *) Sources;
typedef LIST(Hint) Hints;
typedef LIST(VaryingName) VaryingNames;
typedef LIST(GlslVersion) GlslVersions;

typedef struct Language {
    Sources prelude[STAGE_COUNT], epilogue[STAGE_COUNT]; // around the user's code
    GlslVersions versions; // for a shader that names none: the first at which it compiles
    Mediump mediump;
    bool is_lenient;       // it takes what WebGL takes beyond GLSL
    StringList extensions; // asking for one is no error where the driver lacks it
    VaryingNames varyings;
    Hints hints;
} Language;
