// The "source" and "expect" of a job's "test": GLSL expressions and the values that they must have.
#pragma once

#include "layers/layer.h"

// The time to compile expectations grows with the square of their number.
enum { MOST_COMPONENTS = 16, MOST_EXPECTATIONS = 1000 };

// A scalar, a vector, or a matrix column by column.
typedef struct Expected {
    double numbers[MOST_COMPONENTS];
    size_t count;   // 0 if there is none
    size_t columns; // 0 unless it was written as a list of lists
} Expected;

// A PARAM_CUSTOM reader for an Expected.
bool expected_read(Reader *reader, Field field, void *out);

#define EXPECTED_PARAM                                                                             \
    .read = expected_read, .schema = "{\"type\": [\"number\", \"boolean\", \"string\", "           \
                                     "\"array\"]}"

#define WITHIN_DOC                                                                                 \
    "How far each component may be off. By default 1e-5 of its size, or 1e-6 from 0; and nothing " \
    "for integers."

// What stands for a "within" that is not given.
#define WITHIN_BY_DEFAULT (-1)

typedef struct Expectation {
    const char *expr;
    Expected equals;
    double within;
    Field field;
} Expectation;

typedef PARAM_ITEMS(Expectation) Expectations;

extern const ParamTable expectation_table;

// The one layer that evaluates them all, in a picture of MOST_COMPONENTS + 1 by their count. NULL
// after reporting why not.
Layer *expectations_create_layer(Reader *reader, Field source, const Expectations *expectations);
