// Changes to a shader's tokens. Each stays on its token's line, so errors keep their places.
#pragma once

#include "glsl/code.h"

typedef struct Edit {
    size_t token;
    bool replaces; // else the text goes after the token
    const char *text;
    size_t order;
} Edit;

// Set `code`, and zero the rest.
typedef struct Edits {
    const Code *code;
    LIST(Edit) list;
    size_t size; // of the text made for them
} Edits;

// The code that follows a stage's tokens: declarations, and the two ends of a new main(), between
// which the shader's own is called. It uses no name that the shader could have hidden.
typedef struct MainText {
    Text top, start, end;
} MainText;

// A short shader can call for a great deal of added text. Past the limit of a shader's size,
// whatever makes edits should stop, as the shader will be refused. `pending` is text not yet added.
bool edits_are_too_large(const Edits *edits, size_t pending);

// The first replacement of a token stands.
void edits_replace(Edits *edits, size_t token, const char *text);
void edits_insert_after(Edits *edits, size_t token, const char *text);

// Removes the tokens from `first` up to, but not including, `end`.
void edits_remove(Edits *edits, size_t first, size_t end);

// Into the order of the text.
void edits_sort(Edits *edits);
