// Every file that a job reads goes through here, once, so that the job knows what it rests on.
#pragma once

#include "base/source.h"

#include <stdint.h>

typedef struct Inputs {
    Arena *arena;
    LIST(const Source *) files; // in the order first read
    const Source *substitute;   // if set, stands in for the file with the same identity
    bool are_embedded;          // files come from inside the program, not from the disk
} Inputs;

// NULL on failure, with the reason in `why`.
const Source *inputs_read(Inputs *inputs, const char *path, uint64_t limit, const char **why);

bool inputs_can_find(const Inputs *inputs, const char *path);

// The input that `path` leads to, or NULL.
const Source *inputs_find(const Inputs *inputs, const char *path);
