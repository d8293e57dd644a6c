// What `test` and `mutate` share: their options, and workers that judge jobs.
#pragma once

#include "cli/common_options.h"
#include "cli/print.h"
#include "suite/judge.h"
#include "suite/pool.h"

typedef struct SuiteOptions {
    JobOptions job;
    DriverOptions driver;
    SuiteFolders folders;
    StringList ignore;
    int workers;
    bool json;
} SuiteOptions;

#define SUITE_DEFAULTS                                                                             \
    {                                                                                              \
        .driver = DRIVER_DEFAULTS, .folders = {                                                    \
            SUITE_DEFAULT_ROOT,                                                                    \
            SUITE_DEFAULT_GOLDEN,                                                                  \
            SUITE_DEFAULT_OUT                                                                      \
        }                                                                                          \
    }

// Their rows describe a SuiteOptions.
extern const Option suite_options[];
extern const Option setting_options[];

// For a command whose struct starts with its SuiteOptions.
#define SUITE_GROUPS                                                                               \
    {"Suite", suite_options, 0},                                                                   \
        {"Comparing (these override each job's test keys)", setting_options, 0},                   \
        {"Job", job_options, offsetof(SuiteOptions, job)}, {                                       \
        "Driver", driver_options, offsetof(SuiteOptions, driver)                                   \
    }

// Call it before the suite is found. The arena must outlive the suite.
void suite_options_settle(SuiteOptions *options, Arena *arena);

// The first member of a pool's context. Set `options` and `settings`.
typedef struct SuiteWorkers {
    const SuiteOptions *options;
    JudgeSettings settings;
    int count;
    Judge judge; // in a worker
} SuiteWorkers;

// Runs a pool whose workers each have a judge. Of `pool`, give `task_count`, `run` and `collect`;
// their context is the SuiteWorkers. The progress bar is wiped at the end.
bool suite_workers_run(SuiteWorkers *workers, PoolSettings pool, Progress *progress, Diag *diag);

// In a worker: the job's verdict as JSON.
void suite_workers_judge(SuiteWorkers *workers, const SuiteJob *job, Text *bytes);

// That verdict, or one for the worker's death.
cJSON *suite_workers_read_verdict(const SuiteJob *job, const PoolResult *result);
