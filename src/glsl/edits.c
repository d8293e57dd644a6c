#include "glsl/edits.h"

#include "base/limits.h"

#include <stdlib.h>
#include <string.h>

bool edits_are_too_large(const Edits *edits, size_t pending) {
    return edits->size + pending > LIMIT_SHADER_BYTES;
}

static void add(Edits *edits, size_t token, bool replaces, const char *text) {
    Edit edit = {token, replaces, text, edits->list.count};
    *LIST_PUSH(edits->code->preprocessor->arena, &edits->list) = edit;
    edits->size += strlen(text);
}

void edits_replace(Edits *edits, size_t token, const char *text) {
    add(edits, token, true, text);
}

void edits_insert_after(Edits *edits, size_t token, const char *text) {
    add(edits, token, false, text);
}

void edits_remove(Edits *edits, size_t first, size_t end) {
    for (size_t token = first; token < end; token++)
        edits_replace(edits, token, "");
}

static int compare_edits(const void *left, const void *right) {
    const Edit *a = left;
    const Edit *b = right;
    if (a->token != b->token)
        return a->token < b->token ? -1 : 1;
    if (a->replaces != b->replaces)
        return a->replaces ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

void edits_sort(Edits *edits) {
    if (edits->list.count)
        qsort(edits->list.items, edits->list.count, sizeof *edits->list.items, compare_edits);
}
