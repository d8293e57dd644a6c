// Judging a job by what it drew at an earlier commit, on this same driver.
#include "base/path.h"
#include "suite/trial.h"

// The earlier job's frames stand in for goldens, as OUT/NAME.before.png or OUT/NAME.before/.
static PictureSet earlier_pictures(const Trial *trial, const Job *job) {
    Verdict *verdict = trial->verdict;
    const char *stem = path_join(&verdict->arena, trial->settings->out, verdict->job->name);
    return (PictureSet){arena_format(&verdict->arena, "%s" BEFORE_MARK, stem), job,
                        trial->settings->spared, .is_temporary = true};
}

static void write_frame(void *context, Frame *frame) {
    const PictureSet *pictures = context;
    pictures_write(*pictures, frame->number, GOLDEN_ENDING, &frame->picture, &frame->diag);
}

static bool draw_earlier(Trial *trial, EarlierJob *earlier) {
    const Job *job = earlier->job;
    PictureSet pictures = earlier_pictures(trial, job);
    Renderer *renderer =
        renderer_create(trial->judge->render_context, job, trial->depth, &earlier->diag);
    FrameSink sink = {&pictures, write_frame, NULL, trial->settings->threads};
    bool ok = renderer && frames_render(renderer, (FrameRange){0, job->timeline.frame_count}, &sink,
                                        &earlier->diag);
    renderer_destroy(renderer);
    if (earlier->diag.machine_fault)
        diag_merge(&trial->verdict->output, &earlier->diag);
    return ok;
}

static const char *first_error(const Diag *diag, Arena *arena) {
    const DiagEntry *entry = diag->entries.items;
    while (entry + 1 < diag->entries.items + diag->entries.count && entry->kind == DIAG_WARNING)
        entry++;
    return entry->place.line ? arena_format(arena, "%s:%d: %s", entry->place.path,
                                            entry->place.line, entry->message)
                             : entry->message;
}

static bool check_frames(Trial *trial, FrameCheck *check) {
    return trial_draw(trial, check) && !check->verdict->problems.count;
}

void trial_remove_earlier_pictures(const Trial *trial) {
    pictures_remove(earlier_pictures(trial, trial->job), GOLDEN_ENDING, &trial->verdict->output);
}

// What is missing is the earlier picture, which is no golden.
static void explain_absence(Trial *trial, const EarlierJob *earlier) {
    Verdict *verdict = trial->verdict;
    const char *name = trial->settings->against.name;
    size_t kept = 0;
    for (size_t i = 0; i < verdict->problems.count; i++) {
        if (!string_equals(verdict->problems.items[i].kind, "missing"))
            verdict->problems.items[kept++] = verdict->problems.items[i];
    }
    verdict->problems.count = kept;
    if (earlier->is_new)
        verdict_add(verdict, &verdict->problems, "new",
                    "the job is not in %s, so there is nothing to compare it with", name);
    else
        verdict_add(verdict, &verdict->problems, "missing",
                    "it cannot be drawn as it was in %s: %s", name,
                    first_error(&earlier->diag, &verdict->arena));
}

static bool has_same_inputs(Trial *trial, const EarlierJob *earlier) {
    Arena *arena = &trial->verdict->arena;
    trial->then = record_of_job(earlier->job, &earlier->options, arena);
    trial->now = record_of_job(trial->job, &earlier->options, arena);
    return !changes_between(&trial->then, &trial->now).inputs;
}

Outcome trial_compare_with_baseline(Trial *trial) {
    Verdict *verdict = trial->verdict;
    const Baseline *baseline = &trial->settings->against;
    EarlierJob earlier;
    history_load(&trial->judge->history, baseline, verdict->job, &earlier);
    if (earlier.job && earlier.untracked)
        diag_warning(&verdict->diag, IN_FILE(earlier.untracked),
                     "Git does not keep this file, so a change to it since %s cannot be seen",
                     baseline->name);
    Outcome outcome = OUTCOME_UNCHANGED;
    if (!earlier.job || !has_same_inputs(trial, &earlier)) {
        bool lacks_earlier =
            trial->job->test.golden && !(earlier.job && draw_earlier(trial, &earlier));
        trial->check.goldens = earlier_pictures(trial, trial->job);
        outcome =
            check_frames(trial, &trial->check) && !lacks_earlier ? OUTCOME_PASSED : OUTCOME_FAILED;
        if (lacks_earlier)
            explain_absence(trial, &earlier);
        if (outcome == OUTCOME_PASSED)
            trial_remove_earlier_pictures(trial);
        else if (earlier.job)
            causes_add(verdict, &trial->then, &trial->now);
    }
    earlier_job_finish(&earlier);
    return outcome;
}

bool trial_edit_is_harmless(Trial *trial) {
    Verdict *verdict = trial->verdict;
    EarlierJob earlier;
    history_load_recorded(&trial->judge->history, verdict->job, &trial->then,
                          trial->check.goldens.stem, &earlier);
    Verdict second = {.job = verdict->job, .frame_count = verdict->frame_count};
    FrameCheck check = {.verdict = &second,
                        .goldens = earlier_pictures(trial, trial->job),
                        .threads = trial->settings->threads};
    bool is_drawn = earlier.job && draw_earlier(trial, &earlier);
    bool is_harmless = is_drawn && check_frames(trial, &check);
    if (!is_drawn)
        verdict_add(
            verdict, &verdict->causes, "history",
            "the edit cannot be told from the driver without the commit that the record was "
            "made with;\n%s",
            first_error(&earlier.diag, &verdict->arena));
    else if (is_harmless)
        verdict_add(verdict, &verdict->causes, "history",
                    "the edit is harmless: commit %s gives the same picture on this driver",
                    earlier.commit);
    else
        verdict_add(verdict, &verdict->causes, "history",
                    "the edit changes the picture on this driver; compared with commit %s,\n%s",
                    earlier.commit,
                    second.problems.count ? second.problems.items[0].message : "it is not drawn");
    if (is_harmless || !is_drawn)
        trial_remove_earlier_pictures(trial);
    verdict_finish(&second);
    earlier_job_finish(&earlier);
    return is_harmless;
}
