// One shader stage as a run of lines, with its includes in place. This needs no driver: where only
// one could decide an #if, the includes of both branches are read.
#pragma once

#include "base/inputs.h"
#include "glsl/language.h"
#include "glsl/macros.h"

typedef struct UnitLine {
    const SourceLine *line;
    Truth is_compiled; // TRUTH_NO in a dead #if branch
} UnitLine;

typedef struct IncludeSearch {
    Inputs *inputs;
    const StringList *folders; // searched after the including file's own
    const Language *language;  // its includes come last; may be NULL
} IncludeSearch;

typedef struct Unit {
    Arena *arena;
    IncludeSearch search;
    GlslVersion version;
    LIST(UnitLine) lines; // as of the last unit_list_lines
    // The user's #version that comes before any code, from whichever file. Zeroed if there is none.
    SourceLine version_line;
    size_t size; // of all the text taken in so far

    Arena scratch; // holds the rest, until unit_finish
    Macros macros;
    LIST(struct Passage) unlisted;
    LIST(struct UnitFile *) files;
    bool has_code; // of the user's, so far
} Unit;

// The Unit points into itself, so it must not be moved or copied before unit_finish.
void unit_init(Unit *unit, Arena *arena, IncludeSearch search, GlslVersion version);

// Appends a source, less its #version line, and everything that it includes.
bool unit_add(Unit *unit, const Source *source, Diag *diag);

// The same for a host's file, one of the files in shaders/, and lines that the program wrote.
bool unit_add_host(Unit *unit, const Source *source, Diag *diag);
bool unit_add_built_in(Unit *unit, const char *name, Diag *diag);
bool unit_add_text(Unit *unit, const char *text, Diag *diag);

// Puts what was appended into `lines`. Until then a line takes no memory of its own, so a shader
// that passes a limit is refused cheaply.
void unit_list_lines(Unit *unit);

// Frees what is not in the arena. The lines stay valid.
void unit_finish(Unit *unit);

// Whether the word is on a line of the user's that may be compiled, a macro's definition included.
bool unit_has_word(const Unit *unit, const char *word);

// Whether the word is on any line of the user's, or any at all with `or_added`: dead ones too.
bool unit_mentions(const Unit *unit, Span word, bool or_added);

// Whether these tokens stand in a row on a line of the user's, dead or not.
bool unit_mentions_phrase(const Unit *unit, const char *phrase);
