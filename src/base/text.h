// A growing run of text or bytes, and small questions about strings.
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stddef.h>

// A zeroed Text is empty. Once anything is appended, `data` ends in a NUL.
typedef struct Text {
    char *data;
    size_t length, capacity;
} Text;

// Makes room for `extra` more bytes and gives their address, without changing the length.
char *text_reserve(Text *text, size_t extra);
void text_append(Text *text, const void *bytes, size_t length);
void text_add(Text *text, const char *string);
void text_add_base64(Text *text, const void *bytes, size_t size);

// False if `digits` holds anything but base64 and white space.
bool text_add_from_base64(Text *text, const char *digits);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);

// Hands the contents to the arena and leaves the Text empty.
char *text_move(Text *text, Arena *arena);
void text_finish(Text *text);

bool string_equals(const char *a, const char *b);
bool string_starts_with(const char *string, const char *prefix);
bool string_is_digits(const char *string);

// A whole string as a finite decimal number.
bool string_to_number(const char *string, double *number);

// "" for one, else "s".
const char *plural(size_t count);

// Whether `word` is one of the `words`, which are parted by spaces and may be NULL.
bool string_has_word(const char *words, const char *word);
