// One job on its way to a verdict: what the steps of judging share.
#pragma once

#include "suite/causes.h"
#include "suite/frame_check.h"
#include "suite/judge.h"

typedef struct Trial {
    Judge *judge;
    const JudgeSettings *settings;
    Verdict *verdict;
    const Job *job;
    int depth; // that it is drawn at
    FrameCheck check;
    Record then, now; // `then` is zeroed if there is no record
} Trial;

// Holds the job to its expectations, or to its probes and the check's goldens. False if it could
// not be drawn.
bool trial_draw(Trial *trial, FrameCheck *check);

// Brings `now` up to date, and says how it differs from `then`.
Changes trial_take_stock(Trial *trial);

// How this run's test settings stand to the job's own. Both may hold.
typedef struct Strictness {
    bool is_looser, is_stricter;
} Strictness;

Strictness trial_strictness(const Trial *trial);

// Compares the job with what it was at the commit of --against.
Outcome trial_compare_with_baseline(Trial *trial);

// For a job that differs from its goldens, when both its inputs and the driver have changed:
// whether the recorded inputs give the same picture here. Adds what it finds to the causes.
bool trial_edit_is_harmless(Trial *trial);

// Those two leave the earlier job's pictures beside a failure's.
void trial_remove_earlier_pictures(const Trial *trial);

// After the job was drawn: writes the goldens that it needs, and the record.
Outcome trial_update(Trial *trial, Outcome outcome);
