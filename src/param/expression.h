// Arithmetic in a string, such as "max(floor($WIDTH / 4), 1)".
#pragma once

#include "param/field.h"

// Gives what `$name` stands for and returns NULL, or returns what is wrong with the name.
typedef const char *ExpressionLookup(void *context, const char *name, double *number);

// The field may also be a plain number. The result is finite.
bool expression_evaluate(Reader *reader, Field field, ExpressionLookup *lookup, void *context,
                         double *result);
