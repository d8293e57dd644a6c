#include "glsl/code.h"

#include "glsl/declarations.h"
#include "glsl/usage.h"

#include <stdio.h>
#include <string.h>

// Found once, or nested brackets would take quadratic time.
typedef struct TokenLinks {
    uint32_t closer, expression_end;
} TokenLinks;

bool glsl_is_value_type(Span word) {
    static const char *const scalars[] = {"float", "int", "uint", "bool", "double", NULL};
    static const char *const shapes[] = {"vec2",   "vec3",   "vec4",   "mat2",   "mat3",   "mat4",
                                         "mat2x2", "mat2x3", "mat2x4", "mat3x2", "mat3x3", "mat3x4",
                                         "mat4x2", "mat4x3", "mat4x4", NULL};
    if (span_is_any(word, scalars) || span_is_any(word, shapes))
        return true;
    if (word.length < 2)
        return false;
    Span shape = {word.text + 1, word.length - 1};
    return strchr(*shape.text == 'v' ? "iubd" : "d", *word.text) && span_is_any(shape, shapes);
}

bool glsl_is_precision(Span word) {
    return span_is_any(word, (const char *const[]){"lowp", "mediump", "highp", NULL});
}

Span code_token(const Code *code, size_t index) {
    return index < code->text.count ? code->text.tokens[index].text : span_of("");
}

bool code_token_is(const Code *code, size_t index, const char *text) {
    return span_is(code_token(code, index), text);
}

bool code_token_is_one_of(const Code *code, size_t index, const char *symbols) {
    Span token = code_token(code, index);
    return token.length == 1 && strchr(symbols, *token.text);
}

const SourceLine *code_line(const Code *code, size_t token) {
    return code->preprocessor->lines.items[code->text.tokens[token].line].line;
}

Place code_place(const Code *code, size_t token) {
    const SourceLine *line = code_line(code, token);
    return source_place(line->source, line->offset + code->text.tokens[token].at);
}

bool code_is_added(const Code *code, size_t token) {
    return code_line(code, token)->is_added;
}

void code_spell(const Code *code, size_t first, size_t end, Text *out) {
    for (size_t at = first; at < end; at++) {
        Span text = code_token(code, at);
        text_append(out, text.text, text.length);
        if (at + 1 >= code->text.count || at + 1 == end || code->text.tokens[at + 1].is_spaced ||
            tokens_need_space(text, code_token(code, at + 1)))
            text_add(out, " ");
    }
}

size_t code_closer(const Code *code, size_t opening) {
    return opening < code->text.count ? code->links[opening].closer : opening;
}

size_t code_skip(const Code *code, size_t opening) {
    size_t closer = code_closer(code, opening);
    return closer + (closer < code->text.count);
}

size_t code_expression_end(const Code *code, size_t from) {
    return from < code->text.count ? code->links[from].expression_end : from;
}

static size_t statement_end(const Code *code, size_t at, int depth) {
    enum { DEEPEST_NESTING = 64 };
    static const char *const heads[] = {"if", "for", "while", "switch", NULL};
    if (depth > DEEPEST_NESTING || code_token_is(code, at, "{"))
        return code_closer(code, at);
    if (span_is_any(code_token(code, at), heads)) {
        size_t end = statement_end(code, code_skip(code, at + 1), depth + 1);
        return code_token_is(code, at, "if") && code_token_is(code, end + 1, "else")
                   ? statement_end(code, end + 2, depth + 1)
                   : end;
    }
    if (code_token_is(code, at, "do"))
        at = statement_end(code, at + 1, depth + 1) + 1;
    while (at < code->text.count && !code_token_is_one_of(code, at, ";}"))
        at = code_skip(code, at);
    return at;
}

size_t code_statement_end(const Code *code, size_t first) {
    return statement_end(code, first, 0);
}

// From the end, so that each token's answers follow from those of later ones.
static void link_tokens(Code *code) {
    code->links = ARENA_NEW(code->preprocessor->arena, TokenLinks, code->text.count);
    for (size_t at = code->text.count; at-- > 0;) {
        size_t closer = at + code_token_is_one_of(code, at, "([{");
        while (closer > at && closer < code->text.count &&
               !code_token_is_one_of(code, closer, ")]}"))
            closer = code_skip(code, closer);
        code->links[at].closer = (uint32_t)closer;
        // A brace belongs to an expression only as a list of initial values.
        bool ends = code_token_is_one_of(code, at, ",;})") ||
                    (code_token_is(code, at, "{") && !code_token_is(code, at - 1, "="));
        code->links[at].expression_end =
            (uint32_t)(ends ? at : code_expression_end(code, code_skip(code, at)));
    }
}

bool code_init(Code *code, const Preprocessor *preprocessor, DriverMacros driver, Diag *diag) {
    *code = (Code){.preprocessor = preprocessor};
    if (!preprocess(preprocessor, driver, &code->text, diag)) {
        code->text = (Preprocessed){0};
        return false;
    }
    link_tokens(code);
    declarations_find(code);
    usage_find(code);
    return true;
}

const Declaration *code_find(const Code *code, Storage storage, Span name) {
    return name_map_find(&code->first_declared[storage], name);
}

static int calculate(const Code *code, size_t first, size_t end, int *steps_left) {
    enum { LONGEST = 32 };
    Token tokens[LONGEST];
    char digits[LONGEST][16];
    if (end - first > LONGEST || --*steps_left < 0)
        return -1;
    for (size_t i = 0; i < end - first; i++) {
        tokens[i] = (Token){.text = code_token(code, first + i)};
        const Declaration *constant = code_find(code, STORAGE_CONST, tokens[i].text);
        int value = constant && constant->equals && !code_token_is(code, constant->type, "float")
                        ? calculate(code, constant->equals + 1, constant->end, steps_left)
                        : -1;
        if (value >= 0)
            tokens[i].text =
                (Span){digits[i], (size_t)snprintf(digits[i], sizeof digits[i], "%d", value)};
    }
    int64_t value = 0;
    return condition_calculate(tokens, end - first, &value) && value >= 0 && value <= INT32_MAX / 2
               ? (int)value
               : -1;
}

int code_calculate(const Code *code, size_t first, size_t end) {
    int steps_left = 32;
    return calculate(code, first, end, &steps_left);
}

bool code_uses(const Code *code, Span name) {
    return name_map_find(&code->used, name) != NULL;
}
