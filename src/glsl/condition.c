#include "glsl/condition.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST_NESTING = 256 };

Truth truth_not(Truth a) {
    return TRUTH_YES - a;
}

Truth truth_and(Truth a, Truth b) {
    return a < b ? a : b;
}

Truth truth_or(Truth a, Truth b) {
    return a > b ? a : b;
}

typedef struct Condition {
    const Token *tokens;
    size_t count, next;
    int depth;
    bool gave_up;
} Condition;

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
    return condition->next < condition->count ? condition->tokens[condition->next].text
                                              : span_of("");
}

static Operand parse_binary(Condition *condition, int least_binding);

static Operand parse_unary(Condition *condition) {
    Span token = peek(condition);
    condition->next++;
    if (condition->depth >= DEEPEST_NESTING) {
        condition->gave_up = true;
        return (Operand){0};
    }
    if (span_is(token, "(")) {
        condition->depth++;
        Operand inner = parse_binary(condition, 1);
        condition->depth--;
        condition->gave_up |= !span_is(peek(condition), ")");
        condition->next++;
        return inner;
    }
    if (token.length == 1 && strchr("!~-+", *token.text)) {
        condition->depth++;
        Operand inner = parse_unary(condition);
        condition->depth--;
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

static bool can_divide(int64_t a, int64_t b) {
    return b != 0 && (b != -1 || a != INT64_MIN);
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
        return !can_divide(a, b) ? 0 : symbol.text[0] == '/' ? a / b : a % b;
    }
}

static Operand apply(Span symbol, Operand a, Operand b) {
    if (span_is(symbol, "||"))
        return operand_of(truth_or(truth_of(a), truth_of(b)));
    if (span_is(symbol, "&&"))
        return operand_of(truth_and(truth_of(a), truth_of(b)));
    bool is_odd_division = strchr("/%", symbol.text[0]) && !can_divide(a.value, b.value);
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

bool condition_calculate(const Token *tokens, size_t count, int64_t *value) {
    Condition condition = {.tokens = tokens, .count = count};
    Operand result = parse_binary(&condition, 1);
    *value = result.value;
    return result.known && !condition.gave_up && condition.next == count;
}
