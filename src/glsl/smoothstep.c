#include "glsl/smoothstep.h"

static bool has_side_effects(const Code *code, size_t first, size_t end) {
    static const char *const changes[] = {
        "=", "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", NULL};
    for (size_t at = first; at < end; at++) {
        Span token = code_token(code, at);
        if (span_is_any(token, changes) || code_find(code, STORAGE_FUNCTION, token))
            return true;
    }
    return false;
}

// A function would compute in the precision of its parameters, and not in that of the arguments.
static void guard_in_place(Edits *edits, size_t call) {
    enum { LONGEST_CALL = 1024 };
    const Code *code = edits->code;
    size_t first_comma = code_expression_end(code, call + 2);
    size_t second_comma = code_expression_end(code, first_comma + 1);
    size_t closer = code_closer(code, call + 1);
    if (!code_token_is(code, closer, ")") || second_comma >= closer ||
        closer - call > LONGEST_CALL || has_side_effects(code, call + 2, second_comma))
        return;
    Text guard = {0};
    text_add(&guard, "((");
    code_spell(code, call + 2, first_comma, &guard);
    text_add(&guard, ")==(");
    code_spell(code, first_comma + 1, second_comma, &guard);
    text_add(&guard, ")?glbake_step(");
    code_spell(code, first_comma + 1, closer, &guard);
    text_add(&guard, "):smoothstep");
    edits_replace(edits, call, text_move(&guard, code->unit->arena));
    edits_insert_after(edits, closer, ")");
}

// The shader may have a smoothstep of its own, or call the built-in one on doubles.
static bool means_the_usual_one(const Code *code) {
    for (size_t at = 0; at < code->text.count; at++) {
        Span token = code_token(code, at);
        if (code_is_added(code, at))
            continue;
        if ((glsl_is_value_type(token) && *token.text == 'd') ||
            (span_is(token, "smoothstep") && glsl_is_value_type(code_token(code, at - 1))))
            return false;
    }
    return code_find(code, STORAGE_FUNCTION, span_of("glbake_smoothstep")) != NULL;
}

// Constants are left alone, since they may call only built-in functions.
static void edit_body(Edits *edits, size_t opening, bool is_narrow) {
    const Code *code = edits->code;
    for (size_t at = opening; at < code_closer(code, opening) && !edits_are_too_large(edits, 0);
         at++) {
        if (code_token_is(code, at, "const")) {
            do
                at = code_expression_end(code, at + 1);
            while (code_token_is(code, at, ","));
        } else if (code_token_is(code, at, "smoothstep") && code_token_is(code, at + 1, "(")) {
            if (is_narrow)
                guard_in_place(edits, at);
            else
                edits_replace(edits, at, "glbake_smoothstep");
        }
    }
}

void smoothstep_edit(Edits *edits, bool is_narrow) {
    const Code *code = edits->code;
    if (!means_the_usual_one(code))
        return;
    for (size_t i = 0; i < code->declarations.count; i++) {
        const Declaration *function = &code->declarations.items[i];
        if (function->storage == STORAGE_FUNCTION &&
            code_line(code, function->name)->source->kind != SOURCE_BUILT_IN)
            edit_body(edits, function->end, is_narrow);
    }
}
