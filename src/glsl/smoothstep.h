// With equal edges, smoothstep divides by zero. Where llvmpipe's compiler can see that, the result
// changes from run to run. This makes it the step that a GPU gives.
#pragma once

#include "glsl/edits.h"

// Needs shaders/smoothstep.glsl before the user's code. `is_narrow` is from precision_edit.
void smoothstep_edit(Edits *edits, bool is_narrow);
