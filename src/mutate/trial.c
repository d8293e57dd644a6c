#include "mutate/trial.h"

#include <string.h>

typedef struct TrialResult {
    size_t fate, job;
} TrialResult;

// The job was sound before, so any fault of its input is the mutant's.
static Fate fate_in_job(Judge *judge, const SuiteJob *job) {
    Verdict verdict;
    judge_job(judge, job, &verdict);
    Fate fate = verdict.has_passed ? FATE_SURVIVED : FATE_FAILED;
    if (verdict.diag.errors)
        fate = verdict.diag.machine_fault ? FATE_CRASHED : FATE_INVALID;
    verdict_finish(&verdict);
    return fate;
}

void trial_run(Judge *judge, Source *substitute, const Mutant *mutant, Text *bytes) {
    const ShaderFile *file = mutant->file;
    Arena scratch = {0};
    *substitute = mutation_apply(&scratch, &file->source, mutant->mutation);
    TrialResult result = {.fate = FATE_SURVIVED};
    for (size_t i = 0; i < file->jobs.count && result.fate == FATE_SURVIVED; i++)
        result = (TrialResult){fate_in_job(judge, file->jobs.items[i]), i};
    *substitute = (Source){0};
    text_append(bytes, &result, sizeof result);
    arena_finish(&scratch);
}

void trial_collect(Mutant *mutant, const PoolResult *result) {
    if (result->death) {
        // The watchdog ends a worker with one status for both, so only its message tells.
        bool has_hung = result->log.length && strstr(result->log.data, "error: timed out");
        mutant->fate = has_hung ? FATE_HUNG : FATE_CRASHED;
        return;
    }
    TrialResult trial;
    memcpy(&trial, result->bytes.data, sizeof trial);
    mutant->fate = (Fate)trial.fate;
    if (mutant->fate == FATE_FAILED)
        mutant->killer = mutant->file->jobs.items[trial.job];
}
