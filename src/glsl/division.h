// Where llvmpipe's compiler can see that a divisor is zero, the result changes from run to run.
// This hides such a zero from it, which gives the infinity that a GPU gives, and makes smoothstep
// with equal edges a step. No other result changes.
#pragma once

#include "glsl/edits.h"

// Never set, so always false, which the compiler cannot know.
#define NEVER_UNIFORM "glbake_never"

// Needs shaders/division.glsl and shaders/smoothstep.glsl before the user's code, and leaves out
// what lacks its file. `is_narrow` is from precision_edit.
void division_edit(Edits *edits, bool is_narrow, bool globals_may_call);
