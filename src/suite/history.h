// A job as it was at an earlier commit.
#pragma once

#include "suite/find.h"
#include "suite/record.h"
#include "suite/revision.h"

// What --against names.
typedef struct Baseline {
    const char *name; // as typed; NULL for none
    const char *top, *commit;
} Baseline;

// Finds the commit, in the repository that holds `file`.
bool baseline_find(Baseline *baseline, const char *file, Arena *arena, Diag *diag);

// Keeps the commits that were last read. A zeroed one is ready to use.
typedef struct History {
    Revision *revisions[8];
    size_t opened;
} History;

void history_finish(History *history);

typedef struct EarlierJob {
    Job *job;              // NULL if there is none
    const char *commit;    // shortened
    bool is_new;           // its file or its case was not there
    const char *untracked; // an input that Git does not keep, which is as it is now
    Diag diag;             // why there is none
    JobOptions options;
    JobFile *file;
} EarlierJob;

// After either, call earlier_job_finish.
void history_load(History *history, const Baseline *baseline, const SuiteJob *job,
                  EarlierJob *earlier);

// Looks for a commit with just the inputs that the record lists.
void history_load_recorded(History *history, const SuiteJob *job, const Record *record,
                           const char *stem, EarlierJob *earlier);

void earlier_job_finish(EarlierJob *earlier);
