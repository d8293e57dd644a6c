// A hash table from the keys of a large object, in any letter case, to the places of its members.
#pragma once

#include "base/arena.h"

#include <stdint.h>

typedef struct KeyIndex KeyIndex;

#define NO_PLACE UINT32_MAX

KeyIndex *key_index_create(Arena *arena, size_t capacity);

// Places are added in order, from 0 up to the capacity.
void key_index_add(KeyIndex *index, const char *key, uint32_t place);

// These go through the places that may have the key, in order, and then give NO_PLACE.
uint32_t key_index_first(const KeyIndex *index, const char *key, size_t length);
uint32_t key_index_next(const KeyIndex *index, uint32_t place);
