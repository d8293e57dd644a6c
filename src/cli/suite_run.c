#include "cli/suite_run.h"

#include "base/machine.h"

#include <stdlib.h>
#include <sys/param.h>

const Option suite_options[] = {
    {OPTION("root", SuiteOptions, folders.root, TEXT, "DIR",
            "jobs are named from here (default jobs)")},
    {OPTION("golden", SuiteOptions, folders.golden, TEXT, "DIR", "the goldens (default golden)")},
    {OPTION("out", SuiteOptions, folders.out, TEXT, "DIR",
            "the report and its pictures (default glbake-out)")},
    {OPTION("json", SuiteOptions, json, FLAG, NULL, "print one JSON document")},
    {OPTION("workers", SuiteOptions, workers, INT, "N",
            "processes, or with fewer jobs threads (default: one a core)"),
     .letter = 'j', .min = 1, .max = 1024},
    {0},
};

#define SETTING(option, key, argument_name, description)                                           \
    OPTION(option, SuiteOptions, job.overrides, OVERRIDE, argument_name, description),             \
        .job_key = "test." key

const Option setting_options[] = {
    {SETTING("tolerance", "tolerance", "LEVELS",
             "how far a channel may be off, of 255 (default 2)")},
    {SETTING("max-pixels", "max_pixels", "N", "how many pixels may be further off (default 0)")},
    {SETTING("shift", "shift", "PIXELS", "a pixel may match a neighbour this near")},
    {OPTION("ignore", SuiteOptions, ignore, LIST, "X,Y,W,H", "leave a rectangle out; repeatable")},
    {SETTING("max-flip", "max_flip", "MEAN", "judge by the mean FLIP error instead, 0 to 1")},
    {SETTING("bit-depth", "bit_depth", "BITS", "8 or 16 (default: as the goldens)")},
    {0},
};

void suite_options_settle(SuiteOptions *options, Arena *arena) {
    Text list = {0};
    for (size_t i = 0; i < options->ignore.count; i++)
        text_format(&list, "%s[%s]", i ? ", " : "[", options->ignore.items[i]);
    if (!list.length)
        return;
    text_add(&list, "]");
    *LIST_PUSH(arena, &options->job.overrides) =
        (Override){"test.ignore", text_move(&list, arena), "--ignore"};
}

static int count_wanted_cores(const SuiteWorkers *workers) {
    return workers->options->workers ? workers->options->workers : machine_cores();
}

static bool start_worker(void *context) {
    SuiteWorkers *workers = context;
    Diag diag = {0};
    int cores = count_wanted_cores(workers) / workers->count;
    JudgeSettings settings = workers->settings;
    settings.golden = workers->options->folders.golden;
    settings.threads = cores > 1 ? cores : 0;
    bool ok = judge_init(&workers->judge, settings,
                         render_context_from_options(&workers->options->driver), &diag);
    print_diag(&diag);
    diag_finish(&diag);
    return ok;
}

static void stop_worker(void *context) {
    judge_finish(&((SuiteWorkers *)context)->judge);
}

bool suite_workers_run(SuiteWorkers *workers, PoolSettings pool, Progress *progress, Diag *diag) {
    pool.workers = workers->count = (int)MIN((size_t)count_wanted_cores(workers), pool.task_count);
    set_driver_threads(workers->count);
    pool.context = workers;
    pool.start = start_worker;
    pool.stop = stop_worker;
    Text log = {0};
    bool ok = pool_run(&pool, &log, diag);
    progress_hide(progress);
    fputs(log.length ? log.data : "", stderr);
    text_finish(&log);
    return ok || diag_machine_error(diag, NOWHERE, "the run stopped after %zu of %zu %s",
                                    progress->done, progress->total, progress->unit);
}

void suite_workers_judge(SuiteWorkers *workers, const SuiteJob *job, Text *bytes) {
    Verdict verdict;
    judge_job(&workers->judge, job, &verdict);
    cJSON *object = verdict_to_json(&verdict);
    char *json = memory_require(cJSON_PrintUnformatted(object));
    text_add(bytes, json);
    cJSON_free(json);
    cJSON_Delete(object);
    verdict_finish(&verdict);
}

static cJSON *verdict_of_death(const SuiteJob *job, const PoolResult *result) {
    Verdict verdict = {.job = job, .outcome = OUTCOME_FAILED};
    const Text *log = &result->log;
    if (log->length)
        verdict_add(&verdict, &verdict.problems, "error", "%.*s",
                    (int)log->length - (log->data[log->length - 1] == '\n'), log->data);
    verdict_add(&verdict, &verdict.problems, "error", "its worker %s", result->death);
    cJSON *object = verdict_to_json(&verdict);
    verdict_finish(&verdict);
    return object;
}

cJSON *suite_workers_read_verdict(const SuiteJob *job, const PoolResult *result) {
    return result->death ? verdict_of_death(job, result)
                         : memory_require(cJSON_Parse(result->bytes.data));
}
