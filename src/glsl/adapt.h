// Fits the program's own GLSL around the user's, whatever version and names the user chose.
#pragma once

#include "glsl/edits.h"

typedef enum ShaderStage { STAGE_VERTEX, STAGE_FRAGMENT, STAGE_COUNT } ShaderStage;

// Built-in GLSL is written as ES 3.00. This respells it for an older version.
void adapt_built_in_syntax(const Outline *outline, ShaderStage stage, Edits *edits);

// Where a host's prelude and the user both declare a uniform, keeps one of the two.
void adapt_repeated_uniforms(const Outline *outline, Edits *edits);

// Turns a fragment shader's outputs into plain globals, for output.glsl to finish and write.
// Returns the #defines that tell output.glsl where the colour is, or NULL if none is written.
const char *adapt_capture_output(const Outline *outline, Edits *edits);

// The #defines that make a built-in stage's varyings meet those of the user's other stage.
const char *adapt_varyings(const Outline *user, ShaderStage user_stage);
