// Reads one value of a numeric parameter: a switch, number, vector, range or colour.
#pragma once

#include "param/param.h"

enum { PARAM_MOST_NUMBERS = 4 };

size_t numbers_width(const Param *param);
bool numbers_are_bounded(const Param *param);

// Writes numbers_width(param) numbers.
bool numbers_read(Reader *reader, Field field, const Param *param, double *out);
