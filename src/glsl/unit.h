// One shader stage as a run of lines, with its includes in place.
#pragma once

#include "base/inputs.h"
#include "glsl/macros.h"
#include "glsl/version.h"

typedef struct UnitLine {
    const SourceLine *line;
    Truth is_compiled; // TRUTH_NO in a dead #if branch
} UnitLine;

typedef struct IncludeSearch {
    Inputs *inputs;
    const StringList *folders; // searched after the including file's own
} IncludeSearch;

typedef struct Unit {
    Arena *arena;
    IncludeSearch search;
    GlslVersion version;
    LIST(UnitLine) lines; // as of the last unit_list_lines

    Arena scratch; // holds the rest, until unit_finish
    Macros macros;
    LIST(struct Passage) unlisted;
    LIST(struct UnitFile *) files;
    size_t size; // of all the text taken in so far
} Unit;

// The Unit points into itself, so it must not be moved or copied before unit_finish.
void unit_init(Unit *unit, Arena *arena, IncludeSearch search, GlslVersion version);

// Appends a source, less its #version line, and everything that it includes.
bool unit_add(Unit *unit, const Source *source, Diag *diag);

// Appends one of the files in shaders/, or lines that the program wrote.
bool unit_add_built_in(Unit *unit, const char *name, Diag *diag);
bool unit_add_text(Unit *unit, const char *text, Diag *diag);

// Puts what was appended into `lines`. Until then a line takes no memory of its own, so a shader
// that passes a limit is refused cheaply.
void unit_list_lines(Unit *unit);

// Frees what is not in the arena. The lines stay valid.
void unit_finish(Unit *unit);

bool line_is_built_in(const SourceLine *line);
