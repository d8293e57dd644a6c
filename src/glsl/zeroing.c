#include "glsl/zeroing.h"

typedef struct Zeroing {
    const Outline *shader;
    const Outline *tokens; // the shader's, or those of one macro's body
    Edits *edits;
    Arena *arena;
    bool is_in_function;
} Zeroing;

// The first member of the struct with this name, if it is declared before `limit`; else 0.
static size_t find_struct(const Outline *shader, Span name, size_t limit) {
    for (size_t at = 0; at + 3 < limit; at++) {
        if (outline_token_is(shader, at, "struct") &&
            span_equals(outline_token(shader, at + 1), name) &&
            outline_token_is(shader, at + 2, "{"))
            return at + 3;
    }
    return 0;
}

// NULL for a type that has no such constant: a sampler, or a struct that holds an array.
static const char *zero_of(const Zeroing *zeroing, Span type, size_t limit) {
    enum { LONGEST_CONSTANT = 4096 };
    if (glsl_is_value_type(type))
        return arena_format(zeroing->arena, "%.*s(0)", SPAN_ARGS(type));
    const Outline *shader = zeroing->shader;
    size_t first = span_is_word(type) ? find_struct(shader, type, limit) : 0;
    Text members = {0};
    size_t at = first;
    while (first && !outline_token_is(shader, at, "}") && members.length < LONGEST_CONSTANT) {
        at += glsl_is_precision(outline_token(shader, at));
        const char *zero = zero_of(zeroing, outline_token(shader, at), first - 1);
        do {
            text_format(&members, "%s%s", members.length ? "," : "", zero ? zero : "");
            at += 2;
        } while (outline_token_is(shader, at, ","));
        if (!zero || !outline_token_is(shader, at++, ";"))
            first = 0;
    }
    const char *list = text_move(&members, zeroing->arena);
    return first && outline_token_is(shader, at, "}")
               ? arena_format(zeroing->arena, "%.*s(%s)", SPAN_ARGS(type), list)
               : NULL;
}

// The size may be any constant expression, so an array is filled by a loop after its statement.
static void add_filling_loop(const Zeroing *zeroing, size_t name, const char *zero, Text *loops) {
    const Outline *tokens = zeroing->tokens;
    text_add(loops, "for(int glbake_i=0;glbake_i<int(");
    for (size_t at = name + 2; at + 1 < outline_skip_brackets(tokens, name + 1); at++)
        text_format(loops, "%.*s ", SPAN_ARGS(tokens->tokens.items[at].text));
    text_format(loops, ");glbake_i++)%.*s[glbake_i]=%s;",
                SPAN_ARGS(tokens->tokens.items[name].text), zero);
}

static void zero_declarators(const Zeroing *zeroing, size_t type, bool may_add_statements) {
    const Outline *tokens = zeroing->tokens;
    const char *zero = zero_of(zeroing, outline_token(tokens, type), zeroing->shader->tokens.count);
    Text loops = {0};
    size_t end = type;
    for (size_t name = type + 1; zero && span_is_word(outline_token(tokens, name)) &&
                                 !outline_token_is(tokens, name + 1, "(");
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
// is only done for mainImage, whose caller is known to pass zero.
static void zero_out_parameters(const Zeroing *zeroing, size_t opening) {
    const Outline *tokens = zeroing->tokens;
    size_t body = outline_skip_brackets(tokens, opening);
    bool is_entry = outline_token_is(tokens, opening - 1, "mainImage");
    for (size_t at = opening; at < body && (is_entry || outline_token_is(tokens, body, "{"));
         at++) {
        if (!outline_token_is(tokens, at, "out"))
            continue;
        size_t type = at + 1 + glsl_is_precision(outline_token(tokens, at + 1));
        const char *zero =
            zero_of(zeroing, outline_token(tokens, type), zeroing->shader->tokens.count);
        if (is_entry)
            edits_replace(zeroing->edits, tokens, at, "inout");
        else if (zero && span_is_word(outline_token(tokens, type + 1)) &&
                 !outline_token_is(tokens, type + 2, "["))
            edits_insert_after(zeroing->edits, tokens, body,
                               arena_format(zeroing->arena, "%.*s=%s;",
                                            SPAN_ARGS(outline_token(tokens, type + 1)), zero));
    }
}

static bool opens_members(const Outline *tokens, size_t at) {
    return outline_token_is(tokens, at, "{") && (outline_token_is(tokens, at - 1, "struct") ||
                                                 outline_token_is(tokens, at - 2, "struct") ||
                                                 outline_token_is(tokens, at - 2, "uniform"));
}

static void zero_tokens(Zeroing zeroing) {
    const Outline *tokens = zeroing.tokens;
    long depth = 0;
    for (size_t at = 0; at < tokens->tokens.count; at++) {
        zeroing.is_in_function = depth > 0;
        if (opens_members(tokens, at))
            at = outline_skip_brackets(tokens, at) - 1;
        else if (outline_token_is(tokens, at, "(") && !depth)
            zero_out_parameters(&zeroing, at);
        else if (span_is_word(outline_token(tokens, at)))
            zero_statement(&zeroing, at);
        else
            depth += outline_token_is(tokens, at, "{") - outline_token_is(tokens, at, "}");
    }
}

void zero_variables(const Outline *outline, Edits *edits) {
    Arena *arena = outline->unit->arena;
    zero_tokens((Zeroing){outline, outline, edits, arena, false});
    for (size_t line = 0; line < outline->unit->lines.count; line++) {
        Outline body = outline_of_macro(outline->unit, line);
        zero_tokens((Zeroing){outline, &body, edits, arena, false});
    }
}
