#include "glsl/comments.h"

#include <stdlib.h>
#include <string.h>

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

// The text of the comment that comes straight after the token, to the end of its line.
static Span comment_after(const Code *code, size_t index) {
    if (index >= code->text.count)
        return span_of("");
    const SourceLine *line = code_line(code, index);
    const Token *token = &code->text.tokens[index];
    Span written = {line->code.text + token->at, line->code.length - token->at};
    size_t end = line->offset + token->at + span_take_token(&written).length;
    const char *at = line->source->bytes + end;
    at += strspn(at, " \t");
    if (!string_starts_with(at, "//") && !string_starts_with(at, "/*"))
        return span_of("");
    return (Span){at + 2, strcspn(at + 2, "\r\n")};
}

static bool default_after(const Code *code, size_t token, UniformDefault *out) {
    Span comment = comment_after(code, token);
    return span_is(span_take_token(&comment), "=") && parse_default(comment, out);
}

bool comment_default(const Code *code, Span uniform, UniformDefault *out) {
    const Declaration *declaration = code_find(code, STORAGE_UNIFORM, uniform);
    if (!declaration)
        return false;
    size_t end = declaration->end;
    while (code_token_is(code, end, ","))
        end = code_expression_end(code, end + 1);
    return default_after(code, declaration->name, out) || default_after(code, end, out) ||
           default_after(code, end - 1, out);
}

int comment_size(const Code *code, Span uniform, double numbers[2]) {
    const Declaration *declaration = code_find(code, STORAGE_UNIFORM, uniform);
    Span comment = declaration ? comment_after(code, declaration->end) : span_of("");
    Span first = span_take_token(&comment);
    if (!span_is_number(first))
        return 0;
    char *end = NULL;
    size_t digits = strspn(first.text, "0123456789");
    if (digits && first.text[digits] == 'x' && span_is_number((Span){first.text + digits + 1, 1})) {
        numbers[0] = (double)strtoul(first.text, &end, 10);
        numbers[1] = (double)strtoul(end + 1, NULL, 10);
        return 2;
    }
    numbers[0] = strtod(first.text, NULL);
    return 1;
}
