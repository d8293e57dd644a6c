// A shader's preprocessed tokens, what they declare, and what main() uses.
// This is no full parser: what it cannot make out, it passes over and leaves to the driver.
#pragma once

#include "glsl/preprocess_tokens.h"

typedef enum Storage {
    STORAGE_GLOBAL, // or local
    STORAGE_CONST,
    STORAGE_UNIFORM,
    STORAGE_IN, // also `attribute`
    STORAGE_OUT,
    STORAGE_VARYING,
    STORAGE_FUNCTION,
    STORAGE_OTHER, // `buffer` and `shared`
    STORAGE_COUNT,
} Storage;

enum { ARRAY_NONE = 0, ARRAY_UNKNOWN = -1 };

// One name of a statement such as `uniform float a, b[2];`. Members of type size_t are tokens.
typedef struct Declaration {
    Storage storage;
    size_t first, type;
    size_t members;    // the `{` of a struct or block that is defined right here, or 0
    size_t type_sizes; // after the type and its members, where `[2]` may stand
    size_t name;
    size_t name_end;    // after the name and its sizes
    size_t equals;      // 0 if there is no initialiser
    size_t end;         // the comma or semicolon after this name; for a function, its `{` or `;`
    int array_size;     // known only at the top level
    size_t location_at; // the first token of the value that a layout gives it, or 0
    int location;       // -1 if it has none; known only at the top level
    size_t block;       // the name of the block with no instance that it is a member of, or 0
    const struct Declaration *twin; // the next at the top level with this name and storage
} Declaration;

// A zeroed one is empty.
typedef struct Code {
    const Preprocessor *preprocessor;
    Preprocessed text;
    struct TokenLinks *links;
    LIST(Declaration) declarations; // those at the top level
    NameMap first_declared[STORAGE_COUNT];
    NameMap structs, used;
} Code;

bool code_init(Code *code, const Preprocessor *preprocessor, DriverMacros driver, Diag *diag);

// Empty past either end.
Span code_token(const Code *code, size_t index);
bool code_token_is(const Code *code, size_t index, const char *text);
bool code_token_is_one_of(const Code *code, size_t index, const char *symbols);
const SourceLine *code_line(const Code *code, size_t token);
Place code_place(const Code *code, size_t token);

// Whether the token is from glbake or the host, and not from the user's shader.
bool code_is_added(const Code *code, size_t token);

// The tokens from `first` up to, but not including, `end`, on one line.
void code_spell(const Code *code, size_t first, size_t end, Text *out);

// The bracket that closes the one at `opening`; past the end if none does.
size_t code_closer(const Code *code, size_t opening);

// The token after the bracket that closes the one at `opening`; for any other token, the next.
size_t code_skip(const Code *code, size_t opening);

// The comma, semicolon or bracket that ends the expression at `from`.
size_t code_expression_end(const Code *code, size_t from);

// The last token of the statement that starts at `first`.
size_t code_statement_end(const Code *code, size_t first);

// The whole number that the tokens stand for, with the help of top-level constants; or -1.
int code_calculate(const Code *code, size_t first, size_t end);

// The first top-level declaration of that name, or NULL.
const Declaration *code_find(const Code *code, Storage storage, Span name);

// Whether main(), or anything that it calls, names this global.
bool code_uses(const Code *code, Span name);

bool glsl_is_value_type(Span word); // a scalar, vector or matrix type
bool glsl_is_precision(Span word);
