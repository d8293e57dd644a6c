// Changes to a unit's tokens. None adds or removes a line, so errors keep their places.
#pragma once

#include "glsl/outline.h"

typedef struct Edit {
    size_t line; // index into the unit's lines
    Span removed;
    const char *inserted;
    size_t order;
} Edit;

typedef struct Edits {
    LIST(Edit) list;
    size_t size; // of the text made for them
} Edits;

// A short shader can call for a great deal of added text. Past the limit of a shader's size,
// whatever makes edits should stop, as the shader will be refused.
bool edits_are_too_large(const Edits *edits);

void edits_replace(Edits *edits, const Outline *outline, size_t token, const char *text);
void edits_insert_after(Edits *edits, const Outline *outline, size_t token, const char *text);

// Removes the tokens from `first` up to, but not including, `end`.
void edits_remove(Edits *edits, const Outline *outline, size_t first, size_t end);

// Into the order of the text.
void edits_sort(Edits *edits);
