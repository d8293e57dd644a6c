#include "base/input_set.h"

#include <limits.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

static int compare_identities(const void *a, const void *b) {
    return strcmp(a, b);
}

static void add_identity(InputSet *set, const char *identity) {
    if (!tfind(identity, &set->identities, compare_identities))
        memory_require(
            tsearch(memory_require(strdup(identity)), &set->identities, compare_identities));
}

void input_set_add(InputSet *set, const char *path) {
    char identity[PATH_MAX];
    if (realpath(path, identity))
        add_identity(set, identity);
}

void input_set_add_all(InputSet *set, const Inputs *inputs) {
    for (size_t i = 0; i < inputs->files.count; i++)
        add_identity(set, inputs->files.items[i]->identity);
}

void input_set_finish(InputSet *set) {
    tdestroy(set->identities, free);
    *set = (InputSet){0};
}

bool input_set_has(const InputSet *set, const char *path) {
    char identity[PATH_MAX];
    return realpath(path, identity) && tfind(identity, &set->identities, compare_identities);
}

bool input_set_spares(const InputSet *set, const char *output, const char *cure, Diag *diag) {
    return !input_set_has(set, output) ||
           diag_error(diag, IN_FILE(output),
                      "this run reads the file, so it is not overwritten; %s", cure);
}
