#include "param/expression.h"

#include "base/limits.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct Parser {
    Arena *arena;
    const char *at;
    ExpressionLookup *lookup;
    void *context;
    int depth;
    const char *fault; // the first; nothing is read after it
} Parser;

static const struct {
    const char *name;
    double (*of_one)(double);
    double (*of_two)(double, double);
} functions[] = {
    {"floor", floor, NULL}, {"ceil", ceil, NULL}, {"round", round, NULL},
    {"abs", fabs, NULL},    {"sqrt", sqrt, NULL}, {"log2", log2, NULL},
    {"min", NULL, fmin},    {"max", NULL, fmax},  {"pow", NULL, pow},
};

static double fail(Parser *parser, const char *fault) {
    parser->fault = parser->fault ? parser->fault : fault;
    parser->at = "";
    return 0;
}

static double fail_expecting(Parser *parser, const char *what) {
    return fail(parser, *parser->at
                            ? arena_format(parser->arena, "expected %s at \"%s\"", what, parser->at)
                            : arena_format(parser->arena, "expected %s at the end", what));
}

static bool take(Parser *parser, char symbol) {
    parser->at += strspn(parser->at, " \t\r\n");
    bool is_there = *parser->at == symbol;
    parser->at += is_there;
    return is_there;
}

static void expect(Parser *parser, char symbol) {
    if (!take(parser, symbol))
        fail_expecting(parser, arena_format(parser->arena, "\"%c\"", symbol));
}

static const char *take_word(Parser *parser) {
    const char *start = parser->at;
    while (isalnum((unsigned char)*parser->at) || *parser->at == '_')
        parser->at++;
    return arena_copy(parser->arena, start, (size_t)(parser->at - start));
}

static double read_sum(Parser *parser);

static double read_call(Parser *parser) {
    const char *name = take_word(parser);
    size_t i = 0;
    while (i < COUNT_OF(functions) && !string_equals(functions[i].name, name))
        i++;
    if (i == COUNT_OF(functions)) {
        Text known = {0};
        for (i = 0; i < COUNT_OF(functions); i++)
            text_format(&known, "%s%s", i ? ", " : "", functions[i].name);
        return fail(parser,
                    arena_format(parser->arena, "\"%s\" is not one of %s; a variable starts with $",
                                 name, text_move(&known, parser->arena)));
    }
    expect(parser, '(');
    double number = read_sum(parser);
    if (functions[i].of_two) {
        expect(parser, ',');
        number = functions[i].of_two(number, read_sum(parser));
    } else {
        number = functions[i].of_one(number);
    }
    expect(parser, ')');
    return number;
}

static double read_operand(Parser *parser) {
    double number = 0;
    if (take(parser, '(')) {
        number = read_sum(parser);
        expect(parser, ')');
        return number;
    }
    if (take(parser, '$')) {
        const char *fault = parser->lookup(parser->context, take_word(parser), &number);
        return fault ? fail(parser, fault) : number;
    }
    if (isalpha((unsigned char)*parser->at))
        return read_call(parser);
    char *end = NULL;
    number = strtod(parser->at, &end);
    if (end == parser->at)
        return fail_expecting(parser, "a number");
    parser->at = end;
    return number;
}

static double read_factor(Parser *parser) {
    if (parser->depth >= LIMIT_EXPRESSION_NESTING)
        return fail(parser, arena_format(parser->arena, "it is nested past the limit of %d",
                                         LIMIT_EXPRESSION_NESTING));
    parser->depth++;
    double number = take(parser, '-') ? -read_factor(parser) : read_operand(parser);
    parser->depth--;
    return number;
}

static double read_product(Parser *parser) {
    double number = read_factor(parser);
    for (;;) {
        if (take(parser, '*'))
            number *= read_factor(parser);
        else if (take(parser, '/'))
            number /= read_factor(parser);
        else
            return number;
    }
}

static double read_sum(Parser *parser) {
    double number = read_product(parser);
    for (;;) {
        if (take(parser, '+'))
            number += read_product(parser);
        else if (take(parser, '-'))
            number -= read_product(parser);
        else
            return number;
    }
}

bool expression_evaluate(Reader *reader, Field field, ExpressionLookup *lookup, void *context,
                         double *result) {
    if (value_to_number(field.value, result))
        return true;
    if (field.value->kind != VALUE_STRING)
        return field_expected(reader->diag, field, "a number, or an expression in a string");
    if (strlen(field.value->string) > LIMIT_EXPRESSION_BYTES)
        return field_error(reader->diag, field,
                           "the expression is longer than the limit of %d bytes",
                           LIMIT_EXPRESSION_BYTES);
    Parser parser = {reader->arena, field.value->string, lookup, context, 0, NULL};
    *result = read_sum(&parser);
    if (*parser.at)
        fail_expecting(&parser, "+, -, * or /");
    if (!isfinite(*result))
        fail(&parser, "the result is not a finite number");
    return !parser.fault ||
           field_error(reader->diag, field, "in \"%s\": %s", field.value->string, parser.fault);
}
