// The shader files of a suite, the jobs that use each, and the mutants to try.
#pragma once

#include "glsl/mutations.h"
#include "suite/find.h"

typedef struct ShaderFile {
    Source source;     // its path starts in the current folder, if it lies below that
    SourceLines lines; // the mutable ones that any job compiles
    bool *has_line;    // for each offset, whether one of those starts there
    LIST(const SuiteJob *) jobs;
    Mutations mutations;
} ShaderFile;

typedef enum Fate {
    FATE_UNTRIED,
    FATE_SURVIVED,
    FATE_INVALID, // it does not compile, so it is not counted
    FATE_FAILED,  // this and those after it are killed
    FATE_HUNG,
    FATE_CRASHED,
    FATE_COUNT,
} Fate;

typedef struct Mutant {
    const ShaderFile *file;
    const Mutation *mutation;
    Fate fate;
    const SuiteJob *killer; // for FATE_FAILED
} Mutant;

typedef struct Plan {
    Arena arena;
    LIST(ShaderFile *) files; // by path
    StringList inline_code;   // the names of code inside jobs, which is not mutated
    LIST(Mutant) mutants;     // by file, then by place
    size_t possible;          // before any were left out
} Plan;

// The suite must outlive the plan. Call plan_finish either way.
bool plan_init(Plan *plan, const Suite *suite, Diag *diag);
void plan_finish(Plan *plan);

// Keeps at most `limit` mutants, picked evenly by the seed. A larger limit only adds to them.
void plan_sample(Plan *plan, size_t limit, uint64_t seed);

// Keeps every `step`th mutant, from `first` on. Unbroken shares would differ far more in cost.
void plan_deal(Plan *plan, size_t first, size_t step);
