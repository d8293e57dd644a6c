// The colours that a fragment shader writes.
#pragma once

#include "glsl/edits.h"

enum { MOST_OUTPUTS = 8 };

typedef struct ShaderOutput {
    const char *name; // such as "normal", "colors[1]" or "gl_FragData[1]"
    int location;
    const char *as_vec4;
    size_t token; // where it is declared, or first named
} ShaderOutput;

// In order of location. One that is declared and never used is left out, unless it is all there is.
typedef LIST(ShaderOutput) ShaderOutputs;

ShaderOutputs outputs_find(const Code *code);

// The index of the output with that name, or at that location; the count if there is none.
size_t outputs_choose(const ShaderOutputs *outputs, const char *choice);

// A way to choose it that needs no quotes in a shell.
const char *outputs_choice_of(Arena *arena, const ShaderOutput *output);

// Such as `0 (color) and 1 (normal)`.
const char *outputs_list(Arena *arena, const ShaderOutputs *outputs);

// Whether main() plainly ends by giving the output an alpha of 1, as in `color = vec4(rgb, 1.0);`.
bool outputs_end_opaque(const Code *code, const ShaderOutput *output);

// Turns the shader's `out` variables into plain globals, so that main() can finish them.
void outputs_capture(Edits *edits);

// Has the shader write highp globals in place of gl_FragColor or gl_FragData. A driver may round
// those to 16 bits when main() reads them back.
void outputs_widen(Edits *edits, ShaderOutputs *outputs);

// Sends `count` outputs, from the one at `first`, through glbake_finish() to the target's colours
// 0, 1 and so on.
void outputs_write(const Code *code, const ShaderOutputs *outputs, size_t first, size_t count,
                   const char *unset_value, MainText *text);
