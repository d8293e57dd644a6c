// A hash table from names to pointers, in an arena. A zeroed NameMap is empty.
#pragma once

#include "glsl/lexer.h"

typedef struct NameMap {
    struct NameSlot *slots;
    size_t count, capacity;
} NameMap;

// NULL if the name has no value.
void *name_map_find(const NameMap *map, Span name);

// The map borrows the name's text. `value` is not NULL.
void name_map_set(Arena *arena, NameMap *map, Span name, void *value);
