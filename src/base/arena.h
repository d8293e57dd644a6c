// Memory with one lifetime, freed in one call. A zeroed Arena is ready to use.
#pragma once

#include "base/memory.h"

#include <stdarg.h>
#include <stddef.h>

typedef struct Arena {
    struct ArenaBlock *newest;
} Arena;

// Zeroed memory.
void *arena_alloc(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
#define ARENA_NEW(arena, type, count) ((type *)arena_alloc(arena, count, sizeof(type)))

// A copy of `length` bytes with a NUL after them.
char *arena_copy(Arena *arena, const void *bytes, size_t length);
char *arena_string(Arena *arena, const char *string);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vformat(Arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

// Takes over memory from malloc.
void *arena_adopt(Arena *arena, void *memory);

void arena_finish(Arena *arena);

// A growing array in an arena. Growth moves the items, so do not keep pointers across a push.
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

// Appends a zeroed item and gives its address.
#define LIST_PUSH(arena, list)                                                                     \
    ((list)->items = arena_grow(arena, (list)->items, (list)->count, &(list)->capacity,            \
                                sizeof(__typeof__(*(list)->items))),                               \
     &(list)->items[(list)->count++])

void *arena_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t size)
    __attribute__((returns_nonnull));

typedef LIST(const char *) StringList;
