#include "glsl/tokens.h"

#include <ctype.h>
#include <stdlib.h>

void tokens_push(Tokens *tokens, Token token) {
    if (tokens->count == tokens->capacity) {
        tokens->capacity += tokens->capacity / 2 + 8;
        tokens->items = memory_resize(tokens->items, tokens->capacity * sizeof token);
    }
    tokens->items[tokens->count++] = token;
}

void tokens_finish(Tokens *tokens) {
    free(tokens->items);
    *tokens = (Tokens){0};
}

// A backslash may continue a line in the middle of a token.
static Span without_splices(Arena *arena, Span text) {
    size_t at = 0;
    while (at < text.length && !splice_length(text.text + at))
        at++;
    if (at == text.length)
        return text;
    char *joined = arena_copy(arena, text.text, text.length);
    size_t length = at;
    while (at < text.length) {
        size_t splice = splice_length(text.text + at);
        if (!splice)
            joined[length++] = text.text[at];
        at += splice ? splice : 1;
    }
    joined[length] = '\0';
    return (Span){joined, length};
}

void tokens_split(Tokens *tokens, Arena *arena, Span code, Span part, size_t line) {
    Span rest = without_splices(arena, part);
    const char *joined = rest.text;
    const char *written = part.text;
    const char *previous_end = NULL;
    for (Span text; (text = span_take_token(&rest)).length; previous_end = rest.text) {
        while (joined < text.text || splice_length(written)) {
            size_t splice = splice_length(written);
            written += splice ? splice : 1;
            joined += !splice;
        }
        tokens_push(tokens, (Token){.text = text,
                                    .line = (uint32_t)line,
                                    .at = (uint32_t)(written - code.text),
                                    .is_spaced = text.text != previous_end});
    }
}

bool tokens_need_space(Span left, Span right) {
    if (!left.length || !right.length)
        return false;
    unsigned char last = (unsigned char)left.text[left.length - 1];
    unsigned char first = (unsigned char)right.text[0];
    return ((isalnum(last) || last == '_') && (isalnum(first) || first == '_')) ||
           (last == first && (last == '+' || last == '-')) ||
           (last == '/' && (first == '/' || first == '*'));
}
