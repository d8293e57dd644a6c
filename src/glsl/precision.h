// The width at which a shader computes.
#pragma once

#include "glsl/edits.h"
#include "glsl/language.h"

// With MEDIUMP_UNSET the qualifiers stand, and gl_FragCoord follows the default precision. True if
// some of the shader may still compute in 16 bits.
bool precision_edit(Edits *edits, Mediump mediump);

// Whether gl_FragColor and gl_FragData are mediump here, and should be highp like gl_FragCoord.
bool precision_widens_outputs(const Code *code, Mediump mediump);

// For the versions of desktop GLSL that have no precisions.
void precision_remove(Edits *edits, bool from_user_code);
