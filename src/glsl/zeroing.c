#include "glsl/zeroing.h"

#include <string.h>

typedef struct Zeroing {
    const Outline *shader;
    const Outline *tokens; // the shader's, or those of one macro's body
    Edits *edits;
    Arena *arena;
    NameMap struct_zeros; // "" for a struct that has none
    bool is_in_function;
} Zeroing;

// NULL for a type that has no such constant: a sampler, or a struct that is huge or holds an array.
static const char *zero_of(const Zeroing *zeroing, Span type) {
    if (glsl_is_value_type(type))
        return arena_format(zeroing->arena, "%.*s(0)", SPAN_ARGS(type));
    const char *zero = name_map_find(&zeroing->struct_zeros, type);
    return zero && *zero ? zero : NULL;
}

// Appends a zero for each member, from the one at `at`.
static bool list_member_zeros(const Zeroing *zeroing, size_t at, Text *zeros) {
    enum { LONGEST_CONSTANT = 4096 };
    const Outline *shader = zeroing->shader;
    while (!outline_token_is(shader, at, "}")) {
        at += glsl_is_precision(outline_token(shader, at));
        const char *zero = zero_of(zeroing, outline_token(shader, at));
        do {
            if (!zero || zeros->length + strlen(zero) > LONGEST_CONSTANT)
                return false;
            text_format(zeros, "%s%s", zeros->length ? "," : "", zero);
            at += 2;
        } while (outline_token_is(shader, at, ","));
        if (!outline_token_is(shader, at++, ";"))
            return false;
    }
    return true;
}

// In the order of the text, so that a member's own struct is known by then.
static void find_struct_zeros(Zeroing *zeroing) {
    const Outline *shader = zeroing->shader;
    for (size_t at = 0; at < shader->tokens.count && !edits_are_too_large(zeroing->edits); at++) {
        Span name = outline_token(shader, at + 1);
        if (!outline_token_is(shader, at, "struct") || !span_is_word(name) ||
            !outline_token_is(shader, at + 2, "{") || name_map_find(&zeroing->struct_zeros, name))
            continue;
        Text members = {0};
        char *zero = "";
        if (list_member_zeros(zeroing, at + 3, &members))
            zero = arena_format(zeroing->arena, "%.*s(%s)", SPAN_ARGS(name),
                                members.length ? members.data : "");
        name_map_set(zeroing->arena, &zeroing->struct_zeros, name, zero);
        zeroing->edits->size += members.length;
        text_finish(&members);
    }
}

// The size may be any constant expression, so an array is filled by a loop after its statement.
static void add_filling_loop(const Zeroing *zeroing, size_t name, const char *zero, Text *loops) {
    const Outline *tokens = zeroing->tokens;
    size_t length_before = loops->length;
    text_add(loops, "for(int glbake_i=0;glbake_i<int(");
    for (size_t at = name + 2; at + 1 < outline_skip_brackets(tokens, name + 1); at++)
        text_format(loops, "%.*s ", SPAN_ARGS(tokens->tokens.items[at].text));
    text_format(loops, ");glbake_i++)%.*s[glbake_i]=%s;",
                SPAN_ARGS(tokens->tokens.items[name].text), zero);
    zeroing->edits->size += loops->length - length_before;
}

static void zero_declarators(const Zeroing *zeroing, size_t type, bool may_add_statements) {
    const Outline *tokens = zeroing->tokens;
    const char *zero = zero_of(zeroing, outline_token(tokens, type));
    Text loops = {0};
    size_t end = type;
    for (size_t name = type + 1;
         zero && !edits_are_too_large(zeroing->edits) &&
         span_is_word(outline_token(tokens, name)) && !outline_token_is(tokens, name + 1, "(");
         name = end + 1) {
        end = outline_declarator_end(tokens, name);
        if (end == name + 1 && end < tokens->tokens.count)
            edits_insert_after(zeroing->edits, tokens, name,
                               arena_format(zeroing->arena, "=%s", zero));
        else if (outline_token_is(tokens, name + 1, "[") &&
                 end == outline_skip_brackets(tokens, name + 1))
            add_filling_loop(zeroing, name, zero, &loops);
        if (!outline_token_is(tokens, end, ","))
            break;
    }
    if (loops.length && may_add_statements && outline_token_is(tokens, end, ";"))
        edits_insert_after(zeroing->edits, tokens, end, text_move(&loops, zeroing->arena));
    text_finish(&loops);
}

// After ")" a declaration can only follow a macro's call. The start of a macro's body may be
// anywhere, in a struct or among parameters too, so there only loops and blocks are sure.
static void zero_statement(const Zeroing *zeroing, size_t type) {
    const Outline *tokens = zeroing->tokens;
    size_t first = type - (type && glsl_is_precision(outline_token(tokens, type - 1)));
    Span before = outline_token(tokens, first - 1);
    bool starts_loop = span_is(before, "(") && outline_token_is(tokens, first - 2, "for");
    bool starts_statement =
        !first || span_is_any(before, (const char *const[]){";", "{", "}", ")", NULL});
    bool is_sure = tokens == zeroing->shader || zeroing->is_in_function;
    if ((starts_loop || (starts_statement && is_sure)) &&
        span_is_word(outline_token(tokens, type + 1)))
        zero_declarators(zeroing, type, zeroing->is_in_function && !starts_loop);
}

// Where a macro holds a function's head but not its body, the caller's value is passed in. That
// is only done for mainImage, whose caller is known to pass zero. Gives the first token not read.
static size_t zero_out_parameters(const Zeroing *zeroing, size_t opening) {
    const Outline *tokens = zeroing->tokens;
    size_t body = outline_skip_brackets(tokens, opening);
    bool is_entry = outline_token_is(tokens, opening - 1, "mainImage");
    if (!is_entry && !outline_token_is(tokens, body, "{"))
        return opening;
    for (size_t at = opening; at < body && !edits_are_too_large(zeroing->edits); at++) {
        if (!outline_token_is(tokens, at, "out"))
            continue;
        size_t type = at + 1 + glsl_is_precision(outline_token(tokens, at + 1));
        const char *zero = zero_of(zeroing, outline_token(tokens, type));
        if (is_entry)
            edits_replace(zeroing->edits, tokens, at, "inout");
        else if (zero && span_is_word(outline_token(tokens, type + 1)) &&
                 !outline_token_is(tokens, type + 2, "["))
            edits_insert_after(zeroing->edits, tokens, body,
                               arena_format(zeroing->arena, "%.*s=%s;",
                                            SPAN_ARGS(outline_token(tokens, type + 1)), zero));
    }
    return body;
}

static bool opens_members(const Outline *tokens, size_t at) {
    return outline_token_is(tokens, at, "{") && (outline_token_is(tokens, at - 1, "struct") ||
                                                 outline_token_is(tokens, at - 2, "struct") ||
                                                 outline_token_is(tokens, at - 2, "uniform"));
}

static void zero_tokens(Zeroing zeroing) {
    const Outline *tokens = zeroing.tokens;
    long depth = 0;
    size_t parameters_end = 0;
    for (size_t at = 0; at < tokens->tokens.count; at++) {
        zeroing.is_in_function = depth > 0;
        if (opens_members(tokens, at))
            at = outline_skip_brackets(tokens, at) - 1;
        else if (outline_token_is(tokens, at, "(") && !depth && at >= parameters_end)
            parameters_end = zero_out_parameters(&zeroing, at);
        else if (span_is_word(outline_token(tokens, at)))
            zero_statement(&zeroing, at);
        else
            depth += outline_token_is(tokens, at, "{") - outline_token_is(tokens, at, "}");
    }
}

void zero_variables(const Outline *outline, Edits *edits) {
    Zeroing zeroing = {
        .shader = outline, .tokens = outline, .edits = edits, .arena = outline->unit->arena};
    find_struct_zeros(&zeroing);
    zero_tokens(zeroing);
    for (size_t line = 0; line < outline->unit->lines.count; line++) {
        Outline body = outline_of_macro(outline->unit, line);
        zeroing.tokens = &body;
        zero_tokens(zeroing);
    }
}
