// Fits the GLSL of glbake and of the host around the user's, whatever its version.
#pragma once

#include "glsl/edits.h"

// Added GLSL is written as ES 3.00. This respells it for an older version.
void adapt_added_syntax(Edits *edits, ShaderStage stage);

// Where added code and the user both declare a uniform, an input or an output, keeps one of the
// two.
void adapt_repeated_declarations(Edits *edits);

// An added prototype takes the qualifiers, such as `inout`, of the user's definition.
void adapt_prototypes(Edits *edits);

// Makes main() glbake_main(), for a new main() to call.
void adapt_rename_main(Edits *edits);
