#include "glsl/name_map.h"

#include <xxhash.h>

typedef struct NameSlot {
    Span name;
    void *value;
} NameSlot;

// The name's slot, or the free one where it belongs.
static NameSlot *slot_of(const NameMap *map, Span name) {
    size_t mask = map->capacity - 1;
    size_t at = (size_t)XXH3_64bits(name.text, name.length) & mask;
    while (map->slots[at].value && !span_equals(map->slots[at].name, name))
        at = (at + 1) & mask;
    return &map->slots[at];
}

void *name_map_find(const NameMap *map, Span name) {
    return map->count ? slot_of(map, name)->value : NULL;
}

static void grow(Arena *arena, NameMap *map) {
    NameMap old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 16;
    map->slots = ARENA_NEW(arena, NameSlot, map->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].value)
            *slot_of(map, old.slots[i].name) = old.slots[i];
    }
}

void name_map_set(Arena *arena, NameMap *map, Span name, void *value) {
    if (4 * map->count >= 3 * map->capacity)
        grow(arena, map);
    NameSlot *slot = slot_of(map, name);
    map->count += !slot->value;
    *slot = (NameSlot){name, value};
}
