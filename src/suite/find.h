// Turns the paths of a command line into named jobs, one for each case, in a stable order.
#pragma once

#include "base/input_set.h"
#include "job/job.h"

#define SUITE_DEFAULT_ROOT "jobs"
#define SUITE_DEFAULT_GOLDEN "golden"
#define SUITE_DEFAULT_OUT "glbake-out"

typedef struct SuiteFolders {
    const char *root, *golden, *out;
} SuiteFolders;

typedef struct SuiteFile {
    const char *path, *name;
    const char *root; // the folder that its name starts below
    JobFile *file;    // NULL if it cannot be read
    Diag diag;        // what reading it gave
} SuiteFile;

typedef struct SuiteJob {
    const char *name;        // such as "water/sea@fog"
    const char *case_suffix; // "" or such as "@fog"
    const SuiteFile *source;
    size_t case_index;
} SuiteJob;

typedef struct Suite {
    Arena arena;
    SuiteFolders folders;
    LIST(SuiteFile) files;
    LIST(SuiteJob) jobs; // a file that cannot be read is one job
    const SuiteJob **by_name;
    StringList bases;    // the files that serve "extends" alone
    InputSet inputs;     // empty until suite_inputs is asked
    Text faulty_text;    // likewise: the text of every job that has a fault
    const char *partial; // NULL if every case of every job below the root is here; else why not
} Suite;

// With no paths, the root is searched. The options must outlive the suite, and are looked at again
// whenever a job is loaded. Finding no job is an error. Call suite_finish either way.
bool suite_find(Suite *suite, StringList paths, SuiteFolders folders, const JobOptions *options,
                Diag *diag);
void suite_finish(Suite *suite);

// NULL if there is none.
const SuiteJob *suite_job_named(const Suite *suite, const char *name);

// NULL after reporting all faults.
Job *suite_job_load(const SuiteJob *job, Diag *diag);
