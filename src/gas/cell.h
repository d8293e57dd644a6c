// Four floats that are worked on at once: a vector, or what one cell of a grid holds.
//
// A simulation magnifies the last bit. So all of gas/ keeps to + - * / and square roots, which
// IEEE 754 fixes, and no sum's order depends on the threads or on the width of the registers.
#pragma once

#include "base/hot_loop.h"
#include "image/rgba.h"

#include <math.h>

typedef Rgba Cell;
typedef int Index __attribute__((vector_size(16)));

// Each gives `b` if `a` is NaN.
INLINED float lesser(float a, float b) {
    return a < b ? a : b;
}

INLINED float greater(float a, float b) {
    return a > b ? a : b;
}

INLINED float saturate(float x) {
    return lesser(greater(x, 0), 1);
}

// e to the power of -x, within 0.0005, for x from 0 up.
INLINED float decay(float x) {
    float root = 1 / (1 + x * (1.0F / 4 + x * (1.0F / 32 + x * (1.0F / 384))));
    root = greater(root, 1e-4F); // or it would end in denormal numbers, which are slow
    return (root * root) * (root * root);
}

INLINED Cell cell_all(float value) {
    return rgba_all(value);
}

// SSE's instructions give just what the plain forms do, but GCC does not find them itself.
INLINED Cell cell_min(Cell a, Cell b) {
#if defined(__SSE__) && !defined(ONE_TARGET)
    return __builtin_ia32_minps(a, b);
#else
    return rgba_choose(a < b, a, b);
#endif
}

INLINED Cell cell_max(Cell a, Cell b) {
#if defined(__SSE__) && !defined(ONE_TARGET)
    return __builtin_ia32_maxps(a, b);
#else
    return rgba_choose(a > b, a, b);
#endif
}

INLINED Cell cell_clamp(Cell cell, Cell least, Cell most) {
    return cell_min(cell_max(cell, least), most);
}

INLINED Cell cell_mix(Cell from, Cell to, float share) {
    return from + (to - from) * share;
}

INLINED float cell_dot(Cell a, Cell b) {
    Cell product = a * b;
    return product[0] + product[1] + product[2];
}

INLINED float cell_length(Cell a) {
    return sqrtf(cell_dot(a, a));
}

INLINED Cell cell_cross(Cell a, Cell b) {
    return (Cell){a[1], a[2], a[0], a[3]} * (Cell){b[2], b[0], b[1], b[3]} -
           (Cell){a[2], a[0], a[1], a[3]} * (Cell){b[1], b[2], b[0], b[3]};
}

INLINED Cell cell_at(int x, int y, int z) {
    return (Cell){(float)x, (float)y, (float)z, 0};
}

INLINED Cell cell_of_index(Index index) {
    return __builtin_convertvector(index, Cell);
}

// Rounds towards zero.
INLINED Index cell_to_index(Cell cell) {
    return __builtin_convertvector(cell, Index);
}
