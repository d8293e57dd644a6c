#include "glsl/macros.h"

#include <stdlib.h>
#include <string.h>

// A condition that takes more steps than this to expand, or uses a longer macro, is left to the
// driver.
enum { MOST_STEPS = 512, LONGEST_BODY = 4096 };

Truth truth_not(Truth a) {
    return TRUTH_YES - a;
}

Truth truth_and(Truth a, Truth b) {
    return a < b ? a : b;
}

Truth truth_or(Truth a, Truth b) {
    return a > b ? a : b;
}

typedef struct Macro {
    Span body;
    Span alias; // the body, if it is known and is one token
    Truth defined;
    bool has_known_body; // false for a macro with parameters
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

Truth macros_are_defining(const Macros *macros, Span name) {
    const Macro *macro = find(macros, name);
    if (macro)
        return macro->defined;
    bool is_drivers =
        name.length > 3 && (memcmp(name.text, "GL_", 3) == 0 || memcmp(name.text, "__", 2) == 0);
    return is_drivers ? TRUTH_UNKNOWN : TRUTH_NO;
}

void macros_define(Macros *macros, Span definition, bool certain) {
    Span name = span_take_token(&definition);
    bool has_parameters = definition.length && definition.text[0] == '(';
    Truth defined =
        certain ? TRUTH_YES : truth_or(macros_are_defining(macros, name), TRUTH_UNKNOWN);
    Macro macro = {
        .body = definition, .defined = defined, .has_known_body = certain && !has_parameters};
    Span first = span_take_token(&definition);
    if (macro.has_known_body && !span_take_token(&definition).length)
        macro.alias = first;
    store(macros, name, macro);
}

void macros_undefine(Macros *macros, Span name, bool certain) {
    Truth defined =
        certain ? TRUTH_NO : truth_and(macros_are_defining(macros, name), TRUTH_UNKNOWN);
    store(macros, name, (Macro){.defined = defined});
}

Span macros_alias(const Macros *macros, Span word) {
    const Macro *macro = find(macros, word);
    return macro && macro->alias.length ? macro->alias : word;
}

// A condition with its macros expanded. "?" stands for a value that only the driver knows.
typedef struct Condition {
    Span *tokens; // room for MOST_STEPS
    size_t count, next, steps;
    bool gave_up;
} Condition;

static Span truth_token(Truth truth) {
    return span_of(truth == TRUTH_UNKNOWN ? "?" : truth == TRUTH_YES ? "1" : "0");
}

static Span take_defined_name(Span *rest) {
    Span name = span_take_token(rest);
    if (span_is(name, "(")) {
        name = span_take_token(rest);
        span_take_token(rest);
    }
    return name;
}

static void expand(const Macros *macros, Span rest, Condition *condition) {
    for (Span token; !condition->gave_up && (token = span_take_token(&rest)).length;) {
        const Macro *macro = span_is_word(token) ? find(macros, token) : NULL;
        if (++condition->steps >= MOST_STEPS || (macro && macro->body.length > LONGEST_BODY)) {
            condition->gave_up = true;
        } else if (macro && macro->has_known_body) {
            expand(macros, macro->body, condition);
        } else {
            if (span_is(token, "defined"))
                token = truth_token(macros_are_defining(macros, take_defined_name(&rest)));
            else if (span_is_word(token))
                token = truth_token(truth_and(macros_are_defining(macros, token), TRUTH_UNKNOWN));
            condition->tokens[condition->count++] = token;
        }
    }
}

typedef struct Operand {
    bool known;
    int64_t value;
} Operand;

static Truth truth_of(Operand operand) {
    return !operand.known ? TRUTH_UNKNOWN : operand.value ? TRUTH_YES : TRUTH_NO;
}

static Operand operand_of(Truth truth) {
    return (Operand){truth != TRUTH_UNKNOWN, truth == TRUTH_YES};
}

static Span peek(const Condition *condition) {
    return condition->next < condition->count ? condition->tokens[condition->next] : span_of("");
}

static Operand parse_binary(Condition *condition, int least_binding);

static Operand parse_unary(Condition *condition) {
    Span token = peek(condition);
    condition->next++;
    if (span_is(token, "(")) {
        Operand inner = parse_binary(condition, 1);
        condition->gave_up |= !span_is(peek(condition), ")");
        condition->next++;
        return inner;
    }
    if (token.length == 1 && strchr("!~-+", *token.text)) {
        Operand inner = parse_unary(condition);
        if (*token.text == '!')
            inner.value = !inner.value;
        else if (*token.text != '+')
            inner.value = (int64_t)(~(uint64_t)inner.value + (*token.text == '-'));
        return inner;
    }
    condition->gave_up |= !span_is_number(token) && !span_is(token, "?");
    return (Operand){span_is_number(token), (int64_t)strtoull(token.text, NULL, 0)};
}

static int binding_of(Span symbol) {
    static const char *const levels[][5] = {{"||"},
                                            {"&&"},
                                            {"|"},
                                            {"^"},
                                            {"&"},
                                            {"==", "!="},
                                            {"<", ">", "<=", ">="},
                                            {"<<", ">>"},
                                            {"+", "-"},
                                            {"*", "/", "%"}};
    for (size_t level = 0; level < COUNT_OF(levels); level++) {
        if (span_is_any(symbol, levels[level]))
            return (int)level + 1;
    }
    return 0;
}

static int64_t calculate(Span symbol, int64_t a, int64_t b) {
    bool is_doubled = symbol.length == 2 && symbol.text[1] == symbol.text[0];
    bool or_equal = symbol.length == 2 && a == b;
    switch (symbol.text[0]) {
    case '|':
        return a | b;
    case '^':
        return a ^ b;
    case '&':
        return a & b;
    case '=':
        return a == b;
    case '!':
        return a != b;
    case '<':
        return is_doubled ? (int64_t)((uint64_t)a << (b & 63)) : a < b || or_equal;
    case '>':
        return is_doubled ? a >> (b & 63) : a > b || or_equal;
    case '+':
        return (int64_t)((uint64_t)a + (uint64_t)b);
    case '-':
        return (int64_t)((uint64_t)a - (uint64_t)b);
    case '*':
        return (int64_t)((uint64_t)a * (uint64_t)b);
    default:
        return b <= 0 ? 0 : symbol.text[0] == '/' ? a / b : a % b;
    }
}

static Operand apply(Span symbol, Operand a, Operand b) {
    if (span_is(symbol, "||"))
        return operand_of(truth_or(truth_of(a), truth_of(b)));
    if (span_is(symbol, "&&"))
        return operand_of(truth_and(truth_of(a), truth_of(b)));
    bool is_odd_division = strchr("/%", symbol.text[0]) && b.value <= 0;
    return (Operand){a.known && b.known && !is_odd_division, calculate(symbol, a.value, b.value)};
}

static Operand parse_binary(Condition *condition, int least_binding) {
    Operand left = parse_unary(condition);
    for (int binding; (binding = binding_of(peek(condition))) >= least_binding;) {
        Span symbol = peek(condition);
        condition->next++;
        left = apply(symbol, left, parse_binary(condition, binding + 1));
    }
    return left;
}

Truth macros_evaluate(const Macros *macros, Span text) {
    Span tokens[MOST_STEPS];
    Condition condition = {.tokens = tokens};
    expand(macros, text, &condition);
    Operand result = parse_binary(&condition, 1);
    return condition.gave_up || condition.next != condition.count ? TRUTH_UNKNOWN
                                                                  : truth_of(result);
}
