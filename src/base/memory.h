// Heap allocation that never returns NULL.
#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

// Calls the handler, which should end the process with a message, or else aborts.
_Noreturn void memory_exhausted(void);
void memory_set_exhaustion_handler(void (*handler)(void));

void *memory_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));

// As realloc: new bytes are not zeroed.
void *memory_resize(void *memory, size_t size) __attribute__((returns_nonnull));

// Passes on the result of a library call whose only failure is running out of memory.
void *memory_require(void *allocated) __attribute__((returns_nonnull));
