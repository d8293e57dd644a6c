#include "base/memory.h"

#include <stdlib.h>

static void (*exhaustion_handler)(void);

void memory_set_exhaustion_handler(void (*handler)(void)) {
    exhaustion_handler = handler;
}

void memory_exhausted(void) {
    if (exhaustion_handler)
        exhaustion_handler();
    abort();
}

void *memory_require(void *allocated) {
    if (!allocated)
        memory_exhausted();
    return allocated;
}

void *memory_zeroed(size_t count, size_t size) {
    return memory_require(calloc(count ? count : 1, size ? size : 1));
}

void *memory_resize(void *memory, size_t size) {
    return memory_require(realloc(memory, size ? size : 1));
}
