// From a layer's shader files to the two texts that the driver compiles. Needs no GL.
//
// Fill in a ProgramRequest and call program_source_inspect. Then look at the user's code if need
// be, finish the request, and call program_source_build.
#pragma once

#include "base/suggest.h"
#include "glsl/adapt.h"
#include "glsl/dialect.h"
#include "glsl/shader_text.h"
#include "glsl/variation.h"

typedef enum AlphaForm {
    ALPHA_FORM_OF_HOST,
    ALPHA_FORM_STRAIGHT,
    ALPHA_FORM_PREMULTIPLIED
} AlphaForm;

typedef struct ProgramRequest {
    IncludeSearch search;
    const Source *user[STAGE_COUNT]; // NULL for a stage that is built in
    const Source *common;            // goes before the user's fragment shader
    const char *user_defines;        // #define lines for the user's stages
    Dialect dialect;
    AlphaForm alpha_form; // of what the user's fragment shader writes

    // Files in shaders/. `before` and `after` go around a stage of the user's; `after` is for a
    // vertex shader, and holds a main() that calls glbake_main().
    const char *built_in[STAGE_COUNT];
    const char *before[STAGE_COUNT];
    const char *after_vertex;
    const char *layer_defines; // #define lines for both stages

    bool is_pass;      // the output goes to the target untouched
    bool keeps_stored; // the output is not multiplied by its alpha
    Variation variation;
} ProgramRequest;

typedef struct StageSource {
    Unit unit;
    Outline outline; // after inspecting, of the user's code alone; zeroed for a built-in stage
    GlslVersion version;
    ShaderText text;
} StageSource;

typedef struct ProgramSource {
    ProgramRequest request;
    Dialect dialect; // never DIALECT_AUTO
    bool is_premultiplied;
    bool writes_color;
    StageSource stages[STAGE_COUNT];
} ProgramSource;

// The ProgramSource points into itself, so it must not be moved or copied afterwards.
bool program_source_inspect(ProgramSource *source, Diag *diag);
bool program_source_build(ProgramSource *source, Diag *diag);

bool program_source_needs_desktop_gl(const ProgramSource *source);

// If not, `nearest` has been offered everything that is declared with that storage.
bool program_source_mentions(const ProgramSource *source, Storage storage, Suggestion *nearest);

// Where the user declares or first uses a name; failing that, the top of the user's shader.
Place program_source_place(const ProgramSource *source, const char *name);

// NULL if the outline could not make it out.
const Declaration *program_source_uniform(const ProgramSource *source, const char *name);
