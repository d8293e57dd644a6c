// The GLSL version that a shader asks for.
#pragma once

#include "glsl/lexer.h"

typedef struct GlslVersion {
    int number; // 0 if the shader names none
    bool is_es;
    const char *profile; // "es", "core", "compatibility" or ""
} GlslVersion;

#define GLSL_ES_100 ((GlslVersion){100, true, ""})
#define GLSL_ES_300 ((GlslVersion){300, true, "es"})

// Reads the #version line, if the source's code starts with one.
bool glsl_version_read(const Source *source, GlslVersion *version, Diag *diag);

// True where `in` and `out` have replaced `attribute` and `varying`.
bool glsl_version_has_in_out(GlslVersion version);
