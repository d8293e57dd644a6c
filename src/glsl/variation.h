// Changes to the user's shader code that stand in for other drivers, or that show what it does.
#pragma once

#include "glsl/edits.h"

// Flags.
typedef enum Variation {
    VARIATION_NONE = 0,
    VARIATION_RAW = 1 << 0,     // the fragment shader's result reaches the target untouched
    VARIATION_COUNTED = 1 << 1, // with RAW: where loops ran too long, it is the loop mark instead
    VARIATION_HIGHP = 1 << 2,   // mediump and lowp become highp
    VARIATION_NUDGED = 1 << 3,  // the last bits of inexact built-ins change
    VARIATION_PHONE = 1 << 4,   // precisions are as written, and a plain int is mediump; HIGHP wins
    VARIATION_UNSET = 1 << 5,   // variables start at something other than zero
    VARIATION_BROWSER = 1 << 6, // it is compiled as WebGL would, and is not fit to draw
    VARIATION_UNCLAMPED = 1 << 7, // a stored alpha may be outside 0 to 1; only for a lone shader
} Variation;

// The mark is this times (-1, 1, -1, 1), or a sum of such. A 16-bit float holds it exactly.
#define VARIATION_LOOP_MARK 49152

// Adds what a stage of either kind needs before its code.
bool variation_add_prelude(Variation variation, bool has_user_vertex, Preprocessor *preprocessor,
                           Diag *diag);

// The literal that variables start at.
const char *variation_unset_value(Variation variation);

// For a stage of the user's. Call it after all other edits, which win.
void variation_edit(Variation variation, Edits *edits, ShaderStage stage, MainText *text);
