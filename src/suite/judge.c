#include "suite/judge.h"

#include "base/clock.h"
#include "base/markup.h"
#include "base/path.h"
#include "gl/mediump.h"
#include "image/decode.h"
#include "suite/correction.h"
#include "suite/owner.h"
#include "suite/trial.h"

#include <ctype.h>
#include <string.h>

// The last version that took every shader with a main() for plain GLSL or cocos.
#define LAST_UNCORRECTED "0.1.0"

static const char *fingerprint(JudgeDriver *own, DesktopNeed need, Diag *diag) {
    const char **known = &own->fingerprints[need];
    const DriverInfo *driver =
        *known ? NULL : render_context_open(&own->render_context, need, diag);
    if (!driver)
        return *known;
    const Watch *watch = &own->render_context.watch;
    watch_begin(watch, (DriverWork){"glbake", "measuring mediump", false, driver});
    int bits = mediump_measure_bits(driver, diag);
    watch_end(watch);
    Arena *arena = &own->render_context.contexts.arena;
    if (bits)
        *known = markup_one_line(arena, arena_format(arena, "%s; %s%s; %s; mediump %d",
                                                     backend_names[driver->backend],
                                                     driver->is_es ? "" : "OpenGL ",
                                                     driver->version, driver->renderer, bits));
    return *known;
}

bool judge_init(Judge *judge, JudgeSettings settings, RenderContext render_context, Diag *diag) {
    *judge = (Judge){settings, .usual.render_context = render_context,
                     .gpu.render_context = render_context};
    ContextSettings *usual = &judge->usual.render_context.contexts.settings;
    ContextSettings *gpu = &judge->gpu.render_context.contexts.settings;
    if (usual->device == DEVICE_ANY && usual->kind == DRIVER_ANY) {
        *usual = (ContextSettings){usual->backend, DEVICE_ANY, DRIVER_SOFTWARE, true};
        *gpu = (ContextSettings){usual->backend, DEVICE_ANY, DRIVER_GPU, true};
    }
    return fingerprint(&judge->usual, DESKTOP_UNUSED, diag) != NULL;
}

void judge_finish(Judge *judge) {
    contexts_finish(&judge->usual.render_context.contexts);
    contexts_finish(&judge->gpu.render_context.contexts);
    history_finish(&judge->history);
    *judge = (Judge){0};
}

// The entry of the job's "drivers" that this fingerprint has, or NULL.
static const char *listed_driver(const Job *job, const char *driver) {
    for (size_t i = 0; driver && i < job->test.drivers.count; i++) {
        if (strcasestr(driver, job->test.drivers.items[i]))
            return job->test.drivers.items[i];
    }
    return NULL;
}

// `driver` is an entry of the job's "drivers", or NULL for its plain goldens.
static const char *golden_stem(const Judge *judge, Verdict *verdict, const char *driver) {
    const char *stem = path_join(&verdict->arena, judge->settings.golden, verdict->job->name);
    if (!driver)
        return stem;
    char *label = arena_string(&verdict->arena, driver);
    for (char *at = label; *at; at++)
        *at = (char)(*at == ' ' ? '-' : tolower((unsigned char)*at));
    return arena_format(&verdict->arena, "%s%c%s", stem, DRIVER_MARK, label);
}

// It does if it has goldens of its own for this machine's GPU, or if its record names any GPU.
static bool asks_for_gpu(Judge *judge, const Job *job, Verdict *verdict) {
    Diag reported_later = {0};
    Record record = {0};
    bool asks =
        (job->test.drivers.count &&
         listed_driver(job, fingerprint(&judge->gpu, job->desktop_need, &reported_later))) ||
        (record_read(&record, golden_stem(judge, verdict, NULL), &reported_later.arena,
                     &reported_later) &&
         driver_kind_of(record.driver) == DRIVER_GPU);
    diag_finish(&reported_later);
    return asks;
}

// So that a laptop with a GPU and a CI machine with none draw alike. Gives the fingerprint.
static const char *choose_driver(Judge *judge, const Job *job, Verdict *verdict) {
    bool is_free = judge->usual.render_context.contexts.settings.takes_other_kind;
    bool wants_gpu = is_free && asks_for_gpu(judge, job, verdict);
    JudgeDriver *chosen = wants_gpu ? &judge->gpu : &judge->usual;
    judge->render_context = &chosen->render_context;
    const char *driver = fingerprint(chosen, job->desktop_need, &verdict->diag);
    if (driver && is_free && !wants_gpu && driver_kind_of(driver) == DRIVER_GPU &&
        judge->settings.update && job->test.golden)
        diag_warning(&verdict->diag, IN_FILE(job->path),
                     "there is no software driver here, so this is drawn on a GPU, which a CI "
                     "machine may not match; install Mesa, or say so with --device gpu");
    return driver;
}

static int depth_to_draw(PictureSet goldens, bool uses_goldens) {
    if (goldens.job->test.bit_depth || !uses_goldens)
        return goldens.job->test.bit_depth ? goldens.job->test.bit_depth : 8;
    Diag reported_later = {0};
    Image first;
    image_load_header(pictures_path(goldens, 0, GOLDEN_ENDING, &reported_later.arena), &first,
                      &reported_later);
    diag_finish(&reported_later);
    return first.depth == 16 ? 16 : 8;
}

// The driver on which the recorded inputs were seen to match.
static const char *proven_driver(const Record *record) {
    return record->refreshed_on ? record->refreshed_on : record->driver;
}

static bool is_unchanged(Trial *trial) {
    Verdict *verdict = trial->verdict;
    Changes changes = trial_take_stock(trial);
    return trial->then.is_sealed && !changes.inputs && !changes.options && !changes.settings &&
           !changes.goldens && !changes.build &&
           string_equals(proven_driver(&trial->then), verdict->driver) &&
           !(trial->job->timeline.is_sequence &&
             pictures_list_frames(trial->check.goldens, verdict->frame_count, GOLDEN_ENDING,
                                  &verdict->arena)
                 .count);
}

static bool was_corrected(Trial *trial, Changes changes) {
    const FrameCheck *check = &trial->check;
    const JudgeSettings *settings = trial->settings;
    bool may_predate = string_equals(trial->then.version, LAST_UNCORRECTED) && !changes.inputs;
    return (check->differing || check->gone_flat) && !trial->verdict->diag.errors &&
           (!settings->update || settings->allow_drift) &&
           correction_explain(trial->verdict, check->goldens, trial->judge->render_context,
                              trial->depth, may_predate);
}

// Whether the record shows that, inputs apart, the job would pass this run on another driver.
static bool may_be_drift(const Trial *trial, Changes changes) {
    const Record *then = &trial->then;
    return then->is_sealed && changes.driver &&
           !string_equals(proven_driver(then), trial->verdict->driver) && !changes.options &&
           !changes.goldens && !changes.build && !trial->verdict->diag.errors &&
           frame_check_only_differs(&trial->check) &&
           !(then->is_inexact && changes.settings && trial_strictness(trial).is_stricter);
}

static Outcome explain_failure(Trial *trial) {
    if (trial->settings->stops_early)
        return OUTCOME_FAILED;
    Changes changes = trial->then.format ? trial_take_stock(trial) : (Changes){0};
    bool is_corrected = was_corrected(trial, changes);
    if (trial->then.format)
        causes_add(trial->verdict, &trial->then, &trial->now);
    bool is_drift =
        !is_corrected && may_be_drift(trial, changes) &&
        (!changes.inputs || (trial->settings->allow_drift && trial_edit_is_harmless(trial)));
    return is_drift ? OUTCOME_DRIFT : OUTCOME_FAILED;
}

static Outcome draw_and_judge(Trial *trial) {
    Verdict *verdict = trial->verdict;
    const JudgeSettings *settings = trial->settings;
    bool is_drawn = trial_draw(trial, &trial->check);
    // No golden is taken from a picture that a probe says is wrong.
    bool updates =
        settings->update && is_drawn && trial->job->test.golden && !trial->check.failed_probes;
    Outcome outcome =
        is_drawn && !verdict->problems.count ? OUTCOME_PASSED : explain_failure(trial);
    return updates && !(outcome == OUTCOME_DRIFT && settings->allow_drift)
               ? trial_update(trial, outcome)
               : outcome;
}

// Pictures from an earlier run must not be taken for this one's.
static void prepare_out(Trial *trial) {
    Verdict *verdict = trial->verdict;
    if (!trial->settings->out)
        return;
    PictureSet out = {.stem = path_join(&verdict->arena, trial->settings->out, verdict->job->name),
                      .job = trial->job,
                      .spared = trial->settings->spared};
    pictures_remove(out, ACTUAL_ENDING, &verdict->output);
    pictures_remove(out, DIFF_ENDING, &verdict->output);
    pictures_remove(out, EXPECTED_ENDING, &verdict->output);
    trial_remove_earlier_pictures(trial);
    if (!trial->settings->update)
        trial->check.out = out;
}

static Outcome judge_loaded(Judge *judge, const Job *job, Verdict *verdict) {
    const JudgeSettings *settings = &judge->settings;
    verdict->frame_count = job->timeline.frame_count;
    verdict->alpha = alpha_mode_names[job->setup.alpha];
    verdict->driver = choose_driver(judge, job, verdict);
    if (!verdict->driver || !frame_check_validate_probes(job, &verdict->diag) ||
        !frame_check_validate_ignore(job, &verdict->diag))
        return OUTCOME_FAILED;
    Trial trial = {.judge = judge, .settings = settings, .verdict = verdict, .job = job};
    PictureSet goldens = {.stem = golden_stem(judge, verdict, listed_driver(job, verdict->driver)),
                          .job = job,
                          .spared = settings->spared};
    trial.check = (FrameCheck){.verdict = verdict,
                               .goldens = goldens,
                               .threads = settings->threads,
                               .stops_early = settings->stops_early};
    bool uses_goldens = job->test.golden && !settings->against.name;
    trial.depth = depth_to_draw(goldens, uses_goldens);
    prepare_out(&trial);
    if (settings->against.name)
        return trial_compare_with_baseline(&trial);
    if (uses_goldens && !settings->stops_early)
        record_read(&trial.then, goldens.stem, &verdict->arena, &verdict->diag);
    if (verdict->diag.errors || (uses_goldens && settings->update &&
                                 !owner_allows_update(verdict->job, &trial.then, goldens,
                                                      settings->golden, &verdict->diag)))
        return OUTCOME_FAILED;
    if (settings->skip_unchanged && trial.then.format && is_unchanged(&trial))
        return OUTCOME_UNCHANGED;
    return draw_and_judge(&trial);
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
