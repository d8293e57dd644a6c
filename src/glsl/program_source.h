// From a layer's shader files to the two texts that the driver compiles. Needs no GL.
//
// Fill in a ProgramRequest and call program_source_inspect. Then look at the user's code if need
// be, finish the request, and call program_source_build.
#pragma once

#include "base/suggest.h"
#include "glsl/outputs.h"
#include "glsl/shader_text.h"
#include "glsl/variation.h"

typedef struct ProgramRequest {
    IncludeSearch search;
    const Source *user[STAGE_COUNT];         // NULL for a stage that is built in
    const Source *common;                    // goes before the user's fragment shader
    const char *host_defines, *user_defines; // #define lines, before and after the prelude
    Language language;
    GlslVersion version; // if it has a number, it stands in place of the shaders' own

    // Files in shaders/. `before` goes before a stage of the user's.
    const char *built_in[STAGE_COUNT];
    const char *before[STAGE_COUNT];
    const char *after_vertex;  // statements that follow the user's vertex shader
    const char *layer_defines; // #define lines for both stages

    const char *output;    // the name or location of the one that is drawn; NULL for the first
    bool is_pass;          // every output goes to the target, untouched
    bool is_premultiplied; // what the fragment shader writes
    bool keeps_stored;     // the output is not multiplied by its alpha
    Variation variation;
    double line_width, point_size; // the most that the layer draws with, in the job's pixels
    bool widens_lines;             // see wide_lines.h
} ProgramRequest;

typedef struct StageSource {
    Preprocessor preprocessor;
    Code code;           // after inspecting, zeroed for a built-in stage
    GlslVersion written; // from its #version line
    ShaderText text;
} StageSource;

typedef struct ProgramSource {
    ProgramRequest request;
    // Those that the two stages may be built at, in order. There are several only if the host
    // lists them and the shaders name none.
    LIST(struct StageVersions) versions;
    size_t attempt; // the one that it is built at
    // Its #if asks for a macro of the driver's. It was taken to be undefined, so this build is
    // only a guess, whose faults were not reported.
    bool asks_driver;
    StageSource stages[STAGE_COUNT];
    ShaderOutputs outputs;
} ProgramSource;

// The ProgramSource points into itself, so it must not be moved or copied afterwards. Inspecting
// may be done again, after a change to the request.
bool program_source_inspect(ProgramSource *source, Diag *diag);
bool program_source_build(ProgramSource *source, Diag *diag);

// Builds it again in `arena`, at one of its versions and for one driver. NULL after reporting why
// not.
const ProgramSource *program_source_rebuild(const ProgramSource *source, size_t attempt,
                                            DriverMacros driver, bool widens_lines, Arena *arena,
                                            Diag *diag);

// Faults that a driver may let through. Call it once both stages have compiled: in code that does
// not, they may only seem to be there.
bool program_source_check(const ProgramSource *source, Diag *diag);

bool program_source_is_desktop(const ProgramSource *source, size_t attempt);
DesktopNeed program_source_desktop_need(const ProgramSource *source);

// Whether main() uses the global, in either stage. In a guess, any mention counts.
bool program_source_uses(const ProgramSource *source, const char *name);

// If not, `nearest` has been offered everything that is declared with that storage.
bool program_source_mentions(const ProgramSource *source, Storage storage, Suggestion *nearest);

// Where the user declares or first uses a name; failing that, the top of the user's shader.
Place program_source_place(const ProgramSource *source, const char *name);

// NULL if it could not be made out. `code` may be NULL, and is set to the code that holds it.
const Declaration *program_source_uniform(const ProgramSource *source, const char *name,
                                          const Code **code);
