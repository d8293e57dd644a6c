// The GLSL version that a shader asks for.
#pragma once

#include "glsl/lexer.h"

typedef enum ShaderStage { STAGE_VERTEX, STAGE_FRAGMENT, STAGE_COUNT } ShaderStage;

// How much some shaders need a context of desktop GL, and not of GLES.
typedef enum DesktopNeed { DESKTOP_UNUSED, DESKTOP_PREFERRED, DESKTOP_REQUIRED } DesktopNeed;

typedef struct GlslVersion {
    int number; // 0 if the shader names none
    bool is_es;
    const char *profile; // "es", "core", "compatibility" or ""
} GlslVersion;

#define GLSL_ES_100 ((GlslVersion){100, true, ""})
#define GLSL_ES_300 ((GlslVersion){300, true, "es"})

// Reads such as "300 es". Returns NULL, or what is wrong; `rest` then starts at the fault.
const char *glsl_version_parse(Arena *arena, Span *rest, GlslVersion *version);

// The same from a #version line.
bool glsl_version_read(const SourceLine *line, GlslVersion *version, Diag *diag);

// As it stands after "#version".
const char *glsl_version_name(Arena *arena, GlslVersion version);

// True where `in` and `out` have replaced `attribute` and `varying`.
bool glsl_version_has_in_out(GlslVersion version);

// False where `highp` and its kin are errors.
bool glsl_version_has_precision(GlslVersion version);
