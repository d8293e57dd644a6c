// The files that a suite's jobs read. The first question loads every job.
#pragma once

#include "suite/find.h"

const InputSet *suite_inputs(Suite *suite);

// As above, and a job with a fault is taken to read any file whose name stands in its text.
bool suite_may_read(Suite *suite, const char *path);

// Reports an output that a job reads.
bool suite_spares(Suite *suite, const char *output, const char *cure, Diag *diag);
