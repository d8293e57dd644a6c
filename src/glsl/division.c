#include "glsl/division.h"

#include "glsl/declarations.h"
#include "glsl/initialisers.h"

#include <stdlib.h>
#include <string.h>

typedef struct Editor {
    Edits *edits;
    bool is_narrow, edits_smoothstep, edits_divisors;
    NameMap whole_constants; // by name, in any scope
    NameMap hidden_uniforms; // those whose name a variable or a parameter may have too
} Editor;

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
    edits_replace(edits, call, text_move(&guard, code->preprocessor->arena));
    edits_insert_after(edits, closer, ")");
}

static bool is_zero(Span token) {
    return span_is_number(token) && strtod(token.text, NULL) == 0;
}

// The token after the operand at `at`, or 0 if it cannot be made out.
static size_t operand_end(const Code *code, size_t at) {
    static const char *const steps[] = {"++", "--", NULL};
    while (code_token_is_one_of(code, at, "+-~") || span_is_any(code_token(code, at), steps))
        at++;
    if (!span_is_word(code_token(code, at)) && !span_is_number(code_token(code, at)) &&
        !code_token_is(code, at, "("))
        return 0;
    at = code_skip(code, at);
    while (code_token_is_one_of(code, at, "([.") || span_is_any(code_token(code, at), steps))
        at = code_token_is(code, at, ".") ? at + 2 : code_skip(code, at);
    return at < code->text.count ? at : 0;
}

// The same for the right side of an assignment.
static size_t value_end(const Code *code, size_t at) {
    enum { MOST_PARTS = 256 };
    for (int part = 0; part < MOST_PARTS && !code_token_is(code, at, "?"); part++) {
        if (code_token_is_one_of(code, at, ",;)]:"))
            return at;
        at = code_skip(code, at);
    }
    return 0;
}

// Whole constants are left alone, since they may stand where a constant must.
static bool may_be_zero(const Editor *editor, size_t first, size_t end) {
    enum { LONGEST_CONSTANT = 32 };
    const Code *code = editor->edits->code;
    bool has_float = false;
    for (size_t at = first; at < end; at++) {
        Span token = code_token(code, at);
        if (at > first + LONGEST_CONSTANT ||
            (span_is_word(token) && !glsl_is_value_type(token) &&
             !name_map_find(&editor->whole_constants, token) && !code_token_is(code, at - 1, ".")))
            return true;
        has_float |= span_is_number(token)
                         ? memchr(token.text, '.', token.length) != NULL
                         : span_is(token, "float") || span_starts_with(token, "vec");
    }
    return has_float && (end > first + 1 || is_zero(code_token(code, first)));
}

// A zero as such, or a top-level constant that is one.
static bool is_plainly_zero(const Code *code, size_t first, size_t end) {
    const Declaration *constant = code_find(code, STORAGE_CONST, code_token(code, first));
    if (constant && constant->equals && end == first + 1) {
        first = constant->equals + 1;
        end = constant->end;
    }
    return end == first + 1 && is_zero(code_token(code, first));
}

static void note_if_hiding_uniform(Editor *editor, size_t at) {
    const Code *code = editor->edits->code;
    Span name = code_token(code, at);
    const Declaration *uniform = code_find(code, STORAGE_UNIFORM, name);
    bool follows_type = span_is_word(code_token(code, at - 1)) || code_token_is(code, at - 1, "]");
    bool is_in_list =
        code_token_is(code, at - 1, ",") && code_token_is_one_of(code, at + 1, "=;,[");
    if (uniform && uniform->name != at && (follows_type || is_in_list))
        name_map_set(code->preprocessor->arena, &editor->hidden_uniforms, name, editor);
}

// The compiler cannot see the value of a uniform, or of a part of one. A guard on the usual
// division by the resolution would cost a cheap shader a twentieth of its speed.
static bool is_uniform(const Editor *editor, size_t first, size_t end) {
    const Code *code = editor->edits->code;
    Span name = code_token(code, first);
    return (end == first + 1 || (end == first + 3 && code_token_is(code, first + 1, "."))) &&
           code_find(code, STORAGE_UNIFORM, name) && !name_map_find(&editor->hidden_uniforms, name);
}

// The function's precision would change what a shader with 16-bit parts computes.
static void hide_divisor(const Editor *editor, size_t sign) {
    const Code *code = editor->edits->code;
    size_t end = (code_token_is(code, sign, "/") ? operand_end : value_end)(code, sign + 1);
    if (!end || !may_be_zero(editor, sign + 1, end) || is_uniform(editor, sign + 1, end) ||
        (editor->is_narrow && !is_plainly_zero(code, sign + 1, end)))
        return;
    edits_insert_after(editor->edits, sign, "glbake_divisor(");
    edits_insert_after(editor->edits, end - 1, ")");
}

// Gives the last token of the statement.
static size_t note_constants(Editor *editor, size_t first) {
    const Code *code = editor->edits->code;
    Declaration constant;
    size_t end = first;
    for (bool is_there = declaration_read(code, first, &constant); is_there;
         is_there = declaration_next(code, &constant)) {
        if (strchr("iu", *code_token(code, constant.type).text))
            name_map_set(code->preprocessor->arena, &editor->whole_constants,
                         code_token(code, constant.name), editor);
        end = constant.end;
    }
    return end;
}

// Constants and arrays' sizes are left alone, since they may call only built-in functions.
static void edit_between(Editor *editor, size_t first, size_t end) {
    Edits *edits = editor->edits;
    const Code *code = edits->code;
    for (size_t at = first; at < end && !edits_are_too_large(edits, 0); at++) {
        if (code_token_is(code, at, "const")) {
            at = note_constants(editor, at);
        } else if (code_token_is(code, at, "[")) {
            at = code_closer(code, at);
        } else if (code_token_is(code, at, "/") || code_token_is(code, at, "/=")) {
            if (editor->edits_divisors)
                hide_divisor(editor, at);
        } else if (editor->edits_smoothstep && code_token_is(code, at, "smoothstep") &&
                   code_token_is(code, at + 1, "(")) {
            if (editor->is_narrow)
                guard_in_place(edits, at);
            else
                edits_replace(edits, at, "glbake_smoothstep");
        }
    }
}

// Doubles, and the sized types of extensions, have no overloads in the added files.
static bool is_of_another_width(Span token) {
    if (span_is_number(token))
        return memchr(token.text, 'l', token.length) || memchr(token.text, 'L', token.length);
    static const char *const starts[] = {"int64_t",   "uint64_t", "i64vec",        "u64vec",
                                         "float16_t", "f16vec",   "packDouble2x32"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (span_starts_with(token, starts[i]))
            return true;
    }
    return glsl_is_value_type(token) && *token.text == 'd';
}

void division_edit(Edits *edits, bool is_narrow, bool globals_may_call) {
    const Code *code = edits->code;
    Editor editor = {
        .edits = edits,
        .is_narrow = is_narrow,
        .edits_smoothstep = code_find(code, STORAGE_FUNCTION, span_of("glbake_smoothstep")) != NULL,
        .edits_divisors = code_find(code, STORAGE_FUNCTION, span_of("glbake_divisor")) != NULL};
    for (size_t at = 0; at < code->text.count; at++) {
        if (is_of_another_width(code_token(code, at)))
            return;
        if (code_token_is(code, at, "smoothstep") && glsl_is_value_type(code_token(code, at - 1)))
            editor.edits_smoothstep = false;
        note_if_hiding_uniform(&editor, at);
    }
    for (size_t i = 0; i < code->declarations.count; i++) {
        const Declaration *global = &code->declarations.items[i];
        if (code_line(code, global->name)->source->kind == SOURCE_BUILT_IN)
            continue;
        if (global->storage == STORAGE_CONST && !code_token_is(code, global->name - 1, ","))
            note_constants(&editor, global->first);
        else if (global->storage == STORAGE_FUNCTION)
            edit_between(&editor, global->end, code_closer(code, global->end));
        else if (global->storage == STORAGE_GLOBAL && global->equals && globals_may_call &&
                 (!code->preprocessor->version.is_es || initialiser_is_deferred(code, global)))
            edit_between(&editor, global->equals, global->end);
    }
}
