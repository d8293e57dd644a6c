// The text that the driver compiles, and the way back from its lines to the user's files.
#pragma once

#include "glsl/edits.h"

typedef struct ShaderText {
    const char *text;
    LIST(const SourceLine *) origins; // one for each line of the text; NULL for the first few
} ShaderText;

typedef struct ShaderTextSettings {
    bool renames_main;         // so that a main() added after the user's can call it
    bool moves_all_extensions; // else a late #extension stays, for the driver to refuse
} ShaderTextSettings;

bool shader_text_assemble(ShaderText *text, const Unit *unit, Edits *edits,
                          ShaderTextSettings settings, Diag *diag);
