#include "suite/judge.h"

#include "base/clock.h"
#include "base/markup.h"
#include "base/path.h"
#include "gl/mediump.h"
#include "image/decode.h"
#include "suite/causes.h"
#include "suite/correction.h"

#include <ctype.h>
#include <string.h>

// The last version that took every shader with a main() for plain GLSL or cocos.
#define LAST_UNCORRECTED "0.1.0"

typedef struct Trial {
    const JudgeSettings *settings;
    Verdict *verdict;
    FrameCheck check;
    bool has_record;
    Record then, now;
} Trial;

static const char *fingerprint(Judge *judge, DesktopNeed need, Diag *diag) {
    const char **known = &judge->fingerprints[need];
    const DriverInfo *driver = *known ? NULL : studio_open(&judge->studio, need, diag);
    if (!driver)
        return *known;
    const Watch *watch = &judge->studio.watch;
    if (watch->begin)
        watch->begin(watch->context, "glbake", "measuring mediump");
    int bits = mediump_measure_bits(driver, diag);
    if (watch->end)
        watch->end(watch->context);
    Arena *arena = &judge->studio.contexts.arena;
    if (bits)
        *known = markup_one_line(arena, arena_format(arena, "%s; %s%s; %s; mediump %d",
                                                     backend_names[driver->backend],
                                                     driver->is_es ? "" : "OpenGL ",
                                                     driver->version, driver->renderer, bits));
    return *known;
}

bool judge_open(Judge *judge, Diag *diag) {
    return fingerprint(judge, DESKTOP_UNUSED, diag) != NULL;
}

void judge_finish(Judge *judge) {
    contexts_finish(&judge->studio.contexts);
    *judge = (Judge){0};
}

static const char *golden_stem(const Trial *trial, const Job *job) {
    Verdict *verdict = trial->verdict;
    const char *stem = path_join(&verdict->arena, trial->settings->golden, verdict->job->name);
    for (size_t i = 0; i < job->test.drivers.count; i++) {
        if (!strcasestr(verdict->driver, job->test.drivers.items[i]))
            continue;
        char *label = arena_string(&verdict->arena, job->test.drivers.items[i]);
        for (char *at = label; *at; at++)
            *at = (char)(*at == ' ' ? '-' : tolower((unsigned char)*at));
        return arena_format(&verdict->arena, "%s%c%s", stem, DRIVER_MARK, label);
    }
    return stem;
}

static int depth_to_draw(PictureSet goldens) {
    if (goldens.job->test.bit_depth || !goldens.job->test.golden)
        return goldens.job->test.bit_depth ? goldens.job->test.bit_depth : 8;
    Diag reported_later = {0};
    Image first;
    image_load_header(pictures_path(goldens, 0, GOLDEN_ENDING, &reported_later.arena), &first,
                      &reported_later);
    diag_finish(&reported_later);
    return first.depth == 16 ? 16 : 8;
}

static void take_stock(Trial *trial) {
    Verdict *verdict = trial->verdict;
    trial->now = record_of_job(trial->check.goldens, verdict->job->source->file->options,
                               verdict->driver, &verdict->arena);
}

static bool is_unchanged(Trial *trial) {
    take_stock(trial);
    Verdict *verdict = trial->verdict;
    Changes changes = changes_between(&trial->then, &trial->now);
    return !changes.inputs && !changes.options && !changes.settings && !changes.goldens &&
           !changes.version && !changes.driver && !trial->then.refreshed_on &&
           !(trial->check.goldens.job->timeline.is_sequence &&
             pictures_list_frames(trial->check.goldens, verdict->frame_count, GOLDEN_ENDING,
                                  &verdict->arena)
                 .count);
}

static bool was_corrected(Trial *trial, Studio *studio) {
    const FrameCheck *check = &trial->check;
    const JudgeSettings *settings = trial->settings;
    bool may_predate = trial->has_record && string_equals(trial->then.version, LAST_UNCORRECTED) &&
                       !changes_between(&trial->then, &trial->now).inputs;
    return (check->differing || check->gone_flat) && !trial->verdict->diag.errors &&
           (!settings->update || settings->allow_drift) &&
           correction_explain(trial->verdict, check->goldens, studio, depth_to_draw(check->goldens),
                              may_predate);
}

static Outcome explain_failure(Trial *trial, Studio *studio) {
    if (trial->settings->stops_early)
        return OUTCOME_FAILED;
    if (trial->has_record)
        take_stock(trial);
    bool is_corrected = was_corrected(trial, studio);
    if (trial->has_record)
        causes_add(trial->verdict, &trial->then, &trial->now);
    if (!trial->has_record || is_corrected)
        return OUTCOME_FAILED;
    Changes changes = changes_between(&trial->then, &trial->now);
    bool only_driver = changes.driver && !changes.inputs && !changes.options && !changes.goldens &&
                       !changes.version;
    return only_driver && !trial->verdict->diag.errors && frame_check_only_differs(&trial->check)
               ? OUTCOME_DRIFT
               : OUTCOME_FAILED;
}

// A job that still passes keeps what its record says of the goldens and of who drew them. Goldens
// of unknown origin are claimed only if this driver draws them to the last bit.
static bool refresh_record(Trial *trial) {
    take_stock(trial);
    Record record = trial->now;
    Changes changes = changes_between(&trial->then, &record);
    bool is_unknown = !trial->has_record || changes.goldens;
    if (is_unknown && !trial->check.is_inexact)
        return record_write(&record, trial->check.goldens, &trial->verdict->output);
    if (!trial->has_record)
        return true;
    if (changes.driver || changes.version)
        record.refreshed_on = changes.inputs || changes.options || changes.settings
                                  ? arena_format(&trial->verdict->arena, "%s; glbake %s",
                                                 record.driver, record.version)
                                  : trial->then.refreshed_on;
    record.driver = trial->then.driver;
    record.version = trial->then.version;
    record.goldens = trial->then.goldens;
    return record_write(&record, trial->check.goldens, &trial->verdict->output);
}

static Outcome update(Trial *trial, Renderer *renderer, Outcome outcome) {
    Verdict *verdict = trial->verdict;
    if (!trial->check.has_colors)
        diag_warning(&verdict->diag, IN_FILE(verdict->job->source->path),
                     "%s draws a single colour throughout, so its golden guards little",
                     verdict->job->name);
    if (outcome == OUTCOME_PASSED)
        return refresh_record(trial) ? OUTCOME_PASSED : OUTCOME_FAILED;
    if (!frame_check_accept(&trial->check, renderer))
        return OUTCOME_FAILED;
    take_stock(trial);
    verdict->problems.count = verdict->frames.count = verdict->failed_count = 0;
    verdict->passes_with = NULL;
    return record_write(&trial->now, trial->check.goldens, &verdict->output) ? OUTCOME_UPDATED
                                                                             : OUTCOME_FAILED;
}

static Outcome draw_and_judge(Trial *trial, Studio *studio, const Job *job) {
    Verdict *verdict = trial->verdict;
    const JudgeSettings *settings = trial->settings;
    Renderer *renderer =
        renderer_create(studio, job, depth_to_draw(trial->check.goldens), &verdict->diag);
    bool is_drawn = renderer && frame_check_run(&trial->check, renderer);
    Outcome outcome =
        is_drawn && !verdict->problems.count ? OUTCOME_PASSED : explain_failure(trial, studio);
    // No golden is taken from a picture that a probe says is wrong.
    if (settings->update && is_drawn && job->test.golden && !trial->check.failed_probes &&
        !(outcome == OUTCOME_DRIFT && settings->allow_drift))
        outcome = update(trial, renderer, outcome);
    renderer_destroy(renderer);
    return outcome;
}

// Pictures from an earlier run must not be taken for this one's.
static void prepare_out(Trial *trial, const Job *job) {
    Verdict *verdict = trial->verdict;
    if (!trial->settings->out)
        return;
    PictureSet out = {path_join(&verdict->arena, trial->settings->out, verdict->job->name), job,
                      trial->settings->spared};
    pictures_remove(out, 0, ACTUAL_ENDING, &verdict->output);
    pictures_remove(out, 0, DIFF_ENDING, &verdict->output);
    if (!trial->settings->update)
        trial->check.out = out;
}

static Outcome judge_loaded(Judge *judge, const Job *job, Verdict *verdict) {
    const JudgeSettings *settings = &judge->settings;
    verdict->frame_count = job->timeline.frame_count;
    verdict->alpha = alpha_mode_names[job->stage.alpha];
    verdict->driver = fingerprint(judge, job->desktop_need, &verdict->diag);
    if (!verdict->driver || !frame_check_validate_probes(job, &verdict->diag) ||
        !frame_check_validate_ignore(job, &verdict->diag))
        return OUTCOME_FAILED;
    Trial trial = {.settings = settings, .verdict = verdict};
    trial.check = (FrameCheck){.verdict = verdict,
                               .goldens = {golden_stem(&trial, job), job, settings->spared},
                               .threads = settings->threads,
                               .stops_early = settings->stops_early};
    prepare_out(&trial, job);
    trial.has_record =
        job->test.golden && !settings->stops_early &&
        record_read(&trial.then, trial.check.goldens, &verdict->arena, &verdict->diag);
    if (verdict->diag.errors)
        return OUTCOME_FAILED;
    if (settings->skip_unchanged && trial.has_record && is_unchanged(&trial))
        return OUTCOME_UNCHANGED;
    return draw_and_judge(&trial, &judge->studio, job);
}

void judge_job(Judge *judge, const SuiteJob *job, Verdict *verdict) {
    double start = clock_seconds();
    *verdict = (Verdict){.job = job};
    Job *loaded = suite_job_load(job, &verdict->diag);
    verdict->outcome = loaded ? judge_loaded(judge, loaded, verdict) : OUTCOME_FAILED;
    if (verdict->diag.errors || verdict->output.errors)
        verdict->outcome = OUTCOME_FAILED;
    verdict->has_passed = verdict->outcome == OUTCOME_DRIFT ? judge->settings.allow_drift
                                                            : verdict->outcome != OUTCOME_FAILED;
    job_destroy(loaded);
    verdict->seconds = clock_seconds() - start;
}
