// What judging one job found.
#pragma once

#include "compare/compare.h"
#include "suite/find.h"

typedef enum Outcome {
    OUTCOME_PASSED,
    OUTCOME_UNCHANGED, // passed without being drawn
    OUTCOME_UPDATED,
    OUTCOME_DRIFT, // it passes only if drift is allowed
    OUTCOME_FAILED,
} Outcome;

// A problem, such as "pixels" or "probe", or a cause, such as "input" or "driver".
typedef struct Finding {
    const char *kind, *message;
    StringList files;
    Place place;   // in a job's file, if it has one
    const int *at; // a probe's pixel and frame, or NULL
} Finding;

typedef LIST(Finding) Findings;

// A path is NULL where there is no such picture.
typedef struct FailedFrame {
    size_t number;
    double time;
    const char *expected, *actual, *diff;
    bool is_compared;
    Comparison comparison;
} FailedFrame;

// Every failed frame leaves its pictures; a verdict lists only the first few, and the worst.
enum { VERDICT_MOST_FRAMES = 48 };

// Zeroed but for `job`, it is ready to use.
typedef struct Verdict {
    Arena arena;
    const SuiteJob *job;
    Outcome outcome;
    bool has_passed;
    double seconds;
    const char *driver, *alpha;

    Diag diag;   // faults of the job, and of the driver while drawing it
    Diag output; // faults in writing its files
    Findings problems, causes, advice;
    const char *passes_with; // settings, if any would do

    size_t frame_count, failed_count, written_count;
    LIST(FailedFrame) frames;
} Verdict;

Finding *verdict_add(Verdict *verdict, Findings *findings, const char *kind, const char *format,
                     ...) PRINTF_LIKE(4, 5);

// The form that leaves a worker, and that every report is made from. docs/testing.md describes it.
cJSON *verdict_to_json(const Verdict *verdict);

void verdict_finish(Verdict *verdict);
