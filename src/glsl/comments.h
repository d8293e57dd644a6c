// What some hosts read from the comment after a uniform's declaration.
#pragma once

#include "glsl/code.h"

enum { DEFAULT_MOST_NUMBERS = 16 };

typedef struct UniformDefault {
    size_t count; // 1 stands for every component
    double numbers[DEFAULT_MOST_NUMBERS];
} UniformDefault;

// Reads `uniform vec2 size; // = vec2(4.0, 3.0)`.
bool comment_default(const Code *code, Span uniform, UniformDefault *out);

// Reads `// 0.25` as one number or `// 64x32` as two, and gives how many there were.
int comment_size(const Code *code, Span uniform, double numbers[2]);
