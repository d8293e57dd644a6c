// The tokens of a unit's compiled lines, and what it declares at the top level.
// This is no parser: what it cannot make out, it passes over and leaves to the driver.
#pragma once

#include "glsl/unit.h"

typedef struct Token {
    Span text;                       // in its line's code
    Span meaning;                    // the same, unless it is a macro for one other token
    uint32_t line;                   // index into the unit's lines
    uint32_t closer, declarator_end; // found once, or nested brackets would take quadratic time
} Token;

typedef enum Storage {
    STORAGE_GLOBAL,
    STORAGE_CONST,
    STORAGE_UNIFORM,
    STORAGE_IN, // also `attribute`
    STORAGE_OUT,
    STORAGE_VARYING,
    STORAGE_FUNCTION,
    STORAGE_COUNT,
} Storage;

enum { ARRAY_NONE = 0, ARRAY_UNKNOWN = -1 };

// One name of a statement such as `uniform float a, b[2];`. Members of type size_t are tokens.
typedef struct Declaration {
    Storage storage;
    size_t first, type, name;
    size_t equals; // 0 if there is no initialiser
    size_t end;    // the comma or semicolon after this name; for a function, its `{` or `;`
    int array_size;
    int location; // -1 if no layout gives one
} Declaration;

typedef struct Outline {
    const Unit *unit;
    LIST(Token) tokens;
    LIST(Declaration) declarations;
    NameMap first_declared[STORAGE_COUNT];
} Outline;

void outline_init(Outline *outline, const Unit *unit);

// The tokens after the name of the macro that the line defines; none for any other line.
Outline outline_of_macro(const Unit *unit, size_t line);

// Empty past either end.
Span outline_token(const Outline *outline, size_t index);
bool outline_token_is(const Outline *outline, size_t index, const char *text);
const SourceLine *outline_line(const Outline *outline, size_t token);

// The bracket that closes the one at `opening`; past the end if none does.
size_t outline_closer(const Outline *outline, size_t opening);

// The token after the bracket that closes the one at `opening`.
size_t outline_skip_brackets(const Outline *outline, size_t opening);

// The comma or semicolon that ends the declarator at `from`, or else where the search gave up.
size_t outline_declarator_end(const Outline *outline, size_t from);

const Declaration *outline_find(const Outline *outline, Storage storage, Span name);

// Whether the word is in the user's compiled code or macros.
bool outline_uses(const Outline *outline, const char *word);

// Whether the word is on any line at all, dead and built-in ones too.
bool outline_mentions(const Outline *outline, Span word);

// A scalar, vector or matrix type.
bool glsl_is_value_type(Span word);
bool glsl_is_precision(Span word);
