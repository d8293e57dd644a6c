#include "suite/trial.h"

static bool is_exact(const FrameCheck *check) {
    bool exact = true;
    for (size_t i = 0; i < check->verdict->frame_count; i++)
        exact &= check->drawn[i] == check->stored[i];
    return exact;
}

static bool write_record(Trial *trial) {
    trial->now.is_inexact = !is_exact(&trial->check);
    return record_write(&trial->now, trial->check.goldens.stem, &trial->verdict->output);
}

// For a job that passes. Goldens of unknown origin are claimed only if this driver draws them to
// the last bit.
static bool refresh_record(Trial *trial) {
    const Record *then = &trial->then;
    Verdict *verdict = trial->verdict;
    Changes changes = trial_take_stock(trial);
    bool is_current = then->is_sealed && !changes.inputs && !changes.options && !changes.goldens &&
                      !changes.build;
    bool exact = is_exact(&trial->check);
    if ((!then->format && !exact) || (is_current && changes.driver))
        return true;
    if (!exact && trial_strictness(trial).is_looser) {
        if (!is_current)
            diag_warning(
                &verdict->diag, IN_FILE(verdict->job->source->path),
                "%s passes with looser settings than its own, so its golden and its record "
                "stay as they were; put the settings in the job, or --update without them",
                verdict->job->name);
        return true;
    }
    // On the driver that drew the goldens, a difference must never count as drift.
    if (then->format && changes.driver && !(changes.goldens && exact)) {
        trial->now.refreshed_on = trial->now.driver;
        trial->now.driver = then->driver;
    }
    return write_record(trial);
}

static bool accept_frames(Trial *trial) {
    FrameCheck *check = &trial->check;
    Verdict *verdict = trial->verdict;
    // The new record speaks for every frame, so none may be left that only this run would pass.
    bool is_looser = trial_strictness(trial).is_looser;
    for (size_t i = 0; is_looser && i < verdict->frame_count; i++)
        check->needs_golden[i] |= check->drawn[i] != check->stored[i];
    Renderer *fresh =
        renderer_create(trial->judge->render_context, trial->job, trial->depth, &verdict->diag);
    bool ok = fresh && frame_check_accept(check, fresh);
    renderer_destroy(fresh);
    return ok;
}

// A still's frames, or a sequence's still, may be anyone's pictures unless the record lists them.
static bool remove_old_goldens(Trial *trial) {
    Verdict *verdict = trial->verdict;
    PictureSet goldens = trial->check.goldens;
    StringList old = pictures_list_frames(goldens, 0, GOLDEN_ENDING, &verdict->arena);
    *LIST_PUSH(&verdict->arena, &old) =
        arena_format(&verdict->arena, "%s" GOLDEN_ENDING, goldens.stem);
    bool is_sequence = trial->job->timeline.is_sequence;
    StringList unwanted = is_sequence ? pictures_list_frames(goldens, verdict->frame_count,
                                                             GOLDEN_ENDING, &verdict->arena)
                                      : (StringList){0};
    for (size_t i = 0; i < old.count; i++) {
        bool is_still = i + 1 == old.count;
        if (is_still == is_sequence && record_lists(&trial->then, old.items[i]))
            *LIST_PUSH(&verdict->arena, &unwanted) = old.items[i];
    }
    return pictures_remove_files(goldens, unwanted, &verdict->output);
}

Outcome trial_update(Trial *trial, Outcome outcome) {
    Verdict *verdict = trial->verdict;
    if (outcome == OUTCOME_PASSED)
        return refresh_record(trial) ? OUTCOME_PASSED : OUTCOME_FAILED;
    if (!accept_frames(trial) || !remove_old_goldens(trial))
        return OUTCOME_FAILED;
    verdict->problems.count = verdict->frames.count = verdict->failed_count = 0;
    verdict->passes_with = NULL;
    trial_take_stock(trial);
    return write_record(trial) ? OUTCOME_UPDATED : OUTCOME_FAILED;
}
