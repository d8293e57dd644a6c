#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *text_reserve(Text *text, size_t extra) {
    size_t needed = text->length + extra + 1;
    if (needed > text->capacity) {
        text->capacity = needed > text->capacity * 2 ? needed : text->capacity * 2;
        text->data = memory_resize(text->data, text->capacity);
    }
    return text->data + text->length;
}

void text_append(Text *text, const void *bytes, size_t length) {
    char *end = text_reserve(text, length);
    if (length)
        memcpy(end, bytes, length);
    end[length] = '\0';
    text->length += length;
}

void text_add(Text *text, const char *string) {
    text_append(text, string, strlen(string));
}

static const char base64_digits[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";

void text_add_base64(Text *text, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += 3) {
        size_t group = 0;
        char quad[4];
        for (size_t i = at; i < at + 3; i++)
            group = group << 8 | (i < size ? ((const unsigned char *)bytes)[i] : 0);
        for (size_t i = 0; i < 4; i++)
            quad[i] = base64_digits[at + i <= size ? group >> (18 - 6 * i) & 63 : 64];
        text_append(text, quad, sizeof quad);
    }
}

bool text_add_from_base64(Text *text, const char *digits) {
    unsigned group = 0;
    int bits = 0;
    for (; *digits && *digits != '='; digits++) {
        const char *found = strchr(base64_digits, *digits);
        if (!found && !strchr(" \t\r\n", *digits))
            return false;
        group = found ? (group << 6 | (unsigned)(found - base64_digits)) & 0xFFFF : group;
        bits += found ? 6 : 0;
        if (bits >= 8) {
            bits -= 8;
            text_append(text, &(unsigned char){(unsigned char)(group >> bits)}, 1);
        }
    }
    return true;
}

void text_format(Text *text, const char *format, ...) {
    Arena scratch = {0};
    va_list arguments;
    va_start(arguments, format);
    text_add(text, arena_vformat(&scratch, format, arguments));
    va_end(arguments);
    arena_finish(&scratch);
}

char *text_move(Text *text, Arena *arena) {
    text_append(text, "", 0);
    char *contents = arena_adopt(arena, text->data);
    *text = (Text){0};
    return contents;
}

void text_finish(Text *text) {
    free(text->data);
    *text = (Text){0};
}

bool string_equals(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

bool string_starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool string_is_digits(const char *string) {
    return *string && !string[strspn(string, "0123456789")];
}

bool string_to_number(const char *string, double *number) {
    // strtod alone would also take hexadecimal, "inf" and "nan".
    if (string[strspn(string, "0123456789+-.eE")])
        return false;
    char *end = NULL;
    *number = strtod(string, &end);
    return end != string && !*end && isfinite(*number);
}

const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

bool string_has_word(const char *words, const char *word) {
    for (size_t length; words && *(words += strspn(words, " ")); words += length) {
        length = strcspn(words, " ");
        if (length == strlen(word) && memcmp(words, word, length) == 0)
            return true;
    }
    return false;
}
