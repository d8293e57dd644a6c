#include "glsl/variation.h"

// A few units in the last place of a 32-bit float. They are literals, so that a constant stays a
// constant expression. Results shrink, so that a cosine stays a fit argument for acos.
#define NUDGE_RESULT "*0.9999995"
#define NUDGE_ANGLE "*1.0000002"

bool variation_add_prelude(Variation variation, bool has_user_vertex, Unit *unit, Diag *diag) {
    bool ok = true;
    if (variation & VARIATION_RAW)
        ok &= unit_add_text(unit, "#define GLBAKE_RAW", diag);
    if (variation & VARIATION_PHONE)
        ok &= unit_add_text(unit, "#define GLBAKE_KEEP_PRECISION", diag);
    if (variation & VARIATION_HIGHP)
        ok &= unit_add_built_in(unit, "variations/highp.glsl", diag);
    if (variation & VARIATION_COUNTED) {
        const char *defines =
            arena_format(unit->arena, "#define GLBAKE_LOOP_MARK %d.0\n%s", VARIATION_LOOP_MARK,
                         has_user_vertex ? "#define GLBAKE_COUNTS_VERTEX" : "");
        ok &= unit_add_text(unit, defines, diag) &&
              unit_add_built_in(unit, "variations/count_loops.glsl", diag);
    }
    return ok;
}

const char *variation_after_vertex(Variation variation) {
    return variation & VARIATION_COUNTED ? "variations/count_loops_main.glsl" : NULL;
}

// The tokens to vary are a stage's code or one macro's body.
typedef struct Varying {
    Variation variation;
    bool is_vertex;
    const Outline *stage, *tokens;
    Edits *edits;
} Varying;

// The token that closes the parenthesis at `opening`; 0 if there is none, or it does not close.
static size_t closing_parenthesis(const Outline *tokens, size_t opening) {
    size_t closer = outline_closer(tokens, opening);
    return outline_token_is(tokens, opening, "(") && outline_token_is(tokens, closer, ")") ? closer
                                                                                           : 0;
}

static void widen(const Varying *varying, size_t at) {
    Span word = varying->tokens->tokens.items[at].text;
    GlslVersion version = varying->stage->unit->version;
    if (version.is_es && glsl_is_precision(word))
        edits_replace(varying->edits, varying->tokens, at, "highp");
    else if (version.number == 100 && span_is(word, "gl_FragCoord"))
        edits_replace(varying->edits, varying->tokens, at, "glbake_widen(gl_FragCoord)");
}

static void nudge(const Varying *varying, size_t at) {
    static const char *const of_angles[] = {"sin", "cos", "tan", NULL};
    static const char *const others[] = {"asin", "acos",        "atan",   "sinh",     "cosh",
                                         "tanh", "asinh",       "acosh",  "atanh",    "exp",
                                         "exp2", "log",         "log2",   "pow",      "normalize",
                                         "sqrt", "inversesqrt", "length", "distance", NULL};
    const Outline *tokens = varying->tokens;
    Span name = outline_token(tokens, at);
    bool takes_angle = span_is_any(name, of_angles);
    if ((!takes_angle && !span_is_any(name, others)) || outline_token_is(tokens, at - 1, ".") ||
        outline_find(varying->stage, STORAGE_FUNCTION, name) ||
        glsl_is_value_type(outline_token(tokens, at - 1)))
        return;
    size_t closing = closing_parenthesis(tokens, at + 1);
    if (!closing)
        return;
    edits_replace(
        varying->edits, tokens, at,
        arena_format(tokens->unit->arena, "(%.*s%s", SPAN_ARGS(name), takes_angle ? "(" : ""));
    edits_replace(varying->edits, tokens, closing,
                  takes_angle ? ")" NUDGE_ANGLE ")" NUDGE_RESULT ")" : ")" NUDGE_RESULT ")");
}

// The count goes in the condition, which every kind of loop has, with braces or without.
static void count_rounds(const Varying *varying, size_t at) {
    const Outline *tokens = varying->tokens;
    if (varying->is_vertex && span_is(tokens->tokens.items[at].text, "main"))
        edits_replace(varying->edits, tokens, at, "glbake_counted_main");
    bool is_for = outline_token_is(tokens, at, "for");
    if ((!is_for && !outline_token_is(tokens, at, "while")) ||
        !outline_token_is(tokens, at + 1, "("))
        return;
    size_t closing = closing_parenthesis(tokens, at + 1);
    size_t before = at + (is_for ? 2 : 1);
    while (is_for && before < closing && !outline_token_is(tokens, before, ";"))
        before = outline_skip_brackets(tokens, before);
    if (before < closing)
        edits_insert_after(varying->edits, tokens, before,
                           outline_token_is(tokens, before + 1, ";") ? "glbake_rounds++, true"
                                                                     : "glbake_rounds++, ");
}

static void vary_tokens(const Varying *varying) {
    for (size_t at = 0; at < varying->tokens->tokens.count; at++) {
        if (line_is_built_in(outline_line(varying->tokens, at)))
            continue;
        if (varying->variation & VARIATION_COUNTED)
            count_rounds(varying, at);
        if (varying->variation & VARIATION_HIGHP)
            widen(varying, at);
        if (varying->variation & VARIATION_NUDGED)
            nudge(varying, at);
    }
}

static void vary_macro(Varying varying, size_t index) {
    Outline body = outline_of_macro(varying.stage->unit, index);
    varying.tokens = &body;
    vary_tokens(&varying);
}

void variation_edit(Variation variation, const Outline *outline, ShaderStage stage, Edits *edits) {
    if (variation == VARIATION_NONE)
        return;
    Varying varying = {variation, stage == STAGE_VERTEX, outline, outline, edits};
    vary_tokens(&varying);
    for (size_t i = 0; i < outline->unit->lines.count; i++)
        vary_macro(varying, i);
}
