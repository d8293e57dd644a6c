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

// The contexts of one kind of driver.
typedef struct JudgeDriver {
    RenderContext render_context;
    const char *fingerprints[DESKTOP_REQUIRED + 1]; // of the context that each need gets
} JudgeDriver;

// It keeps its contexts from job to job.
typedef struct Judge {
    JudgeSettings settings;
    JudgeDriver usual, gpu;        // `usual` is the named device, or else a software driver
    RenderContext *render_context; // of the one that the current job is drawn on
    History history;
} Judge;

// Makes the usual context. False after reporting why there is none. Unless `render_context` names a
// device, each job is drawn on the kind of driver that its record names, and on software if it has
// none.
bool judge_init(Judge *judge, JudgeSettings settings, RenderContext render_context, Diag *diag);

// The caller finishes the verdict.
void judge_job(Judge *judge, const SuiteJob *job, Verdict *verdict);

void judge_finish(Judge *judge);
