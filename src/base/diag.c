#include "base/diag.h"

enum { MOST_ENTRIES = 100 };

static bool entry_repeats(const DiagEntry *a, const DiagEntry *b) {
    return a->place.line == b->place.line && a->place.column == b->place.column &&
           (a->place.path == b->place.path || string_equals(a->place.path, b->place.path)) &&
           string_equals(a->message, b->message);
}

static const char *keep(Diag *diag, const char *string) {
    return string ? arena_string(&diag->arena, string) : NULL;
}

bool diag_is_full(const Diag *diag) {
    return diag->entries.count >= MOST_ENTRIES && diag->errors > 0;
}

void diag_add(Diag *diag, DiagEntry entry) {
    bool is_error = entry.kind != DIAG_WARNING;
    // A flood of warnings must not hide the first error.
    bool has_room = diag->entries.count < MOST_ENTRIES || (is_error && !diag->errors);
    diag->errors += is_error;
    diag->machine_fault |= entry.kind == DIAG_MACHINE;
    for (size_t i = 0; i < diag->entries.count; i++) {
        if (entry_repeats(&diag->entries.items[i], &entry))
            return;
    }
    if (!has_room) {
        diag->dropped++;
        return;
    }
    entry.place.path = keep(diag, entry.place.path);
    entry.message = keep(diag, entry.message);
    entry.detail = keep(diag, entry.detail);
    *LIST_PUSH(&diag->arena, &diag->entries) = entry;
}

PRINTF_LIKE(4, 0)
static void report(Diag *diag, DiagKind kind, Place place, const char *format, va_list arguments) {
    Arena scratch = {0};
    const char *message = arena_vformat(&scratch, format, arguments);
    diag_add(diag, (DiagEntry){.kind = kind, .place = place, .message = message});
    arena_finish(&scratch);
}

bool diag_error(Diag *diag, Place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(diag, DIAG_INPUT, place, format, arguments);
    va_end(arguments);
    return false;
}

bool diag_machine_error(Diag *diag, Place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(diag, DIAG_MACHINE, place, format, arguments);
    va_end(arguments);
    return false;
}

void diag_warning(Diag *diag, Place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(diag, DIAG_WARNING, place, format, arguments);
    va_end(arguments);
}

void diag_merge(Diag *diag, const Diag *other) {
    for (size_t i = 0; i < other->entries.count; i++)
        diag_add(diag, other->entries.items[i]);
    diag->dropped += other->dropped;
    diag->machine_fault |= other->machine_fault;
}

void diag_entry_format(const DiagEntry *entry, bool color, Text *out) {
    bool is_warning = entry->kind == DIAG_WARNING;
    text_add(out, color ? "\033[1m" : "");
    text_add(out, entry->place.path ? entry->place.path : "glbake");
    if (entry->place.line)
        text_format(out, ":%d:%d", entry->place.line, entry->place.column);
    text_add(out, ": ");
    if (color)
        text_add(out, is_warning ? "\033[33m" : "\033[31m");
    text_format(out, "%s:%s %s\n", is_warning ? "warning" : "error", color ? "\033[0m" : "",
                entry->message);
    if (entry->detail)
        text_format(out, "%s\n", entry->detail);
}

void diag_finish(Diag *diag) {
    arena_finish(&diag->arena);
    *diag = (Diag){0};
}
