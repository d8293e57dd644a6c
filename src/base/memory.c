#include "base/memory.h"

#include <stdlib.h>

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
