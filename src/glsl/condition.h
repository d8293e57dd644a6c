// The integer arithmetic of #if, in which some values may be unknown.
#pragma once

#include "glsl/tokens.h"

typedef enum Truth { TRUTH_NO, TRUTH_UNKNOWN, TRUTH_YES } Truth;

Truth truth_not(Truth a);
Truth truth_and(Truth a, Truth b);
Truth truth_or(Truth a, Truth b);

// The tokens are numbers, operators, and "?" for an unknown value. False if they are anything else,
// or the result rests on an unknown value.
bool condition_calculate(const Token *tokens, size_t count, int64_t *value);
