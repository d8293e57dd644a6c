// Finds the known name nearest to a mistyped one.
#pragma once

#include "base/arena.h"

// Set `typed`, leave the rest zero, and offer each known name.
typedef struct Suggestion {
    const char *typed;
    const char *nearest; // NULL while no name is near enough to be a likely slip
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *name);

// `; did you mean "name"?`, or "" if nothing was near.
const char *suggestion_phrase(const Suggestion *suggestion, Arena *arena);
