// Tries one mutant in a worker, and brings its fate back.
#pragma once

#include "mutate/plan.h"
#include "suite/judge.h"
#include "suite/pool.h"

// Judges the jobs that use the mutant's file, up to the first that does not pass. `substitute` is
// the one in the options that the suite was found with; it holds the mutant meanwhile.
void trial_run(Judge *judge, Source *substitute, const Mutant *mutant, Text *bytes);

// Gives the mutant its fate, from those bytes or from its worker's end.
void trial_collect(Mutant *mutant, const PoolResult *result);
