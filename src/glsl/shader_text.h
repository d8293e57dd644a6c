// The text that the driver compiles, and the way back from its lines to the user's files.
#pragma once

#include "glsl/edits.h"
#include "glsl/language.h"

// The name of the source that holds the job's #define lines.
#define JOB_DEFINES_NAME "<defines>"

// One line of the text: some tokens of a source's line, or a directive, or neither.
typedef struct TextLine {
    const SourceLine *origin; // NULL for a line that glbake wrote
    uint32_t first_token, end_token;
} TextLine;

typedef struct ShaderText {
    const char *text;
    LIST(TextLine) lines;
    uint32_t *columns; // of each token in its line of the text, from 1
} ShaderText;

// `ending` follows the tokens.
void shader_text_assemble(ShaderText *text, Edits *edits, const Language *language,
                          const char *ending);

// Where in its origin's code a column of a line came from.
const char *shader_text_trace(const ShaderText *text, const Code *code, TextLine line, long column);
