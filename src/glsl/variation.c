#include "glsl/variation.h"

// A few units in the last place of a 32-bit float. They are literals, so that a constant stays a
// constant expression. Results shrink, so that a cosine stays a fit argument for acos.
#define NUDGE_RESULT "*0.9999995"
#define NUDGE_ANGLE "*1.0000002"

bool variation_add_prelude(Variation variation, bool has_user_vertex, Preprocessor *preprocessor,
                           Diag *diag) {
    bool ok = true;
    if (variation & VARIATION_RAW)
        ok &= preprocessor_add_text(preprocessor, "#define GLBAKE_RAW", diag);
    if (variation & VARIATION_UNCLAMPED)
        ok &= preprocessor_add_text(preprocessor, "#define GLBAKE_UNCLAMPED", diag);
    if (variation & VARIATION_BROWSER)
        ok &= preprocessor_add_built_in(preprocessor, "variations/browser.glsl", diag);
    if (variation & VARIATION_COUNTED) {
        const char *defines = arena_format(preprocessor->arena, "#define GLBAKE_LOOP_MARK %d.0\n%s",
                                           VARIATION_LOOP_MARK,
                                           has_user_vertex ? "#define GLBAKE_COUNTS_VERTEX" : "");
        ok &= preprocessor_add_text(preprocessor, defines, diag) &&
              preprocessor_add_built_in(preprocessor, "variations/count_loops.glsl", diag);
    }
    return ok;
}

const char *variation_unset_value(Variation variation) {
    // As a float it is far from 0 and from 1; as an int it is 1, and as a bool true.
    return variation & VARIATION_UNSET ? "1.37" : "0";
}

// The token that closes the parenthesis at `opening`; 0 if there is none, or it does not close.
static size_t closing_parenthesis(const Code *code, size_t opening) {
    size_t closer = code_closer(code, opening);
    return code_token_is(code, opening, "(") && code_token_is(code, closer, ")") ? closer : 0;
}

static void nudge(Edits *edits, size_t at) {
    static const char *const of_angles[] = {"sin", "cos", "tan", NULL};
    static const char *const others[] = {"asin", "acos",        "atan",   "sinh",     "cosh",
                                         "tanh", "asinh",       "acosh",  "atanh",    "exp",
                                         "exp2", "log",         "log2",   "pow",      "normalize",
                                         "sqrt", "inversesqrt", "length", "distance", NULL};
    const Code *code = edits->code;
    Span name = code_token(code, at);
    bool takes_angle = span_is_any(name, of_angles);
    if ((!takes_angle && !span_is_any(name, others)) || code_token_is(code, at - 1, ".") ||
        code_find(code, STORAGE_FUNCTION, name))
        return;
    size_t closing = closing_parenthesis(code, at + 1);
    if (!closing)
        return;
    edits_replace(edits, at,
                  arena_format(code->preprocessor->arena, "(%.*s%s", SPAN_ARGS(name),
                               takes_angle ? "(" : ""));
    edits_replace(edits, closing,
                  takes_angle ? ")" NUDGE_ANGLE ")" NUDGE_RESULT ")" : ")" NUDGE_RESULT ")");
}

// The count goes in the condition, which every kind of loop has, with braces or without.
static void count_rounds(Edits *edits, size_t at) {
    const Code *code = edits->code;
    bool is_for = code_token_is(code, at, "for");
    if (!is_for && !code_token_is(code, at, "while"))
        return;
    size_t closing = closing_parenthesis(code, at + 1);
    size_t before = at + (is_for ? 2 : 1);
    while (is_for && before < closing && !code_token_is(code, before, ";"))
        before = code_skip(code, before);
    if (before < closing)
        edits_insert_after(edits, before,
                           code_token_is(code, before + 1, ";") ? "glbake_rounds++, true"
                                                                : "glbake_rounds++, ");
}

void variation_edit(Variation variation, Edits *edits, ShaderStage stage, MainText *text) {
    const Code *code = edits->code;
    for (size_t at = 0; variation && at < code->text.count; at++) {
        if (code_is_added(code, at))
            continue;
        if (variation & VARIATION_COUNTED)
            count_rounds(edits, at);
        if (variation & VARIATION_NUDGED)
            nudge(edits, at);
    }
    if ((variation & VARIATION_COUNTED) && stage == STAGE_VERTEX)
        text_add(&text->end, "glbake_vertex_overran=float(glbake_looped_too_long());");
}
