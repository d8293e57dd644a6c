#include "glsl/initialisers.h"

// An array that is declared with no size has none without its initialiser.
bool initialiser_is_deferred(const Code *code, const Declaration *global) {
    if (global->storage != STORAGE_GLOBAL || !global->equals || global->members ||
        (global->array_size != ARRAY_NONE && code_token_is(code, global->name + 2, "]")) ||
        code_token_is(code, global->type_sizes, "["))
        return false;
    for (size_t at = global->equals + 1; at < global->end; at++) {
        Span token = code_token(code, at);
        if (span_is_word(token) && !glsl_is_value_type(token))
            return true;
    }
    return false;
}

// `float a = u, b;` becomes `float a; void glbake_start_0() { a = u; } float b;`.
void defer_initialisers(Edits *edits, Text *start) {
    const Code *code = edits->code;
    Arena *arena = code->preprocessor->arena;
    for (size_t i = 0; i < code->declarations.count && !edits_are_too_large(edits, 0); i++) {
        const Declaration *global = &code->declarations.items[i];
        if (!initialiser_is_deferred(code, global))
            continue;
        edits_replace(edits, global->equals,
                      arena_format(arena, "; void glbake_start_%zu() { %.*s =", i,
                                   SPAN_ARGS(code_token(code, global->name))));
        Text end = {0};
        text_add(&end, "; } ");
        if (code_token_is(code, global->end, ","))
            code_spell(code, global->first, global->type + 1, &end);
        edits_replace(edits, global->end, text_move(&end, arena));
        text_format(start, "glbake_start_%zu();", i);
    }
}
