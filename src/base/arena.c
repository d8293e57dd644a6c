#include "base/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Each allocation is its own heap block, so that AddressSanitizer sees overruns.
typedef struct ArenaBlock {
    struct ArenaBlock *older;
    void *memory;
} ArenaBlock;

void *arena_adopt(Arena *arena, void *memory) {
    ArenaBlock *block = memory_zeroed(1, sizeof *block);
    *block = (ArenaBlock){.older = arena->newest, .memory = memory};
    arena->newest = block;
    return memory;
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
    return arena_adopt(arena, memory_zeroed(count, size));
}

char *arena_copy(Arena *arena, const void *bytes, size_t length) {
    char *copy = arena_alloc(arena, length + 1, 1);
    if (length)
        memcpy(copy, bytes, length);
    return copy;
}

char *arena_string(Arena *arena, const char *string) {
    return arena_copy(arena, string, strlen(string));
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments) {
    char *text = NULL;
    if (vasprintf(&text, format, arguments) < 0)
        memory_exhausted();
    return arena_adopt(arena, text);
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

void *arena_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t size) {
    if (count >= *capacity) {
        *capacity = count ? count * 2 : 8;
        void *larger = arena_alloc(arena, *capacity, size);
        if (count)
            memcpy(larger, items, count * size);
        return larger;
    }
    memset((char *)items + count * size, 0, size);
    return items;
}

void arena_finish(Arena *arena) {
    while (arena->newest) {
        ArenaBlock *block = arena->newest;
        arena->newest = block->older;
        free(block->memory);
        free(block);
    }
}
