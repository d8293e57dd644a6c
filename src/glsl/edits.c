#include "glsl/edits.h"

#include "base/limits.h"

#include <stdlib.h>
#include <string.h>

bool edits_are_too_large(const Edits *edits) {
    return edits->size > LIMIT_SHADER_BYTES;
}

static void add(Edits *edits, const Outline *outline, size_t line, Span removed, const char *text) {
    Edit edit = {line, removed, text, edits->list.count};
    *LIST_PUSH(outline->unit->arena, &edits->list) = edit;
    edits->size += strlen(text);
}

void edits_replace(Edits *edits, const Outline *outline, size_t token, const char *text) {
    const Token *target = &outline->tokens.items[token];
    add(edits, outline, target->line, target->text, text);
}

void edits_insert_after(Edits *edits, const Outline *outline, size_t token, const char *text) {
    const Token *target = &outline->tokens.items[token];
    add(edits, outline, target->line, (Span){target->text.text + target->text.length, 0}, text);
}

void edits_remove(Edits *edits, const Outline *outline, size_t first, size_t end) {
    for (size_t token = first; token < end; token++)
        edits_replace(edits, outline, token, "");
}

static int compare_edits(const void *left, const void *right) {
    const Edit *a = left;
    const Edit *b = right;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    if (a->removed.text != b->removed.text)
        return a->removed.text < b->removed.text ? -1 : 1;
    if (a->removed.length != b->removed.length)
        return a->removed.length < b->removed.length ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

void edits_sort(Edits *edits) {
    if (edits->list.count)
        qsort(edits->list.items, edits->list.count, sizeof *edits->list.items, compare_edits);
}
