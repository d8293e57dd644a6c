#include "glsl/outline.h"

#include <stdlib.h>
#include <string.h>

bool glsl_is_value_type(Span word) {
    static const char *const types[] = {"float",  "int",    "uint",   "bool",   "vec2",   "vec3",
                                        "vec4",   "ivec2",  "ivec3",  "ivec4",  "uvec2",  "uvec3",
                                        "uvec4",  "bvec2",  "bvec3",  "bvec4",  "mat2",   "mat3",
                                        "mat4",   "mat2x2", "mat2x3", "mat2x4", "mat3x2", "mat3x3",
                                        "mat3x4", "mat4x2", "mat4x3", "mat4x4", NULL};
    return span_is_any(word, types);
}

bool glsl_is_precision(Span word) {
    return span_is_any(word, (const char *const[]){"lowp", "mediump", "highp", NULL});
}

Span outline_token(const Outline *outline, size_t index) {
    return index < outline->tokens.count ? outline->tokens.items[index].meaning : span_of("");
}

const SourceLine *outline_line(const Outline *outline, size_t token) {
    return outline->unit->lines.items[outline->tokens.items[token].line].line;
}

bool outline_token_is(const Outline *outline, size_t index, const char *text) {
    return span_is(outline_token(outline, index), text);
}

static bool token_is_one_of(const Outline *outline, size_t index, const char *symbols) {
    Span token = outline_token(outline, index);
    return token.length == 1 && strchr(symbols, *token.text);
}

size_t outline_closer(const Outline *outline, size_t opening) {
    return opening < outline->tokens.count ? outline->tokens.items[opening].closer : opening;
}

size_t outline_skip_brackets(const Outline *outline, size_t opening) {
    size_t closer = outline_closer(outline, opening);
    return closer + (closer < outline->tokens.count);
}

size_t outline_declarator_end(const Outline *outline, size_t from) {
    return from < outline->tokens.count ? outline->tokens.items[from].declarator_end : from;
}

// From the end, so that each token's answers follow from those of later ones.
static void link_tokens(Outline *outline) {
    for (size_t at = outline->tokens.count; at-- > 0;) {
        Token *token = &outline->tokens.items[at];
        size_t closer = at + token_is_one_of(outline, at, "([{");
        while (closer > at && closer < outline->tokens.count &&
               !token_is_one_of(outline, closer, ")]}"))
            closer = outline_skip_brackets(outline, closer);
        token->closer = (uint32_t)closer;
        size_t next = outline_skip_brackets(outline, at);
        token->declarator_end = (uint32_t)(token_is_one_of(outline, at, ",;{})")
                                               ? at
                                               : outline_declarator_end(outline, next));
    }
}

static int read_location(const Outline *outline, size_t from, size_t to) {
    for (size_t at = from; at < to; at++) {
        if (outline_token_is(outline, at, "location") &&
            span_is_number(outline_token(outline, at + 2)))
            return (int)strtol(outline_token(outline, at + 2).text, NULL, 0);
    }
    return -1;
}

static size_t read_qualifiers(const Outline *outline, size_t at, Declaration *declaration) {
    static const char *const others[] = {"flat",      "smooth",  "noperspective", "centroid",
                                         "invariant", "precise", "sample",        NULL};
    static const struct {
        const char *word;
        Storage storage;
    } storages[] = {{"const", STORAGE_CONST},  {"uniform", STORAGE_UNIFORM},
                    {"attribute", STORAGE_IN}, {"in", STORAGE_IN},
                    {"out", STORAGE_OUT},      {"varying", STORAGE_VARYING}};
    for (;; at++) {
        Span word = outline_token(outline, at);
        bool is_qualifier = glsl_is_precision(word) || span_is_any(word, others);
        for (size_t i = 0; i < COUNT_OF(storages); i++) {
            if (span_is(word, storages[i].word)) {
                declaration->storage = storages[i].storage;
                is_qualifier = true;
            }
        }
        if (span_is(word, "layout")) {
            size_t after = outline_skip_brackets(outline, at + 1);
            declaration->location = read_location(outline, at, after);
            at = after - 1;
        } else if (!is_qualifier) {
            return at;
        }
    }
}

static size_t read_array_size(const Outline *outline, size_t at, int *size) {
    if (!outline_token_is(outline, at, "["))
        return at;
    Span count = outline_token(outline, at + 1);
    long literal = span_is_number(count) ? strtol(count.text, NULL, 0) : 0;
    bool is_plain = literal > 0 && literal < INT32_MAX && outline_token_is(outline, at + 2, "]");
    *size = is_plain ? (int)literal : ARRAY_UNKNOWN;
    return outline_skip_brackets(outline, at);
}

// Each of these returns the first token after the statement.
static size_t read_function(Outline *outline, Declaration declaration) {
    declaration.storage = STORAGE_FUNCTION;
    declaration.end = outline_skip_brackets(outline, declaration.name + 1);
    *LIST_PUSH(outline->unit->arena, &outline->declarations) = declaration;
    return outline_skip_brackets(outline, declaration.end);
}

static size_t read_names(Outline *outline, size_t at, Declaration shared) {
    while (span_is_word(outline_token(outline, at))) {
        Declaration declaration = shared;
        declaration.name = at;
        if (outline_token_is(outline, at + 1, "("))
            return read_function(outline, declaration);
        at = read_array_size(outline, at + 1, &declaration.array_size);
        declaration.equals = outline_token_is(outline, at, "=") ? at : 0;
        declaration.end = declaration.equals ? outline_declarator_end(outline, at) : at;
        if (!token_is_one_of(outline, declaration.end, ",;"))
            return declaration.name;
        *LIST_PUSH(outline->unit->arena, &outline->declarations) = declaration;
        at = declaration.end + 1;
        if (outline_token_is(outline, declaration.end, ";"))
            break;
    }
    return at;
}

static size_t read_statement(Outline *outline, size_t first) {
    if (outline_token_is(outline, first, "precision"))
        return outline_declarator_end(outline, first) + 1;
    Declaration declaration = {.first = first, .location = -1};
    size_t at = read_qualifiers(outline, first, &declaration);
    at += outline_token_is(outline, at, "struct") && !outline_token_is(outline, at + 1, "{");
    if (!span_is_word(outline_token(outline, at)))
        return outline_skip_brackets(outline, at);
    declaration.type = at++;
    if (outline_token_is(outline, at, "{"))
        at = outline_skip_brackets(outline, at);
    return read_names(outline, read_array_size(outline, at, &declaration.array_size), declaration);
}

static void add_tokens(Outline *outline, size_t line, Span rest) {
    const Unit *unit = outline->unit;
    for (Span text; (text = span_take_token(&rest)).length;) {
        Span meaning = span_is_word(text) ? macros_alias(&unit->macros, text) : text;
        *LIST_PUSH(unit->arena, &outline->tokens) =
            (Token){.text = text, .meaning = meaning, .line = (uint32_t)line};
    }
}

Outline outline_of_macro(const Unit *unit, size_t line) {
    Outline body = {.unit = unit};
    Span directive;
    Span rest;
    if (unit->lines.items[line].is_compiled != TRUTH_NO &&
        line_directive(unit->lines.items[line].line, &directive, &rest) &&
        span_is(directive, "define")) {
        span_take_token(&rest);
        add_tokens(&body, line, rest);
        link_tokens(&body);
    }
    return body;
}

void outline_init(Outline *outline, const Unit *unit) {
    *outline = (Outline){.unit = unit};
    for (size_t i = 0; i < unit->lines.count; i++) {
        const UnitLine *line = &unit->lines.items[i];
        Span rest;
        Span text;
        if (line->is_compiled != TRUTH_NO && !line_directive(line->line, &text, &rest))
            add_tokens(outline, i, line->line->code);
    }
    link_tokens(outline);
    for (size_t at = 0; at < outline->tokens.count;)
        at = read_statement(outline, at);
    for (size_t i = outline->declarations.count; i-- > 0;) {
        Declaration *declaration = &outline->declarations.items[i];
        name_map_set(unit->arena, &outline->first_declared[declaration->storage],
                     outline_token(outline, declaration->name), declaration);
    }
}

const Declaration *outline_find(const Outline *outline, Storage storage, Span name) {
    return name_map_find(&outline->first_declared[storage], name);
}

static bool line_has_word(const SourceLine *line, Span word) {
    Span rest = line->code;
    if (!memmem(rest.text, rest.length, word.text, word.length))
        return false;
    for (Span token; (token = span_take_token(&rest)).length;) {
        if (span_equals(token, word))
            return true;
    }
    return false;
}

bool outline_uses(const Outline *outline, const char *word) {
    for (size_t i = 0; outline->unit && i < outline->unit->lines.count; i++) {
        const UnitLine *line = &outline->unit->lines.items[i];
        if (line->is_compiled != TRUTH_NO && !line_is_built_in(line->line) &&
            line_has_word(line->line, span_of(word)))
            return true;
    }
    return false;
}

bool outline_mentions(const Outline *outline, Span word) {
    for (size_t i = 0; i < outline->unit->lines.count; i++) {
        if (line_has_word(outline->unit->lines.items[i].line, word))
            return true;
    }
    return false;
}
