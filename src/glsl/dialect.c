#include "glsl/dialect.h"

#include <stdlib.h>
#include <string.h>

const char *const dialect_names[] = {"auto", "glsl", "shadertoy", "cocos", "transition", NULL};

static const Host hosts[] = {
    [DIALECT_GLSL] = {.entry = "main", .repeats_textures = true},
    [DIALECT_SHADERTOY] = {.entry = "mainImage",
                           .prelude = "hosts/shadertoy.glsl",
                           .caller = "hosts/shadertoy_main.glsl",
                           .is_lenient = true,
                           .wants_es_300 = true,
                           .repeats_textures = true},
    [DIALECT_COCOS] = {.entry = "main",
                       .prelude = "hosts/cocos.glsl",
                       .prelude_in_both = true,
                       .is_lenient = true,
                       .is_premultiplied = true},
    [DIALECT_TRANSITION] = {.entry = "transition",
                            .prelude = "hosts/transition.glsl",
                            .caller = "hosts/transition_main.glsl",
                            .is_lenient = true},
};

const Host *dialect_host(Dialect dialect) {
    return &hosts[dialect];
}

static bool uses_cocos_names(const Outline *outline) {
    static const char *const names[] = {
        "CC_PMatrix",  "CC_MVMatrix", "CC_MVPMatrix",   "CC_NormalMatrix", "CC_Time",
        "CC_SinTime",  "CC_CosTime",  "CC_Random01",    "CC_Texture0",     "CC_Texture1",
        "CC_Texture2", "CC_Texture3", "v_fragmentColor"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (outline_uses(outline, names[i]))
            return true;
    }
    return false;
}

Dialect dialect_detect(const Outline *vertex, const Outline *fragment) {
    if (!outline_find(fragment, STORAGE_FUNCTION, span_of("main"))) {
        // Either host's shaders may have a helper with the name of the other's entry point.
        const Declaration *image = outline_find(fragment, STORAGE_FUNCTION, span_of("mainImage"));
        bool is_image = image ? span_is(outline_token(fragment, image->type), "void")
                              : outline_uses(fragment, "mainImage");
        bool reads_pictures =
            outline_uses(fragment, "getFromColor") || outline_uses(fragment, "getToColor");
        if (outline_find(fragment, STORAGE_FUNCTION, span_of("transition")) &&
            (!is_image || (reads_pictures && !outline_uses(fragment, "iResolution"))))
            return DIALECT_TRANSITION;
        if (is_image)
            return DIALECT_SHADERTOY;
    }
    return uses_cocos_names(vertex) || uses_cocos_names(fragment) ? DIALECT_COCOS : DIALECT_GLSL;
}

static bool take_literal(Span *rest, double *number) {
    Span token = span_take_token(rest);
    double sign = span_is(token, "-") ? -1 : 1;
    if (span_is(token, "-") || span_is(token, "+"))
        token = span_take_token(rest);
    *number = span_is_number(token) ? sign * strtod(token.text, NULL) : span_is(token, "true");
    return span_is_number(token) || span_is(token, "true") || span_is(token, "false");
}

static bool parse_default(Span rest, UniformDefault *out) {
    Span after_type = rest;
    out->count = 1;
    if (!glsl_is_value_type(span_take_token(&after_type)))
        return take_literal(&rest, out->numbers);
    out->count = 0;
    Span separator = span_take_token(&after_type);
    while (span_is(separator, out->count ? "," : "(") && out->count < DEFAULT_MOST_NUMBERS) {
        if (!take_literal(&after_type, &out->numbers[out->count++]))
            return false;
        separator = span_take_token(&after_type);
    }
    return out->count && span_is(separator, ")");
}

// The comment must come straight after the token, and start with "=".
static bool default_after(const Outline *outline, size_t token, UniformDefault *out) {
    const SourceLine *line = outline_line(outline, token);
    Span text = outline->tokens.items[token].text;
    const char *at =
        line->source->bytes + line->offset + (text.text - line->code.text) + text.length;
    at += strspn(at, " \t");
    if (!string_starts_with(at, "//") && !string_starts_with(at, "/*"))
        return false;
    Span comment = {at + 2, strcspn(at + 2, "\r\n")};
    return span_is(span_take_token(&comment), "=") && parse_default(comment, out);
}

bool dialect_comment_default(const Outline *outline, Span uniform, UniformDefault *out) {
    const Declaration *declaration = outline_find(outline, STORAGE_UNIFORM, uniform);
    if (!declaration)
        return false;
    size_t end = declaration->end;
    while (span_is(outline_token(outline, end), ","))
        end = outline_declarator_end(outline, end + 1);
    return default_after(outline, declaration->name, out) ||
           (end < outline->tokens.count &&
            (default_after(outline, end, out) || default_after(outline, end - 1, out)));
}
