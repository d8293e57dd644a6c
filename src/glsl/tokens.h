// Tokens that know where they were written.
#pragma once

#include "glsl/lexer.h"

// What a macro's body gives has the place of the macro's use.
typedef struct Token {
    Span text;
    uint32_t line;  // index into the preprocessor's lines
    uint32_t at;    // offset in that line's code
    bool is_spaced; // white space comes before it
    bool is_final;  // it names a macro that it came out of, so it is never expanded
} Token;

// On the heap, since a shader may have millions. A zeroed one is empty.
typedef struct Tokens {
    Token *items;
    size_t count, capacity;
} Tokens;

void tokens_push(Tokens *tokens, Token token);

// Appends the tokens of `part`, which lies in `code`, the code of the line at index `line`.
void tokens_split(Tokens *tokens, Arena *arena, Span code, Span part, size_t line);

void tokens_finish(Tokens *tokens);

// Whether the two would run into each other, or into a comment, with no space between them.
bool tokens_need_space(Span left, Span right);
