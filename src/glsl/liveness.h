// Finds the names whose values can reach what a stage writes, from the code alone. Unlike usage.h,
// it sees through what optimisers commonly remove: a variable or varying that nothing reads, a
// branch on a constant, and a factor of zero. Where it is unsure, a name is live.
#pragma once

#include "glsl/code.h"

typedef struct Liveness {
    Arena arena;
    NameMap names;
} Liveness;

// `readers` is that of the stage that reads this one's outputs. With NULL, they are all live.
void liveness_init(Liveness *liveness, const Code *code, ShaderStage stage,
                   const Liveness *readers);
void liveness_finish(Liveness *liveness);

// 0 if the name is not live. Of an array that is indexed only by constants, the elements up to the
// last that is live. Otherwise SIZE_MAX.
size_t liveness_count(const Liveness *liveness, Span name);
