// Turns the paths of a command line into named jobs, one for each case, in a stable order.
#pragma once

#include "base/input_set.h"
#include "job/job.h"
#include "suite/walk.h"

#define SUITE_DEFAULT_ROOT "jobs"
#define SUITE_DEFAULT_GOLDEN "golden"
#define SUITE_DEFAULT_OUT "glbake-out"

typedef struct SuiteFolders {
    const char *root, *golden, *out; // `out` may be NULL
} SuiteFolders;

typedef struct SuiteFile {
    const char *path, *name;
    const char *root; // the folder that its name starts below
    const JobOptions *options;
    JobFile *file; // NULL if it cannot be read
    Diag diag;     // what reading it gave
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
    JobOptions plain_options, discovered_options;
    bool must_discover;
    StringList searched;  // the real paths of the root and of the folders that were named
    StringList libraries; // shaders that were passed over, as they have no entry point
    FolderCache shader_names, golden_names;
    LIST(SuiteFile) files;
    LIST(SuiteJob) jobs; // a file that cannot be read is one job
    const SuiteJob **by_name;
    StringList bases;    // the files that serve "extends" alone
    InputSet inputs;     // empty until suite_inputs is asked
    Text faulty_text;    // likewise: the text of every job that has a fault
    const char *partial; // NULL if every case of every job below the root is here; else why not
} Suite;

// With no paths, the root is searched. What the options point to must outlive the suite, which
// must not be moved. Finding no job is an error. Call suite_finish either way.
bool suite_find(Suite *suite, StringList paths, SuiteFolders folders, const JobOptions *options,
                Diag *diag);
void suite_finish(Suite *suite);

// Reports an --out or a --golden folder that holds jobs.
bool suite_check_folders(Suite *suite, Diag *diag);

// NULL if there is none.
const SuiteJob *suite_job_named(const Suite *suite, const char *name);

// NULL after reporting all faults.
Job *suite_job_load(const SuiteJob *job, Diag *diag);
