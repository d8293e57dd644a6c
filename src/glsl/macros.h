// Follows #define and works out #if, to tell which lines the driver will compile.
// The driver still does the real preprocessing. What only it can know, such as whether it has an
// extension, comes out as TRUTH_UNKNOWN, and callers then allow for both answers.
#pragma once

#include "glsl/name_map.h"

typedef enum Truth { TRUTH_NO, TRUTH_UNKNOWN, TRUTH_YES } Truth;

Truth truth_not(Truth a);
Truth truth_and(Truth a, Truth b);
Truth truth_or(Truth a, Truth b);

// Zeroed but for the arena, it is empty.
typedef struct Macros {
    Arena *arena;
    NameMap by_name;
} Macros;

// `definition` is what follows "#define". `certain` is false on a line that may not be compiled.
void macros_define(Macros *macros, Span definition, bool certain);
void macros_undefine(Macros *macros, Span name, bool certain);

Truth macros_are_defining(const Macros *macros, Span name);
Truth macros_evaluate(const Macros *macros, Span condition);

// What a word stands for, if it is a macro for one other token; else the word itself.
Span macros_alias(const Macros *macros, Span word);
