#include "glsl/macros.h"

#include "base/limits.h"

#include <stdlib.h>
#include <string.h>

// What a token counts for towards the limit, beyond its length. It bounds their number.
enum { TOKEN_OVERHEAD = 3, DEEPEST_ARGUMENT = 256 };

typedef struct Macro {
    Span definition; // what follows the name
    Truth defined;
    bool has_known_body, is_expanding;

    // Made when it is first used.
    bool is_split, has_parameters;
    const Token *body;
    size_t body_count, parameter_count;
    NameMap parameters; // each to its position, a size_t
} Macro;

static Macro *find(const Macros *macros, Span name) {
    return name_map_find(&macros->by_name, name);
}

static void store(Macros *macros, Span name, Macro macro) {
    Macro *slot = find(macros, name);
    if (!slot) {
        slot = ARENA_NEW(macros->arena, Macro, 1);
        name_map_set(macros->arena, &macros->by_name, name, slot);
    }
    *slot = macro;
}

Macros macros_start(Arena *arena, GlslVersion version, DriverMacros driver) {
    Macros macros = {.arena = arena, .version = version, .driver = driver};
    macros_define(&macros, span_of(arena_format(arena, "__VERSION__ %d", version.number)), true);
    if (version.is_es) {
        macros_define(&macros, span_of("GL_ES 1"), true);
        macros_define(&macros, span_of("GL_FRAGMENT_PRECISION_HIGH 1"), true);
    } else {
        macros_undefine(&macros, span_of("GL_ES"), true);
    }
    return macros;
}

Truth macros_are_defining(const Macros *macros, Span name) {
    const Macro *macro = find(macros, name);
    if (macro)
        return macro->defined;
    if (!span_starts_with(name, "GL_") && !span_starts_with(name, "__"))
        return TRUTH_NO;
    if (!macros->driver.defines)
        return TRUTH_UNKNOWN;
    return macros->driver.defines(macros->driver.context, macros->version, name) ? TRUTH_YES
                                                                                 : TRUTH_NO;
}

void macros_define(Macros *macros, Span definition, bool certain) {
    Span name = span_take_token(&definition);
    Truth defined =
        certain ? TRUTH_YES : truth_or(macros_are_defining(macros, name), TRUTH_UNKNOWN);
    store(macros, name,
          (Macro){.definition = definition, .defined = defined, .has_known_body = certain});
}

void macros_undefine(Macros *macros, Span name, bool certain) {
    Truth defined =
        certain ? TRUTH_NO : truth_and(macros_are_defining(macros, name), TRUTH_UNKNOWN);
    store(macros, name, (Macro){.defined = defined});
}

// A malformed list of parameters is for the driver to report, which is shown every #define.
static void split_macro(Arena *arena, Macro *macro) {
    Tokens tokens = {0};
    tokens_split(&tokens, arena, macro->definition, macro->definition, 0);
    macro->is_split = true;
    macro->has_parameters = span_starts_with(macro->definition, "(");
    size_t at = 0;
    while (macro->has_parameters && at < tokens.count) {
        Span word = tokens.items[at++].text;
        if (span_is(word, ")"))
            break;
        if (!span_is_word(word))
            continue;
        size_t *position = ARENA_NEW(arena, size_t, 1);
        *position = macro->parameter_count++;
        name_map_set(arena, &macro->parameters, word, position);
    }
    macro->body_count = tokens.count - at;
    macro->body = tokens.count ? (Token *)arena_adopt(arena, tokens.items) + at : NULL;
}

typedef struct Expansion {
    Macros *macros;
    const Tokens *input;
    size_t next;
    Tokens pending; // read before the input, last first; an empty token ends a macro's body
    LIST(Macro *) open;
    bool is_condition;
    int depth;
    MacroFault *fault;
} Expansion;

static bool fail(const Expansion *expansion, Token token, const char *message) {
    *expansion->fault = (MacroFault){message, token};
    return false;
}

static bool spend(const Expansion *expansion, Token token, size_t length) {
    Macros *macros = expansion->macros;
    macros->expanded_size += length + TOKEN_OVERHEAD;
    return macros->expanded_size <= LIMIT_SHADER_BYTES ||
           fail(expansion, token,
                arena_format(macros->arena, "the macros expand to more than the limit of %d MiB",
                             (int)(LIMIT_SHADER_BYTES / MIB)));
}

// NULL at the end. Macros whose bodies have been read may then be used again.
static const Token *peek(Expansion *expansion) {
    Tokens *pending = &expansion->pending;
    while (pending->count && !pending->items[pending->count - 1].text.length) {
        pending->count--;
        expansion->open.items[--expansion->open.count]->is_expanding = false;
    }
    if (pending->count)
        return &pending->items[pending->count - 1];
    return expansion->next < expansion->input->count ? &expansion->input->items[expansion->next]
                                                     : NULL;
}

static bool take(Expansion *expansion, Token *token) {
    const Token *next = peek(expansion);
    if (!next)
        return false;
    *token = *next;
    if (expansion->pending.count)
        expansion->pending.count--;
    else
        expansion->next++;
    const Macro *macro = expansion->open.count ? find(expansion->macros, token->text) : NULL;
    token->is_final |= macro && macro->is_expanding;
    return true;
}

static bool next_is(Expansion *expansion, const char *text) {
    const Token *next = peek(expansion);
    return next && span_is(next->text, text);
}

typedef struct Argument {
    Tokens written, expanded;
    bool is_expanded;
} Argument;

static bool read_arguments(Expansion *expansion, Token name, size_t wanted, Argument *arguments) {
    Arena *arena = expansion->macros->arena;
    Token token;
    take(expansion, &token);
    size_t given = wanted || !next_is(expansion, ")");
    for (size_t depth = 1; take(expansion, &token);) {
        if (!spend(expansion, name, 1))
            return false;
        depth += span_is(token.text, "(");
        depth -= span_is(token.text, ")");
        if (!depth)
            return given == wanted ||
                   fail(expansion, name,
                        arena_format(arena, "the macro %.*s takes %zu argument%s, not %zu",
                                     SPAN_ARGS(name.text), wanted, plural(wanted), given));
        if (depth == 1 && span_is(token.text, ","))
            given++;
        else if (given <= wanted)
            tokens_push(&arguments[given - 1].written, token);
    }
    return fail(
        expansion, name,
        arena_format(arena, "this call of the macro %.*s is never closed", SPAN_ARGS(name.text)));
}

static bool expand_all(Expansion *expansion, Tokens *out);

static bool expand_argument(const Expansion *outer, Token name, Argument *argument) {
    if (argument->is_expanded)
        return true;
    argument->is_expanded = true;
    if (outer->depth >= DEEPEST_ARGUMENT)
        return fail(outer, name,
                    arena_format(outer->macros->arena,
                                 "calls of macros are nested past the limit of %d",
                                 DEEPEST_ARGUMENT));
    Expansion inner = {.macros = outer->macros,
                       .input = &argument->written,
                       .is_condition = outer->is_condition,
                       .depth = outer->depth + 1,
                       .fault = outer->fault};
    return expand_all(&inner, &argument->expanded);
}

// With `is_pasted`, the first token is joined to the last one of `out`, as ## asks.
static bool append(const Expansion *expansion, Token name, const Tokens *part, bool is_pasted,
                   Tokens *out) {
    for (size_t i = 0; i < part->count; i++) {
        Token token = part->items[i];
        Span left = is_pasted && !i ? out->items[out->count - 1].text : span_of("");
        if (!spend(expansion, name, left.length + token.text.length))
            return false;
        if (left.length) {
            Span right = token.text;
            token = out->items[--out->count];
            token.is_final = false;
            token.text = span_of(arena_format(expansion->macros->arena, "%.*s%.*s", SPAN_ARGS(left),
                                              SPAN_ARGS(right)));
        }
        tokens_push(out, token);
    }
    return true;
}

static bool is_paste(const Macro *macro, size_t at) {
    return at < macro->body_count && span_is(macro->body[at].text, "##");
}

static bool substitute(const Expansion *expansion, Token name, const Macro *macro,
                       Argument *arguments, Tokens *out) {
    size_t operand_start = 0;
    for (size_t at = 0; at < macro->body_count; at++) {
        Token token = {macro->body[at].text, name.line, name.at, macro->body[at].is_spaced, false};
        if (!spend(expansion, name, 0))
            return false;
        if (is_paste(macro, at))
            continue;
        const size_t *position = name_map_find(&macro->parameters, token.text);
        bool follows_paste = at && is_paste(macro, at - 1);
        bool is_operand = follows_paste || is_paste(macro, at + 1);
        if (position && !is_operand && !expand_argument(expansion, name, &arguments[*position]))
            return false;
        Tokens part = !position    ? (Tokens){&token, 1, 1}
                      : is_operand ? arguments[*position].written
                                   : arguments[*position].expanded;
        size_t start = out->count;
        operand_start = follows_paste ? operand_start : start;
        if (!append(expansion, name, &part, start > operand_start, out))
            return false;
        if (start < out->count)
            out->items[start].is_spaced = !at ? name.is_spaced : token.is_spaced || follows_paste;
    }
    return true;
}

// The result is read again, with the macro itself out of use.
static bool replace(Expansion *expansion, Token name, Macro *macro) {
    size_t count = macro->parameter_count;
    Argument *arguments = memory_zeroed(count + 1, sizeof *arguments);
    Tokens result = {0};
    bool ok = spend(expansion, name, count) &&
              (!macro->has_parameters || read_arguments(expansion, name, count, arguments)) &&
              substitute(expansion, name, macro, arguments, &result);
    if (ok) {
        macro->is_expanding = true;
        size_t *room = &expansion->open.capacity;
        if (expansion->open.count == *room)
            expansion->open.items =
                memory_resize(expansion->open.items, (*room = *room * 2 + 8) * sizeof macro);
        expansion->open.items[expansion->open.count++] = macro;
        tokens_push(&expansion->pending, (Token){0});
        for (size_t i = result.count; i-- > 0;)
            tokens_push(&expansion->pending, result.items[i]);
    }
    for (size_t i = 0; i < count; i++) {
        tokens_finish(&arguments[i].written);
        tokens_finish(&arguments[i].expanded);
    }
    free(arguments);
    tokens_finish(&result);
    return ok;
}

static Span truth_text(Truth truth) {
    return span_of(truth == TRUTH_UNKNOWN ? "?" : truth == TRUTH_YES ? "1" : "0");
}

static Span answer_defined(Expansion *expansion) {
    Token name = {.text = span_of("")};
    Token bracket;
    bool has_brackets = next_is(expansion, "(") && take(expansion, &bracket);
    take(expansion, &name);
    if (has_brackets)
        take(expansion, &bracket);
    return truth_text(macros_are_defining(expansion->macros, name.text));
}

static bool expand_all(Expansion *expansion, Tokens *out) {
    bool ok = true;
    for (Token token; ok && take(expansion, &token);) {
        Macro *macro = span_is_word(token.text) ? find(expansion->macros, token.text) : NULL;
        bool is_usable = macro && macro->has_known_body && !token.is_final;
        token.is_final |= is_usable && macro->is_expanding;
        if (is_usable && !macro->is_split)
            split_macro(expansion->macros->arena, macro);
        if (expansion->is_condition && span_is(token.text, "defined"))
            token.text = answer_defined(expansion);
        if (is_usable && !token.is_final && (!macro->has_parameters || next_is(expansion, "(")))
            ok = replace(expansion, token, macro);
        else
            tokens_push(out, token);
    }
    for (size_t i = 0; i < expansion->open.count; i++)
        expansion->open.items[i]->is_expanding = false;
    free(expansion->open.items);
    tokens_finish(&expansion->pending);
    return ok;
}

bool macros_expand(Macros *macros, const Tokens *tokens, Tokens *out, MacroFault *fault) {
    return expand_all(&(Expansion){.macros = macros, .input = tokens, .fault = fault}, out);
}

// A word that is left is 0, unless it is the driver's or its definition is in doubt.
static Span value_of_word(const Macros *macros, Span word) {
    const Macro *macro = find(macros, word);
    if (!macro)
        return truth_text(macros_are_defining(macros, word));
    return span_of(macro->has_known_body || macro->defined == TRUTH_NO ? "0" : "?");
}

static Truth evaluate_expression(Macros *macros, Span text) {
    Tokens written = {0};
    Tokens expanded = {0};
    MacroFault ignored;
    tokens_split(&written, macros->arena, text, text, 0);
    bool ok = expand_all(
        &(Expansion){.macros = macros, .input = &written, .is_condition = true, .fault = &ignored},
        &expanded);
    for (size_t i = 0; i < expanded.count; i++) {
        if (span_is_word(expanded.items[i].text))
            expanded.items[i].text = value_of_word(macros, expanded.items[i].text);
    }
    int64_t value = 0;
    ok = ok && condition_calculate(expanded.items, expanded.count, &value);
    tokens_finish(&written);
    tokens_finish(&expanded);
    return !ok ? TRUTH_UNKNOWN : value ? TRUTH_YES : TRUTH_NO;
}

Truth macros_evaluate(Macros *macros, Span directive, Span rest) {
    if (span_is(directive, "if") || span_is(directive, "elif"))
        return evaluate_expression(macros, rest);
    if (span_is(directive, "else"))
        return TRUTH_YES;
    Truth defined = macros_are_defining(macros, span_take_token(&rest));
    return span_is(directive, "ifdef") ? defined : truth_not(defined);
}
