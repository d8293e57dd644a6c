#include "base/source.h"

#include <string.h>

enum { EXCERPT_REACH = 100 };

Source *source_create(Arena *arena, SourceKind kind, const char *name, const char *text) {
    Source *source = ARENA_NEW(arena, Source, 1);
    *source = (Source){.kind = kind,
                       .path = name,
                       .identity = name,
                       .folder = "",
                       .bytes = text,
                       .size = strlen(text)};
    return source;
}

size_t source_text_start(const Source *source) {
    return string_starts_with(source->bytes, "\xEF\xBB\xBF") ? 3 : 0;
}

bool source_check_text(const Source *source, Diag *diag) {
    size_t first_nul = strlen(source->bytes);
    if (string_starts_with(source->bytes, "\xFF\xFE") ||
        string_starts_with(source->bytes, "\xFE\xFF") || (first_nul < 2 && source->size > 2))
        return diag_error(diag, source_place(source, 0), "the file is UTF-16; save it as UTF-8");
    if (first_nul < source->size)
        return diag_error(diag, source_place(source, first_nul),
                          "a NUL byte; this is not a UTF-8 text file");
    return true;
}

size_t line_ending_length(const char *text) {
    if (text[0] == '\r')
        return text[1] == '\n' ? 2 : 1;
    return text[0] == '\n';
}

static bool starts_character(char byte) {
    return ((unsigned char)byte & 0xC0) != 0x80;
}

Place source_place(const Source *source, size_t offset) {
    if (source->kind == SOURCE_OPTION)
        return IN_FILE(source->path);
    Place place = {.path = source->path, .line = 1, .column = 1};
    for (size_t at = source_text_start(source); at < offset && at < source->size; at++) {
        if (line_ending_length(source->bytes + at) == 1) {
            place.line++;
            place.column = 1;
        } else {
            place.column += starts_character(source->bytes[at]);
        }
    }
    return source->origins ? source->origins[place.line - 1] : place;
}

const char *source_excerpt(Arena *arena, const Source *source, size_t offset) {
    const char *first = source->bytes + source_text_start(source);
    const char *spot = source->bytes + offset;
    const char *start = spot;
    while (start > first && !line_ending_length(start - 1) &&
           (spot - start < EXCERPT_REACH || !starts_character(*start)))
        start--;
    const char *end = spot;
    while (*end && !line_ending_length(end) &&
           (end - spot < EXCERPT_REACH || !starts_character(*end)))
        end++;

    Text excerpt = {0};
    text_format(&excerpt, "%5.0d | %.*s\n      | ", source_place(source, offset).line,
                (int)(end - start), start);
    for (const char *at = start; at < spot; at++) {
        if (starts_character(*at))
            text_add(&excerpt, *at == '\t' ? "\t" : " ");
    }
    text_add(&excerpt, "^");
    return text_move(&excerpt, arena);
}
