// Names are not told apart by scope, nor statements by order: both only make more of them live.
#include "glsl/liveness.h"

#include "glsl/declarations.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

typedef struct TokenRange {
    size_t first, end;
    bool is_body; // of a function; otherwise it is an expression
} TokenRange;

typedef struct Name {
    size_t count;             // as liveness_count gives it
    LIST(TokenRange) sources; // what becomes live when it does
} Name;

typedef struct Search {
    Liveness *liveness;
    const Code *code;
    bool is_vertex;
    LIST(TokenRange) unread;
} Search;

static Name *name_entry(Search *search, Span word) {
    Liveness *liveness = search->liveness;
    Name *name = name_map_find(&liveness->names, word);
    if (!name) {
        name = ARENA_NEW(&liveness->arena, Name, 1);
        name_map_set(&liveness->arena, &liveness->names, word, name);
    }
    return name;
}

static void make_live(Search *search, Span word, size_t count) {
    Name *name = name_entry(search, word);
    for (size_t i = 0; i < name->sources.count; i++)
        *LIST_PUSH(&search->liveness->arena, &search->unread) = name->sources.items[i];
    name->sources.count = 0;
    name->count = MAX(name->count, count);
}

static void add_source(Search *search, Span word, TokenRange range) {
    Name *name = name_entry(search, word);
    if (name->count || span_starts_with(word, "gl_"))
        *LIST_PUSH(&search->liveness->arena, &search->unread) = range;
    else
        *LIST_PUSH(&search->liveness->arena, &name->sources) = range;
}

static bool is_assignment(Span token) {
    static const char *const operators[] = {
        "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", NULL};
    return span_is_any(token, operators);
}

static bool has_side_effects(const Code *code, size_t first, size_t end) {
    static const char *const writers[] = {"modf",         "frexp",        "uaddCarry", "usubBorrow",
                                          "umulExtended", "imulExtended", NULL};
    for (size_t at = first; at < end; at++) {
        Span token = code_token(code, at);
        if (is_assignment(token) || span_is(token, "++") || span_is(token, "--") ||
            (code_token_is(code, at + 1, "(") &&
             (code_find(code, STORAGE_FUNCTION, token) || span_is_any(token, writers) ||
              span_starts_with(token, "image") || span_starts_with(token, "atomic"))))
            return true;
    }
    return false;
}

// After a name and any calls, indices and fields that follow it.
static size_t operand_end(const Code *code, size_t name) {
    size_t at = name + 1;
    while (code_token_is_one_of(code, at, "([."))
        at = code_token_is(code, at, ".") ? at + 2 : code_skip(code, at);
    return at;
}

static bool is_zero(Span token) {
    char *end = NULL;
    return span_is_number(token) && strtod(token.text, &end) == 0 && end > token.text;
}

// The end of `0.0 * operand` or `operand * 0.0` at this token, or 0 if there is none.
static size_t zero_product_end(const Code *code, size_t at) {
    Span before = code_token(code, at - 1);
    if (!code_token_is_one_of(code, at - 1, "+-(,=") && !span_is(before, "+=") &&
        !span_is(before, "-="))
        return 0;
    bool zero_leads = is_zero(code_token(code, at)) && code_token_is(code, at + 1, "*");
    size_t operand = zero_leads ? at + 2 : at;
    if (!span_is_word(code_token(code, operand)))
        return 0;
    size_t end = operand_end(code, operand);
    bool zero_follows = code_token_is(code, end, "*") && is_zero(code_token(code, end + 1));
    return (zero_leads || zero_follows) && !has_side_effects(code, operand, end + 1) ? end : 0;
}

// Gives the next token to read.
static size_t read_token(Search *search, size_t at) {
    const Code *code = search->code;
    size_t product_end = zero_product_end(code, at);
    if (product_end)
        return product_end;
    Span word = code_token(code, at);
    if (span_is_word(word) && !code_token_is(code, at - 1, ".")) {
        int index = code_token_is(code, at + 1, "[") && code_token_is(code, at + 3, "]") &&
                            span_is_number(code_token(code, at + 2))
                        ? code_calculate(code, at + 2, at + 3)
                        : -1;
        make_live(search, word, index < 0 ? SIZE_MAX : (size_t)index + 1);
    }
    return at + 1;
}

// `false`, or a constant that is set to it and that none of the `locals` hides.
static bool is_false(const Code *code, size_t at, const NameMap *locals) {
    Span word = code_token(code, at);
    const Declaration *constant = code_find(code, STORAGE_CONST, word);
    if (constant && constant->end == constant->equals + 2 && !name_map_find(locals, word))
        word = code_token(code, constant->equals + 1);
    return span_is(word, "false");
}

// Two decimal numbers that fail their comparison, at any precision.
static bool is_false_comparison(const Code *code, size_t at) {
    double sides[2];
    for (size_t i = 0; i < 2; i++) {
        Span number = code_token(code, at + 2 * i);
        char *end = NULL;
        sides[i] = span_is_number(number) ? strtod(number.text, &end) : 0;
        bool is_octal =
            number.length > 1 && number.text[0] == '0' && isdigit((unsigned char)number.text[1]);
        if (end != number.text + number.length || is_octal || sides[i] > INT16_MAX)
            return false;
    }
    Span sign = code_token(code, at + 1);
    if (sides[0] == sides[1])
        return span_is(sign, "<") || span_is(sign, ">") || span_is(sign, "!=");
    return fabs(sides[0] - sides[1]) > fmax(sides[0], sides[1]) / 100 &&
           (span_is(sign, "==") || span_is(sign, sides[0] < sides[1] ? ">" : "<") ||
            span_is(sign, sides[0] < sides[1] ? ">=" : "<="));
}

static bool is_never_taken(const Code *code, size_t at, const NameMap *locals) {
    size_t length = code_token_is(code, at, "if") ? code_closer(code, at + 1) - (at + 2) : 0;
    return length == 1 ? is_false(code, at + 2, locals)
                       : length == 3 && is_false_comparison(code, at + 2);
}

// Puts off a declaration or a plain assignment until its name is live. Gives the next token to
// read, which is `at` for any other statement.
static size_t put_off_statement(Search *search, size_t at) {
    const Code *code = search->code;
    Declaration local;
    if (declaration_read(code, at, &local)) {
        do {
            Span name = code_token(code, local.name);
            TokenRange value = {local.equals ? local.equals + 1 : local.end, local.end, false};
            if (has_side_effects(code, value.first, value.end))
                make_live(search, name, SIZE_MAX);
            add_source(search, name, value);
            at = local.end;
        } while (declaration_next(code, &local));
        return at;
    }
    if (!span_is_word(code_token(code, at)) || code_token_is(code, at + 1, "("))
        return at;
    size_t sign = operand_end(code, at);
    size_t end = code_expression_end(code, sign);
    if (!is_assignment(code_token(code, sign)) || !code_token_is(code, end, ";") ||
        has_side_effects(code, at, sign) || has_side_effects(code, sign + 1, end))
        return at;
    add_source(search, code_token(code, at), (TokenRange){at + 1, end, false});
    return end;
}

static void read_body(Search *search, TokenRange range) {
    const Code *code = search->code;
    NameMap locals = {0};
    size_t at = range.first;
    // Whatever follows a type or a comma may be the declaration of a local.
    for (size_t i = at; i < range.end; i++) {
        if (code_find(code, STORAGE_CONST, code_token(code, i)) &&
            (span_is_word(code_token(code, i - 1)) || code_token_is(code, i - 1, ",")))
            name_map_set(&search->liveness->arena, &locals, code_token(code, i), search);
    }
    // A parameter may be an `out`.
    for (size_t body = code_skip(code, at); at < body; at++)
        make_live(search, code_token(code, at), SIZE_MAX);
    for (size_t in_brackets_until = 0; at < range.end;) {
        bool starts = at >= in_brackets_until && code_token_is_one_of(code, at - 1, ";{}");
        size_t next = is_never_taken(code, at, &locals)
                          ? code_statement_end(code, code_skip(code, at + 1)) + 1
                      : starts ? put_off_statement(search, at)
                               : at;
        if (next == at && code_token_is(code, at, "("))
            in_brackets_until = MAX(in_brackets_until, code_skip(code, at));
        at = next > at ? next : read_token(search, at);
    }
}

static void add_global(Search *search, const Declaration *global, const Liveness *readers) {
    const Code *code = search->code;
    Span name = code_token(code, global->name);
    if (global->storage == STORAGE_FUNCTION && code_token_is(code, global->end, "{"))
        add_source(search, name,
                   (TokenRange){global->name + 1, code_closer(code, global->end), true});
    if (global->equals)
        add_source(search, name, (TokenRange){global->equals + 1, global->end, false});
    bool is_output =
        global->storage == STORAGE_OUT || (global->storage == STORAGE_VARYING && search->is_vertex);
    // A block, or a varying with a location, may have another name in the next stage.
    bool is_read = !readers || global->members || global->block || global->location_at ||
                   liveness_count(readers, name);
    if ((is_output && is_read) || global->storage == STORAGE_OTHER ||
        (global->equals && has_side_effects(code, global->equals + 1, global->end)))
        make_live(search, name, SIZE_MAX);
}

void liveness_init(Liveness *liveness, const Code *code, ShaderStage stage,
                   const Liveness *readers) {
    *liveness = (Liveness){0};
    Search search = {liveness, code, .is_vertex = stage == STAGE_VERTEX};
    for (size_t i = 0; i < code->declarations.count; i++)
        add_global(&search, &code->declarations.items[i], readers);
    make_live(&search, span_of("main"), SIZE_MAX);
    while (search.unread.count) {
        TokenRange range = search.unread.items[--search.unread.count];
        if (range.is_body)
            read_body(&search, range);
        for (size_t at = range.first; !range.is_body && at < range.end;)
            at = read_token(&search, at);
    }
}

void liveness_finish(Liveness *liveness) {
    arena_finish(&liveness->arena);
}

size_t liveness_count(const Liveness *liveness, Span name) {
    const Name *entry = name_map_find(&liveness->names, name);
    return entry ? entry->count : 0;
}
