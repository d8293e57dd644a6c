#include "glsl/webgl.h"

static bool needs_deferring(const Outline *outline, const Declaration *global) {
    const UnitLine *line = &outline->unit->lines.items[outline->tokens.items[global->name].line];
    // After anything else, the statement starts with a macro, which may stand for `const`.
    bool starts_here = !global->first || outline_token_is(outline, global->first - 1, ";") ||
                       outline_token_is(outline, global->first - 1, "}");
    if (global->storage != STORAGE_GLOBAL || !global->equals || global->array_size != ARRAY_NONE ||
        line->is_compiled != TRUTH_YES || !starts_here)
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
    for (size_t i = 0; i < outline->declarations.count && !edits_are_too_large(edits); i++) {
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
                      outline_token_is(outline, global->end, ",") ? next : "; }");
        text_format(&calls, " glbake_start_%zu();", i);
    }
    return text_move(&calls, arena);
}
