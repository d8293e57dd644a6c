// Counts the mutants' fates, and reports them as JSON and as a page.
#pragma once

#include "mutate/plan.h"

typedef struct Tally {
    size_t of[FATE_COUNT];
    size_t killed, counted;
    double score; // the percentage killed; NaN if none is counted
} Tally;

// Of one file, or with NULL of all.
Tally tally_of(const Plan *plan, const ShaderFile *file);

// The score cut to a tenth, so that only a perfect one reads 100; or "-".
const char *tally_score_text(const Tally *tally, Arena *arena);

Place mutant_place(const Mutant *mutant);

// The document that --json prints. docs/mutation.md describes it.
cJSON *results_to_json(const Plan *plan);

// One HTML file, with each source marked up.
bool results_write_page(const Plan *plan, const char *path, Diag *diag);
