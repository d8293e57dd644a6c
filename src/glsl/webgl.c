#include "glsl/webgl.h"

static bool token_is(const Outline *outline, size_t index, const char *text) {
    return span_is(outline_token(outline, index), text);
}

static bool starts_statement(const Outline *outline, size_t at) {
    at -= at && glsl_is_precision(outline_token(outline, at - 1));
    return at == 0 || token_is(outline, at - 1, ";") || token_is(outline, at - 1, "{") ||
           token_is(outline, at - 1, "}") ||
           (token_is(outline, at - 1, "(") && token_is(outline, at - 2, "for"));
}

static bool opens_members(const Outline *outline, size_t at) {
    return token_is(outline, at, "{") &&
           (token_is(outline, at - 1, "struct") || token_is(outline, at - 2, "struct") ||
            token_is(outline, at - 2, "uniform"));
}

static void zero_declarators(const Outline *outline, size_t type, Edits *edits) {
    const char *zero =
        arena_format(outline->unit->arena, "=%.*s(0)", SPAN_ARGS(outline_token(outline, type)));
    for (size_t name = type + 1; span_is_word(outline_token(outline, name));) {
        if (token_is(outline, name + 1, "("))
            return;
        size_t end = outline_declarator_end(outline, name);
        if (end == name + 1)
            edits_insert_after(edits, outline, name, zero);
        if (!token_is(outline, end, ","))
            return;
        name = end + 1;
    }
}

static void zero_out_parameters(const Outline *outline, const Declaration *function, Edits *edits) {
    for (size_t at = function->name + 2; at < function->end; at++) {
        size_t type = at + 1 + glsl_is_precision(outline_token(outline, at + 1));
        if (token_is(outline, at, "out") && glsl_is_value_type(outline_token(outline, type)) &&
            span_is_word(outline_token(outline, type + 1)) && !token_is(outline, type + 2, "["))
            edits_insert_after(edits, outline, function->end,
                               arena_format(outline->unit->arena, "%.*s=%.*s(0);",
                                            SPAN_ARGS(outline_token(outline, type + 1)),
                                            SPAN_ARGS(outline_token(outline, type))));
    }
}

void webgl_zero_variables(const Outline *outline, Edits *edits) {
    for (size_t at = 0; at < outline->tokens.count; at++) {
        if (opens_members(outline, at))
            at = outline_skip_brackets(outline, at) - 1;
        else if (glsl_is_value_type(outline_token(outline, at)) && starts_statement(outline, at))
            zero_declarators(outline, at, edits);
    }
    for (size_t i = 0; i < outline->declarations.count; i++) {
        const Declaration *declaration = &outline->declarations.items[i];
        if (declaration->storage == STORAGE_FUNCTION && token_is(outline, declaration->end, "{"))
            zero_out_parameters(outline, declaration, edits);
    }
}

static bool needs_deferring(const Outline *outline, const Declaration *global) {
    const UnitLine *line = &outline->unit->lines.items[outline->tokens.items[global->name].line];
    if (global->storage != STORAGE_GLOBAL || !global->equals || global->array_size != ARRAY_NONE ||
        line->is_compiled != TRUTH_YES || !starts_statement(outline, global->first))
        return false;
    for (size_t at = global->equals + 1; at < global->end; at++) {
        Span token = outline_token(outline, at);
        if (span_is_word(token) && !glsl_is_value_type(token))
            return true;
    }
    return false;
}

// `float a = u, b;` becomes `float a; void glbake_start_0() { a = u; } float b;`.
const char *webgl_defer_initialisers(const Outline *outline, Edits *edits) {
    Arena *arena = outline->unit->arena;
    Text calls = {0};
    for (size_t i = 0; i < outline->declarations.count; i++) {
        const Declaration *global = &outline->declarations.items[i];
        if (!needs_deferring(outline, global))
            continue;
        edits_replace(edits, outline, global->equals,
                      arena_format(arena, "; void glbake_start_%zu() { %.*s =", i,
                                   SPAN_ARGS(outline_token(outline, global->name))));
        Span precision = outline_token(outline, global->first);
        const char *next = arena_format(
            arena, "; } %.*s %.*s ", glsl_is_precision(precision) ? (int)precision.length : 0,
            precision.text, SPAN_ARGS(outline_token(outline, global->type)));
        edits_replace(edits, outline, global->end,
                      token_is(outline, global->end, ",") ? next : "; }");
        text_format(&calls, " glbake_start_%zu();", i);
    }
    return text_move(&calls, arena);
}
