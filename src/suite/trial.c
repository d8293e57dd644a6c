#include "suite/trial.h"

#include "suite/advice.h"
#include "suite/digest.h"
#include "suite/numbers.h"
#include "suite/owner.h"

bool trial_draw(Trial *trial, FrameCheck *check) {
    RenderContext *render_context = trial->judge->render_context;
    if (trial->job->test.expect.count)
        return numbers_check_expectations(check, render_context);
    Renderer *renderer =
        renderer_create(render_context, trial->job, trial->depth, &check->verdict->diag);
    bool ok =
        renderer && numbers_check_probes(check, render_context) && frame_check_run(check, renderer);
    if (ok && trial->settings->update && trial->job->test.golden && !check->failed_probes)
        advice_add(check, renderer);
    renderer_destroy(renderer);
    return ok;
}

Changes trial_take_stock(Trial *trial) {
    Verdict *verdict = trial->verdict;
    const SuiteFile *source = verdict->job->source;
    trial->now = record_of_job(trial->job, source->file->options, &verdict->arena);
    trial->now.job = owner_name(source->path, trial->settings->golden, &verdict->arena);
    trial->now.driver = verdict->driver;
    trial->now.goldens =
        record_goldens(trial->check.goldens, trial->check.stored, &trial->then, &verdict->arena);
    return changes_between(&trial->then, &trial->now);
}

Strictness trial_strictness(const Trial *trial) {
    const SuiteJob *named = trial->verdict->job;
    JobFile file = *named->source->file;
    JobOptions options = *file.options;
    if (!digest_settings(&options))
        return (Strictness){0};
    Diag ignored = {0};
    options.overrides = (Overrides){0};
    for (size_t i = 0; i < file.options->overrides.count; i++) {
        if (!override_is_setting(&file.options->overrides.items[i]))
            *LIST_PUSH(&ignored.arena, &options.overrides) = file.options->overrides.items[i];
    }
    file.options = &options;
    Job *own = job_create(&file, named->case_index, &ignored);
    Strictness strictness = {true, true};
    if (own && (!own->test.bit_depth || own->test.bit_depth == trial->depth))
        strictness = (Strictness){!compare_implies(&trial->job->test.compare, &own->test.compare),
                                  !compare_implies(&own->test.compare, &trial->job->test.compare)};
    job_destroy(own);
    diag_finish(&ignored);
    return strictness;
}
