// GLSL leaves a variable undefined until it is set, and llvmpipe then gives new pixels on every
// run. This starts each of the user's at zero, as WebGL does: locals, globals, outputs, `out`
// parameters, and the result of a function that ends without `return`.
#pragma once

#include "glsl/edits.h"

// Each number starts as the literal `value`. Statements that must open main() go to `start`. A
// varying that the vertex shader only declares is left unset, and so is an error, unless
// `sets_all_varyings`.
void zero_variables(Edits *edits, ShaderStage stage, const char *value, bool sets_all_varyings,
                    Text *start);
