// The small changes that can be made to one shader file. They are found from tokens alone, with no
// types, so a few will not compile. docs/mutation.md lists them.
#pragma once

#include "glsl/lexer.h"

typedef struct Mutation {
    const char *kind; // "constant", "operator", "comparison", "swizzle", "built-in" or "statement"
    size_t offset, length; // of the source's bytes that go
    const char *from;      // those bytes on one line, without comments
    const char *to;        // "" where they are only dropped
} Mutation;

typedef LIST(Mutation) Mutations;

// True for code, and for a #define that has a body.
bool line_is_mutable(const SourceLine *line);

// The lines are mutable ones of one source, in its order. So is the result.
Mutations mutations_find(Arena *arena, const SourceLines *lines);

// A copy of the source with the change made.
Source mutation_apply(Arena *arena, const Source *source, const Mutation *mutation);
