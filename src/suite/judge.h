// Gives one job its verdict: draws it, compares it, finds the cause, and updates its goldens.
#pragma once

#include "render/renderer.h"
#include "suite/history.h"
#include "suite/verdict.h"

// With `out` NULL and no `update`, no file is written.
typedef struct JudgeSettings {
    const char *golden, *out;
    const InputSet *spared; // may be NULL
    Baseline against;
    bool update, allow_drift, skip_unchanged;
    bool stops_early; // at the first frame that fails, with no search for the cause
    int threads;      // that compare, beside the one that draws
} JudgeSettings;

// Set `settings` and `render_context`, and zero the rest. It keeps its contexts from job to job.
typedef struct Judge {
    JudgeSettings settings;
    RenderContext render_context;
    History history;
    const char *fingerprints[DESKTOP_REQUIRED + 1]; // of the context that each need gets
} Judge;

// Makes the usual context. False after reporting why there is none.
bool judge_open(Judge *judge, Diag *diag);

// The caller finishes the verdict.
void judge_job(Judge *judge, const SuiteJob *job, Verdict *verdict);

void judge_finish(Judge *judge);
