// The files that a whole run reads, none of which an output may replace.
#pragma once

#include "base/diag.h"
#include "base/inputs.h"

// A zeroed one is empty. Any number of threads may look in it at once.
typedef struct InputSet {
    void *identities;
} InputSet;

void input_set_add(InputSet *set, const char *path);
void input_set_add_all(InputSet *set, const Inputs *inputs);
void input_set_finish(InputSet *set);

bool input_set_has(const InputSet *set, const char *path);

// Reports an output that is in the set. `cure` is such as "choose another -o".
bool input_set_spares(const InputSet *set, const char *output, const char *cure, Diag *diag);
