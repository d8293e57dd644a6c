// The first step of preprocessing: one shader stage as a run of lines, with its includes in place.
// This needs no driver: where only one could decide an #if, the includes of both branches are read.
#pragma once

#include "base/inputs.h"
#include "glsl/language.h"
#include "glsl/macros.h"

typedef struct ListedLine {
    const SourceLine *line;
    Truth is_compiled; // TRUTH_NO in a dead #if branch
} ListedLine;

typedef struct IncludeSearch {
    Inputs *inputs;
    const StringList *folders; // searched after the including file's own
    const Language *language;  // its includes come last; may be NULL
} IncludeSearch;

typedef struct Preprocessor {
    Arena *arena;
    IncludeSearch search;
    GlslVersion version;
    LIST(ListedLine) lines; // as of the last preprocessor_list_lines
    // The user's #version that comes before any code, from whichever file. Zeroed if there is none.
    SourceLine version_line;
    size_t size; // of all the text taken in so far

    Arena scratch; // holds the rest, until preprocessor_finish
    Macros macros;
    LIST(struct Passage) unlisted;
    LIST(struct IncludedFile *) files;
    bool has_code; // of the user's, so far
} Preprocessor;

// The Preprocessor points into itself, so it must not be moved or copied before
// preprocessor_finish.
void preprocessor_init(Preprocessor *preprocessor, Arena *arena, IncludeSearch search,
                       GlslVersion version);

// Appends a source, less its #version line, and everything that it includes.
bool preprocessor_add(Preprocessor *preprocessor, const Source *source, Diag *diag);

// The same for a host's file, one of the files in shaders/, and lines that the program wrote.
bool preprocessor_add_host(Preprocessor *preprocessor, const Source *source, Diag *diag);
bool preprocessor_add_built_in(Preprocessor *preprocessor, const char *name, Diag *diag);
bool preprocessor_add_text(Preprocessor *preprocessor, const char *text, Diag *diag);

// Puts what was appended into `lines`. Until then a line takes no memory of its own, so a shader
// that passes a limit is refused cheaply.
void preprocessor_list_lines(Preprocessor *preprocessor);

// Frees what is not in the arena. The lines stay valid.
void preprocessor_finish(Preprocessor *preprocessor);

// Whether the word is on a line of the user's that may be compiled, a macro's definition included.
bool preprocessor_has_word(const Preprocessor *preprocessor, const char *word);

// Whether the word is on any line of the user's, or any at all with `or_added`: dead ones too.
bool preprocessor_mentions(const Preprocessor *preprocessor, Span word, bool or_added);

// Whether these tokens stand in a row on a line of the user's, dead or not.
bool preprocessor_mentions_phrase(const Preprocessor *preprocessor, const char *phrase);
