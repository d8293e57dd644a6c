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

// What `#include <name>` gives where no folder has such a file.
typedef struct Chunk {
    const char *name;
    const Source *source;
} Chunk;

typedef LIST(Chunk) Chunks;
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
    Chunks includes;
    const char *include_hint; // for one that is not found
    bool is_opaque;           // the alpha that a layer's shader writes is not used
    bool allows_unset_varyings;
} Language;
