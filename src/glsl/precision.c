#include "glsl/precision.h"

// GLSL ES 1.00's own variables are mediump, whatever the default precision is.
static bool widens_builtins(Mediump mediump, bool floats_are_narrow) {
    return mediump == MEDIUMP_32 || (mediump == MEDIUMP_UNSET && !floats_are_narrow);
}

static bool leaves_floats_narrow(const Code *code, size_t at, bool were_narrow) {
    return code_token_is(code, at, "float") && code_token_is(code, at - 2, "precision")
               ? !code_token_is(code, at - 1, "highp")
               : were_narrow;
}

bool precision_edit(Edits *edits, Mediump mediump) {
    const Code *code = edits->code;
    bool is_narrow = false;
    bool floats_are_narrow = false;
    for (size_t at = 0; code->preprocessor->version.is_es && at < code->text.count; at++) {
        Span word = code_token(code, at);
        bool narrows = glsl_is_precision(word) && !span_is(word, "highp");
        floats_are_narrow = leaves_floats_narrow(code, at, floats_are_narrow);
        if (narrows && mediump == MEDIUMP_32)
            edits_replace(edits, at, "highp");
        else
            is_narrow |= narrows && !code_is_added(code, at);
        if (code->preprocessor->version.number != 100 || !span_is(word, "gl_FragCoord") ||
            code_token_is(code, at - 1, "invariant"))
            continue;
        if (widens_builtins(mediump, floats_are_narrow))
            edits_replace(edits, at, "glbake_widen(gl_FragCoord)");
        else
            is_narrow = true;
    }
    return is_narrow;
}

bool precision_widens_outputs(const Code *code, Mediump mediump) {
    if (code->preprocessor->version.number != 100)
        return false;
    bool floats_are_narrow = false;
    for (size_t at = 0; at < code->text.count; at++)
        floats_are_narrow = leaves_floats_narrow(code, at, floats_are_narrow);
    return widens_builtins(mediump, floats_are_narrow);
}

void precision_remove(Edits *edits, bool from_user_code) {
    const Code *code = edits->code;
    for (size_t at = 0; at < code->text.count; at++) {
        if (!glsl_is_precision(code_token(code, at)) ||
            !(from_user_code || code_is_added(code, at)))
            continue;
        if (code_token_is(code, at - 1, "precision") && code_token_is(code, at + 2, ";"))
            edits_remove(edits, at - 1, at + 3);
        else
            edits_replace(edits, at, "");
    }
}
