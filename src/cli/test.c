#include "base/path.h"
#include "base/queue.h"
#include "cli/print.h"
#include "cli/test_output.h"
#include "suite/html_report.h"
#include "suite/judge.h"
#include "suite/junit.h"
#include "suite/orphans.h"
#include "suite/pool.h"
#include "suite/verdict_text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

typedef struct TestOptions {
    JobOptions job;
    DriverOptions driver;
    SuiteFolders folders;
    JudgeSettings judge;
    StringList ignore;
    const char *junit;
    int workers;
    Shard shard;
    bool prune, json;
} TestOptions;

static const Option suite_options[] = {
    {OPTION("update", TestOptions, judge.update, FLAG, NULL,
            "write the missing and failing goldens")},
    {OPTION("allow-drift", TestOptions, judge.allow_drift, FLAG, NULL,
            "pass jobs where only the driver has changed")},
    {OPTION("skip-unchanged", TestOptions, judge.skip_unchanged, FLAG, NULL,
            "pass, undrawn, jobs that are all as recorded")},
    {OPTION("prune", TestOptions, prune, FLAG, NULL, "remove goldens that have no job")},
    {OPTION("root", TestOptions, folders.root, TEXT, "DIR",
            "jobs are named from here (default jobs)")},
    {OPTION("golden", TestOptions, folders.golden, TEXT, "DIR", "the goldens (default golden)")},
    {OPTION("out", TestOptions, folders.out, TEXT, "DIR",
            "failures and report.html (default glbake-out)")},
    {OPTION("junit", TestOptions, junit, TEXT, "FILE", "also write JUnit XML")},
    {OPTION("json", TestOptions, json, FLAG, NULL, "print one JSON document")},
    {OPTION("workers", TestOptions, workers, INT, "N", "processes (default: one a core)"),
     .letter = 'j', .min = 1, .max = 1024},
    {OPTION("shard", TestOptions, shard, CUSTOM, "I/N", "only the Ith of N shares of the jobs"),
     .parse = shard_parse},
    {0},
};

#define SETTING(option, key, argument_name, description)                                           \
    OPTION(option, TestOptions, job.overrides, OVERRIDE, argument_name, description),              \
        .job_key = "test." key

static const Option setting_options[] = {
    {SETTING("tolerance", "tolerance", "LEVELS",
             "how far a channel may be off, of 255 (default 2)")},
    {SETTING("max-pixels", "max_pixels", "N", "how many pixels may be further off (default 0)")},
    {SETTING("shift", "shift", "PIXELS", "a pixel may match a neighbour this near")},
    {OPTION("ignore", TestOptions, ignore, LIST, "X,Y,W,H", "leave a rectangle out; repeatable")},
    {SETTING("max-flip", "max_flip", "MEAN", "judge by the mean FLIP error instead, 0 to 1")},
    {SETTING("bit-depth", "bit_depth", "BITS", "8 or 16 (default: as the goldens)")},
    {0},
};

typedef struct Run {
    const TestOptions *options;
    Suite suite;
    FrameRange share;
    int workers;
    Judge judge; // in a worker
    Progress progress;
    cJSON *jobs;
    size_t passed, failed, drifted;
    bool has_failed_write;
} Run;

static bool start_worker(void *context) {
    Run *run = context;
    Diag diag = {0};
    int cores = processor_count() / run->workers;
    // Left alone, llvmpipe would start a thread for every core in every worker.
    if (run->workers > 1)
        setenv("LP_NUM_THREADS", arena_format(&diag.arena, "%d", MAX(cores, 2)), 0);
    run->judge = (Judge){.settings = run->options->judge,
                         .studio = studio_from_options(&run->options->driver)};
    run->judge.settings.golden = run->options->folders.golden;
    run->judge.settings.out = run->options->folders.out;
    run->judge.settings.threads = cores > 1 ? cores : 0;
    bool ok = judge_open(&run->judge, &diag);
    print_diag(&diag);
    diag_finish(&diag);
    return ok;
}

static void judge_task(void *context, size_t task, Text *bytes) {
    Run *run = context;
    Verdict verdict;
    judge_job(&run->judge, &run->suite.jobs.items[run->share.first + task], &verdict);
    cJSON *object = verdict_to_json(&verdict);
    char *json = memory_require(cJSON_PrintUnformatted(object));
    text_add(bytes, json);
    cJSON_free(json);
    cJSON_Delete(object);
    verdict_finish(&verdict);
}

static void stop_worker(void *context) {
    judge_finish(&((Run *)context)->judge);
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

static void collect_verdict(void *context, const PoolResult *result) {
    Run *run = context;
    const SuiteJob *job = &run->suite.jobs.items[run->share.first + result->task];
    cJSON *verdict = result->death ? verdict_of_death(job, result)
                                   : memory_require(cJSON_Parse(result->bytes.data));
    bool has_passed = verdict_has_passed(verdict);
    bool has_failed_write = verdict_has_problem(verdict, "write");
    if (!has_passed && !has_failed_write && !verdict_has_problem(verdict, "error") &&
        !verdict_has_problem(verdict, "probe"))
        cJSON_AddStringToObject(verdict, "accept",
                                test_accept_command(job, &run->options->folders,
                                                    &run->options->driver, &run->suite.arena));
    run->passed += has_passed;
    run->failed += !has_passed;
    run->drifted += verdict_has_status(verdict, "drift");
    run->has_failed_write |= has_failed_write;
    cJSON_AddItemToArray(run->jobs, verdict);
    progress_hide(&run->progress);
    if (!result->death && result->log.length)
        fputs(result->log.data, stderr);
    test_print_verdict(verdict, run->options->json);
    progress_advance(&run->progress);
}

static bool judge_jobs(Run *run, Diag *diag) {
    const TestOptions *options = run->options;
    run->share = shard_range(options->shard, run->suite.jobs.count);
    int wanted = options->workers ? options->workers : processor_count();
    run->workers = (int)MIN((size_t)wanted, run->share.count);
    progress_init(&run->progress, "", "jobs", run->share.count);
    Text log = {0};
    bool ok = pool_run(&(PoolSettings){run->share.count, run->workers, run, start_worker,
                                       judge_task, stop_worker, collect_verdict},
                       &log, diag);
    progress_hide(&run->progress);
    fputs(log.length ? log.data : "", stderr);
    text_finish(&log);
    return ok || diag_machine_error(diag, NOWHERE, "the run stopped after %zu of %zu jobs",
                                    run->passed + run->failed, run->share.count);
}

static void handle_orphans(Run *run, cJSON *results, Diag *diag) {
    StringList orphans = run->suite.is_whole ? orphans_find(&run->suite, diag) : (StringList){0};
    cJSON *list = cJSON_AddArrayToObject(results, "orphans");
    for (size_t i = 0; i < orphans.count; i++)
        cJSON_AddItemToArray(list, cJSON_CreateString(orphans.items[i]));
    cJSON_AddBoolToObject(results, "pruned",
                          run->options->prune && orphans_remove(&run->suite, orphans, diag));
}

static void write_reports(Run *run, cJSON *results, Diag *diag) {
    const TestOptions *options = run->options;
    const char *report = path_join(&run->suite.arena, options->folders.out, "report.html");
    handle_orphans(run, results, diag);
    cJSON_AddStringToObject(results, "report", report);
    html_report_write(results, report, diag);
    if (options->junit)
        junit_write(results, options->junit, diag);
    if (run->has_failed_write)
        diag_machine_error(diag, NOWHERE,
                           "some files could not be written; the jobs above name them");
    test_print_annotations(results, options->json ? stderr : stdout);
    if (!options->json)
        test_print_summary(results);
}

static bool check_usage(Run *run, Diag *diag) {
    const TestOptions *options = run->options;
    run->suite.is_whole &= options->shard.count <= 1;
    if (options->prune && !run->suite.is_whole)
        return diag_error(diag, NOWHERE,
                          "--prune needs a run of the whole suite: all of the --root folder (%s), "
                          "with no --shard and no --case",
                          options->folders.root);
    return !options->junit || !suite_reads_file(&run->suite, options->junit) ||
           diag_error(diag, IN_FILE(options->junit),
                      "a job reads this file, so it is not overwritten; choose another --junit");
}

static void override_ignore(TestOptions *options, Arena *arena) {
    Text list = {0};
    for (size_t i = 0; i < options->ignore.count; i++)
        text_format(&list, "%s[%s]", i ? ", " : "[", options->ignore.items[i]);
    if (!list.length)
        return;
    text_add(&list, "]");
    *LIST_PUSH(arena, &options->job.overrides) =
        (Override){"test.ignore", text_move(&list, arena), "--ignore"};
}

static ExitStatus run_test(void *parsed, StringList operands, Diag *diag) {
    TestOptions *options = parsed;
    Arena arena = {0};
    override_ignore(options, &arena);
    Run run = {.options = options, .jobs = cJSON_CreateArray()};
    bool ok = suite_find(&run.suite, operands, options->folders, &options->job, diag) &&
              check_usage(&run, diag) && judge_jobs(&run, diag);
    cJSON *results = cJSON_CreateObject();
    cJSON_AddNumberToObject(results, "passed", (double)run.passed);
    cJSON_AddNumberToObject(results, "failed", (double)run.failed);
    cJSON_AddNumberToObject(results, "drifted", (double)run.drifted);
    cJSON_AddItemToObject(results, "jobs", run.jobs);
    if (ok)
        write_reports(&run, results, diag);
    cJSON_AddBoolToObject(results, "ok", !run.failed && !diag->errors);
    cJSON_AddItemToObject(results, "diagnostics", diag_to_json(diag));
    if (options->json)
        test_print_json(results);
    cJSON_Delete(results);
    suite_finish(&run.suite);
    arena_finish(&arena);
    return run.failed ? EXIT_DIFFERENT : EXIT_DONE;
}

const Command test_command = {
    .name = "test",
    .operands = "[PATH...]",
    .summary = "Render jobs and compare them with golden images",
    .description = "Render jobs and compare them with golden images. A PATH is a job, or a folder\n"
                   "to search for *.json; the default is jobs. The status is 1 if any job fails.",
    .groups = (const OptionGroup[]){{"Suite", suite_options, 0},
                                    {"Comparing (these override each job's \"test\")",
                                     setting_options, 0},
                                    {"Job", job_options, offsetof(TestOptions, job)},
                                    {"Driver", driver_options, offsetof(TestOptions, driver)},
                                    {0}},
    .most_operands = SIZE_MAX,
    .defaults = &(const TestOptions){.driver = DRIVER_DEFAULTS,
                                     .folders = {SUITE_DEFAULT_ROOT, SUITE_DEFAULT_GOLDEN,
                                                 SUITE_DEFAULT_OUT}},
    .size = sizeof(TestOptions),
    .run = run_test,
};
