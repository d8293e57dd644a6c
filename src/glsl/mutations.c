#include "glsl/mutations.h"

#include "glsl/code.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

// Each is a list of pairs: a token, and what it becomes.
// clang-format off
static const char *const operators[] = {
    "+", "-",  "-", "+",  "*", "/",  "/", "*",  "%", "/",  "++", "--",  "--", "++",
    "+=", "-=",  "-=", "+=",  "*=", "/=",  "/=", "*=",  "%=", "/=",
    "&&", "||",  "||", "&&",  "^^", "||",  "!", "",
    "&", "|",  "|", "&",  "^", "|",  "~", "",  "<<", ">>",  ">>", "<<",
    "&=", "|=",  "|=", "&=",  "^=", "|=",  "<<=", ">>=",  ">>=", "<<=",  NULL};

// To the opposite. With floats, < for <= would hardly ever move a pixel.
static const char *const comparisons[] = {
    "<", ">=",  "<=", ">",  ">", "<=",  ">=", "<",  "==", "!=",  "!=", "==",  NULL};

static const char *const switches[] = {"true", "false",  "false", "true",  NULL};

static const char *const built_ins[] = {
    "min", "max",  "max", "min",  "sin", "cos",  "cos", "sin",  "tan", "sin",
    "asin", "acos",  "acos", "asin",  "sinh", "cosh",  "cosh", "sinh",  "tanh", "",
    "floor", "ceil",  "ceil", "floor",  "round", "floor",  "trunc", "ceil",  "fract", "floor",
    "exp", "exp2",  "exp2", "exp",  "log", "log2",  "log2", "log",  "inversesqrt", "sqrt",
    "sqrt", "",  "abs", "",  "sign", "",  "normalize", "",  "transpose", "",  "inverse", "",
    "mod", "min",  "pow", "max",  "dot", "distance",  "distance", "dot",  "cross", "reflect",
    "reflect", "cross",  "radians", "degrees",  "degrees", "radians",  "any", "all",  "all", "any",
    "dFdx", "dFdy",  "dFdy", "dFdx",  "fwidth", "dFdx",  "equal", "notEqual",  "notEqual", "equal",
    "lessThan", "greaterThanEqual",  "lessThanEqual", "greaterThan",
    "greaterThan", "lessThanEqual",  "greaterThanEqual", "lessThan",  NULL};
// clang-format on

static const char *const updates[] = {
    "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "++", "--", NULL};

typedef struct Word {
    Span text;
    size_t offset; // in the source
    size_t after;  // the next word, or the one after this bracket's partner
} Word;

// A run of tokens: a file's code, or the body of one macro.
typedef struct Scan {
    Arena *arena;
    const Source *source;
    Mutations *found;
    LIST(Word) words;
    size_t loop_header_end; // the token after the latest `for (...)`
    size_t statements_end;  // the furthest that a statement has been read
    size_t overlaps;        // statements that have started inside it
} Scan;

// Empty past either end.
static Span word_at(const Scan *scan, size_t at) {
    return at < scan->words.count ? scan->words.items[at].text : span_of("");
}

static bool is_at(const Scan *scan, size_t at, const char *text) {
    return span_is(word_at(scan, at), text);
}

static size_t after_brackets(const Scan *scan, size_t at) {
    return at < scan->words.count ? scan->words.items[at].after : at + 1;
}

// From the end, so that inner brackets are stepped over and no word is read twice.
static void pair_brackets(Scan *scan) {
    size_t count = scan->words.count;
    for (size_t at = count; at-- > 0;) {
        size_t last = at + span_is_any(word_at(scan, at), WORDS("(", "["));
        while (last > at && last < count && !span_is_any(word_at(scan, last), WORDS(")", "]")))
            last = after_brackets(scan, last);
        scan->words.items[at].after = last + (last < count);
    }
}

static size_t end_of(const Word *word) {
    return word->offset + word->text.length;
}

// Does nothing if `to` is NULL.
static void add(Scan *scan, const char *kind, size_t first, size_t last, const char *to) {
    if (!to)
        return;
    const Word *words = scan->words.items;
    Text from = {0};
    for (size_t at = first; at <= last; at++) {
        text_add(&from, at > first && words[at].offset > end_of(&words[at - 1]) ? " " : "");
        text_append(&from, words[at].text.text, words[at].text.length);
    }
    *LIST_PUSH(scan->arena, scan->found) =
        (Mutation){kind, words[first].offset, end_of(&words[last]) - words[first].offset,
                   text_move(&from, scan->arena), to};
}

static const char *partner(const char *const *pairs, Span word) {
    while (*pairs && !span_is(word, *pairs))
        pairs += 2;
    return *pairs ? pairs[1] : NULL;
}

// Whether the name at `at` is being declared, with its type before it.
static bool follows_type(const Scan *scan, size_t at) {
    Span before = word_at(scan, at - 1);
    return span_is_word(before) && !span_is_any(before, WORDS("return", "else", "do", "case"));
}

static bool has_value(const Scan *scan, size_t at, double value) {
    Span word = word_at(scan, at);
    return span_is_number(word) &&
           strtod(arena_copy(scan->arena, word.text, word.length), NULL) == value;
}

// Numbers shrink. Growing would be hidden by clamping at 1.0, and would index past an array's end.
static const char *changed_number(const Scan *scan, size_t at) {
    Span word = word_at(scan, at);
    const char *text = arena_copy(scan->arena, word.text, word.length);
    bool is_hex = tolower((unsigned char)text[1]) == 'x';
    char *suffix = NULL;
    if (is_hex || !strpbrk(text, ".eE")) {
        unsigned long long value = strtoull(text, &suffix, 0);
        bool shuns_zero =
            span_is_any(word_at(scan, at - 1), WORDS("+=", "-=", "/", "/=", "%", "%="));
        value = value <= shuns_zero ? value + 1 : value - 1;
        return arena_format(scan->arena, is_hex ? "0x%llx%s" : "%llu%s", value, suffix);
    }
    double value = strtod(text, &suffix);
    const char *half = arena_format(scan->arena, "%.7g", value == 0 ? 0.5 : value / 2);
    return arena_format(scan->arena, "%s%s%s", half, strpbrk(half, ".e") ? "" : ".0", suffix);
}

// The last component becomes its neighbour, which a vector that has the one also has. A target may
// not name a component twice, so there two change places instead.
static const char *changed_swizzle(const Scan *scan, size_t at) {
    Span word = word_at(scan, at);
    char *text = arena_copy(scan->arena, word.text, word.length);
    const char *const *set = WORDS("xyzw", "rgba", "stpq");
    while (*set && strspn(text, *set) < word.length)
        set++;
    if (!*set || word.length > 4 ||
        (word.length > 1 && span_is_any(word_at(scan, at + 1), updates)))
        return NULL;
    if (word.length > 1 && is_at(scan, at + 1, "=")) {
        text[0] = word.text[1];
        text[1] = word.text[0];
        return text;
    }
    const char *last = strchr(*set, text[word.length - 1]);
    text[word.length - 1] = last[last == *set ? 1 : -1];
    return text;
}

static const char *changed_operator(const Scan *scan, size_t at) {
    Span word = word_at(scan, at);
    bool is_idle = span_is_any(word, WORDS("*", "/", "*=", "/="))
                       ? has_value(scan, at + 1, 1)
                       : span_is_any(word, WORDS("+", "-")) && has_value(scan, at + 1, 0);
    // A loop that counts the wrong way takes long to tell nothing.
    bool is_loop_step = at < scan->loop_header_end && span_is_any(word, updates);
    return is_idle || is_loop_step ? NULL : partner(operators, word);
}

static void change_token(Scan *scan, size_t at) {
    Span word = word_at(scan, at);
    if (is_at(scan, at - 1, "##") || is_at(scan, at + 1, "##"))
        return;
    if (span_is_number(word))
        add(scan, "constant", at, at, changed_number(scan, at));
    else if (is_at(scan, at - 1, "."))
        add(scan, "swizzle", at, at, changed_swizzle(scan, at));
    else if (span_is_word(word) && is_at(scan, at + 1, "("))
        add(scan, "built-in", at, at, follows_type(scan, at) ? NULL : partner(built_ins, word));
    else if (span_is_word(word))
        add(scan, "constant", at, at, partner(switches, word));
    else if (partner(comparisons, word))
        add(scan, "comparison", at, at, partner(comparisons, word));
    else
        add(scan, "operator", at, at, changed_operator(scan, at));
}

static bool starts_statement(const Scan *scan, size_t at) {
    Span before = word_at(scan, at - 1);
    bool follows_label =
        span_is(before, ":") && (is_at(scan, at - 2, "default") || is_at(scan, at - 3, "case"));
    return at >= scan->loop_header_end &&
           (follows_label || span_is_any(before, WORDS("", ";", "{", "}", ")", "else", "do")));
}

// An assignment, a call or a bare jump: what can go and leave the rest valid. Gives its semicolon,
// or 0.
static size_t droppable_end(Scan *scan, size_t first) {
    Span word = word_at(scan, first);
    if (span_is_any(word, WORDS("break", "continue", "discard", "return")))
        return is_at(scan, first + 1, ";") ? first + 1 : 0;
    bool is_prefix = span_is_any(word, WORDS("++", "--")) && !is_at(scan, first + 1, ";");
    if (!is_prefix && (!span_is_word(word) || span_is_word(word_at(scan, first + 1)) ||
                       glsl_is_value_type(word) ||
                       span_is_any(word, WORDS("if", "else", "for", "while", "do", "switch", "case",
                                               "default", "layout"))))
        return 0;
    // A statement may start after each of a run of macro calls, and all of them end together.
    enum { MOST_OVERLAPS = 8 };
    bool is_inside = first < scan->statements_end &&
                     !span_is_any(word_at(scan, first - 1), WORDS(";", "{", "}"));
    scan->overlaps = is_inside ? scan->overlaps + 1 : 0;
    if (scan->overlaps > MOST_OVERLAPS)
        return 0;
    bool has_effect = false;
    size_t at = first;
    for (; !span_is_any(word_at(scan, at), WORDS("", ";", "{", "}")); at = after_brackets(scan, at))
        has_effect |= span_is_any(word_at(scan, at), WORDS("=", "(")) ||
                      span_is_any(word_at(scan, at), updates);
    scan->statements_end = MAX(scan->statements_end, at);
    return has_effect && is_at(scan, at, ";") ? at : 0;
}

static void drop_statement(Scan *scan, size_t first) {
    size_t end = starts_statement(scan, first) ? droppable_end(scan, first) : 0;
    const Word *words = scan->words.items;
    // One with a directive inside would take part of an #if with it.
    if (end && !memchr(scan->source->bytes + words[first].offset, '#',
                       words[end].offset - words[first].offset))
        add(scan, "statement", first, end, "");
}

// Layouts and the sizes of arrays say where values are kept, not what they are.
static bool opens_storage(const Scan *scan, size_t at) {
    Span before = word_at(scan, at - 1);
    if (is_at(scan, at, "("))
        return span_is(before, "layout");
    if (!is_at(scan, at, "[") || !span_is_word(before))
        return false;
    bool follows_struct = is_at(scan, at - 2, "}") && is_at(scan, after_brackets(scan, at), ";");
    return glsl_is_value_type(before) || follows_type(scan, at - 1) || follows_struct;
}

static void scan_words(Scan *scan) {
    pair_brackets(scan);
    for (size_t at = 0; at < scan->words.count;) {
        if (is_at(scan, at, "for"))
            scan->loop_header_end = after_brackets(scan, at + 1);
        drop_statement(scan, at);
        change_token(scan, at);
        at = opens_storage(scan, at) ? after_brackets(scan, at) : at + 1;
    }
}

static void add_words(Scan *scan, const SourceLine *line, Span rest) {
    scan->source = line->source;
    for (Span text; (text = span_take_token(&rest)).length;)
        *LIST_PUSH(scan->arena, &scan->words) =
            (Word){.text = text, .offset = line->offset + (size_t)(text.text - line->code.text)};
}

// What follows a macro's name and parameters.
static Span macro_body(Span rest) {
    span_take_token(&rest);
    bool in_parameters = rest.length && *rest.text == '(';
    while (in_parameters && rest.length)
        in_parameters = !span_is(span_take_token(&rest), ")");
    return rest;
}

bool line_is_mutable(const SourceLine *line) {
    Span name;
    Span rest;
    if (!line_directive(line, &name, &rest))
        return true;
    rest = macro_body(rest);
    return span_is(name, "define") && span_take_token(&rest).length;
}

// A statement comes before the first token in it.
static int compare_places(const void *first, const void *second) {
    const Mutation *a = first;
    const Mutation *b = second;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return (a->length < b->length) - (a->length > b->length);
}

Mutations mutations_find(Arena *arena, const SourceLines *lines) {
    Mutations found = {0};
    Scan code = {.arena = arena, .found = &found};
    for (size_t i = 0; i < lines->count; i++) {
        const SourceLine *line = &lines->items[i];
        Span name;
        Span rest;
        if (line_directive(line, &name, &rest)) {
            Scan macro = {.arena = arena, .found = &found};
            add_words(&macro, line, macro_body(rest));
            scan_words(&macro);
        } else {
            add_words(&code, line, line->code);
        }
    }
    scan_words(&code);
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, compare_places);
    return found;
}

// A dropped statement leaves its semicolon, for the `if` before it. Spaces keep a new token from
// joining its neighbour, as in a+-b.
Source mutation_apply(Arena *arena, const Source *source, const Mutation *mutation) {
    size_t end = mutation->offset + mutation->length;
    Text text = {0};
    text_append(&text, source->bytes, mutation->offset);
    text_format(&text, " %s ", string_equals(mutation->kind, "statement") ? ";" : mutation->to);
    text_append(&text, source->bytes + end, source->size - end);
    Source mutant = *source;
    mutant.size = text.length;
    mutant.bytes = text_move(&text, arena);
    return mutant;
}
