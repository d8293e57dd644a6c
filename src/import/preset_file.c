#include "import/preset_file.h"

#include "base/limits.h"
#include "glsl/lexer.h"

#include <ctype.h>
#include <string.h>

#define BLANKS " \t"
#define LINE_ENDS "\r\n"

Value preset_path(Arena *arena, const Value *entry) {
    char *path = arena_string(arena, entry->string);
    for (char *slash = path; (slash = strchr(slash, '\\'));)
        *slash = '/';
    Value value = value_string(path, entry);
    value.key = entry->key;
    return value;
}

StringList preset_names(Arena *arena, const Value *entry) {
    StringList names = {0};
    for (const char *at = entry ? entry->string : ""; *(at += strspn(at, ";" BLANKS));) {
        size_t length = strcspn(at, ";" BLANKS);
        *LIST_PUSH(arena, &names) = arena_copy(arena, at, length);
        at += length;
    }
    return names;
}

// In quotes, or up to a blank or a comment.
static Value read_value(Arena *arena, const Source *file, const char *at) {
    at += strspn(at, BLANKS);
    const Value origin = {.source = file, .offset = (uint32_t)(at - file->bytes)};
    bool is_quoted = *at == '"';
    size_t length = strcspn(at + is_quoted, is_quoted ? "\"" LINE_ENDS : "#" BLANKS LINE_ENDS);
    return value_string(arena_copy(arena, at + is_quoted, length), &origin);
}

static bool is_ascii(const char *text) {
    while (*text && isascii((unsigned char)*text))
        text++;
    return !*text;
}

typedef LIST(Value) References;

static bool read_line(Reader *reader, const Source *file, const char *at, Value *entries,
                      References *references) {
    Arena *arena = reader->arena;
    Field line = field_root(&(Value){.source = file, .offset = (uint32_t)(at - file->bytes)});
    if (string_starts_with(at, "#reference") || string_starts_with(at, "#include \"")) {
        Value name = read_value(arena, file, at + strcspn(at, "\"" BLANKS LINE_ENDS));
        name.key = "#reference";
        *LIST_PUSH(arena, references) = preset_path(arena, &name);
    }
    if (*at == '#' || string_starts_with(at, "//"))
        return true;
    size_t length = strcspn(at, "=" BLANKS LINE_ENDS);
    const char *equals = at + length + strspn(at + length, BLANKS);
    const char *key = arena_copy(arena, at, length);
    if (*equals != '=')
        field_warning(reader->diag, line, "ignored, as it is not KEY = VALUE");
    else if (!is_ascii(key))
        field_warning(
            reader->diag, line,
            "ignored, as its key is not ASCII; it may hold a no-break space or a byte order mark");
    else if (entries->count == LIMIT_PRESET_KEYS)
        return field_error(reader->diag, line, "a preset has at most %d keys", LIMIT_PRESET_KEYS);
    else if (!value_named(entries, key))
        value_append(arena, entries, key, read_value(arena, file, equals + 1));
    return true;
}

bool preset_file_read(Reader *reader, const Source *file, Value *entries) {
    References references = {0};
    *entries = value_empty(VALUE_OBJECT, &(Value){.source = file});
    for (size_t next = 0, bytes = 0;; next++) {
        if ((bytes += file->size) > LIMIT_PRESET_BYTES)
            return diag_error(
                reader->diag, IN_FILE(file->path),
                "a preset, with those that it refers to, is larger than the limit of %d MiB",
                (int)(LIMIT_PRESET_BYTES / MIB));
        if (!source_check_text(file, reader->diag))
            return false;
        for (const char *at = file->bytes + source_text_start(file);
             *(at += strspn(at, BLANKS LINE_ENDS));) {
            if (!read_line(reader, file, at, entries, &references))
                return false;
            at += strcspn(at, LINE_ENDS);
        }
        if (next == references.count)
            return true;
        const Value *name = &references.items[next];
        Field field = {.value = name, .anchor = name, .path = name->key};
        if (next == LIMIT_PRESET_REFERENCES)
            return field_error(reader->diag, field,
                               "presets refer to each other in a cycle, or more than %d times",
                               LIMIT_PRESET_REFERENCES);
        if (!(file = field_read_file(reader, field, LIMIT_PRESET_BYTES)))
            return false;
    }
}
