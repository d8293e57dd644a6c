#include "cli/suite_run.h"
#include "cli/test_output.h"
#include "cli/test_results.h"
#include "suite/orphans.h"
#include "suite/run_identity.h"
#include "suite/shard_pictures.h"
#include "suite/suite_inputs.h"
#include "suite/verdict_text.h"

typedef struct TestOptions {
    SuiteOptions suite;
    JudgeSettings judge;
    const char *junit, *run_id;
    Shard shard;
    bool prune, watch;
} TestOptions;

static const Option test_options[] = {
    {OPTION("update", TestOptions, judge.update, FLAG, NULL,
            "write the missing and failing goldens")},
    {OPTION("allow-drift", TestOptions, judge.allow_drift, FLAG, NULL,
            "pass jobs where only the driver has changed")},
    {OPTION("skip-unchanged", TestOptions, judge.skip_unchanged, FLAG, NULL,
            "pass, undrawn, jobs that are all as recorded")},
    {OPTION("against", TestOptions, judge.against.name, TEXT, "REV",
            "compare with the jobs of a Git revision, not with goldens")},
    {OPTION("prune", TestOptions, prune, FLAG, NULL, "remove goldens that have no job")},
    {OPTION("junit", TestOptions, junit, TEXT, "FILE", "also write JUnit XML")},
    {OPTION("shard", TestOptions, shard, CUSTOM, "I/N", "only the Ith of N shares of the jobs"),
     .parse = shard_parse},
    {RUN_ID_OPTION(TestOptions, run_id, "marks a shard's result for `glbake merge`")},
    {WATCH_OPTION(TestOptions, watch)},
    {0},
};

typedef struct Run {
    SuiteWorkers workers;
    const TestOptions *options;
    Suite suite;
    FrameRange share;
    Progress progress;
    cJSON *jobs;
} Run;

static void judge_task(void *context, size_t task, Text *bytes) {
    Run *run = context;
    suite_workers_judge(&run->workers, &run->suite.jobs.items[run->share.first + task], bytes);
}

static void collect_verdict(void *context, const PoolResult *result) {
    Run *run = context;
    const SuiteJob *job = &run->suite.jobs.items[run->share.first + result->task];
    cJSON *verdict = suite_workers_read_verdict(job, result);
    bool has_passed = verdict_has_passed(verdict);
    bool has_failed_write = verdict_has_problem(verdict, "write");
    if (!has_passed && !has_failed_write && !run->options->judge.against.name &&
        !verdict_has_problem(verdict, "error") && !verdict_has_problem(verdict, "probe") &&
        !verdict_has_problem(verdict, "expect"))
        cJSON_AddStringToObject(verdict, "accept",
                                test_accept_command(job, &run->options->suite.folders,
                                                    &run->options->suite.driver,
                                                    &run->suite.arena));
    cJSON_AddItemToArray(run->jobs, verdict);
    progress_hide(&run->progress);
    if (!result->death && result->log.length)
        fputs(result->log.data, stderr);
    test_print_verdict(verdict, run->options->suite.json);
    progress_advance(&run->progress);
}

static bool judge_jobs(Run *run, Diag *diag) {
    run->share = shard_range(run->options->shard, run->suite.jobs.count);
    if (run->options->judge.update)
        run->workers.settings.spared = suite_inputs(&run->suite);
    progress_init(&run->progress, "", "jobs", run->share.count);
    PoolSettings pool = {
        .task_count = run->share.count, .run = judge_task, .collect = collect_verdict};
    return suite_workers_run(&run->workers, pool, &run->progress, diag);
}

static void add_paths(cJSON *results, const char *key, StringList paths) {
    cJSON *list = cJSON_AddArrayToObject(results, key);
    for (size_t i = 0; i < paths.count; i++)
        cJSON_AddItemToArray(list, cJSON_CreateString(paths.items[i]));
}

// Why the run is not of the whole suite, or NULL.
static const char *why_partial(Run *run) {
    Shard shard = run->options->shard;
    return shard.count > 1
               ? arena_format(&run->suite.arena, "shard %zu of %zu", shard.index, shard.count)
               : run->suite.partial;
}

static void add_suite_lists(Run *run, bool is_whole, cJSON *results, Diag *diag) {
    Orphans orphans = is_whole && !run->options->judge.against.name
                          ? orphans_find(&run->suite, diag)
                          : (Orphans){0};
    add_paths(results, "orphans", orphans.proven);
    add_paths(results, "strays",
              orphans_can_be_told(&run->suite) ? orphans.strays : (StringList){0});
    cJSON_AddBoolToObject(results, "pruned",
                          run->options->prune && orphans_remove(&run->suite, orphans.proven, diag));
    add_paths(results, "libraries", run->suite.libraries);
}

static void write_reports(Run *run, cJSON *results, Diag *diag) {
    const TestOptions *options = run->options;
    ReportSettings settings = {.out = options->suite.folders.out,
                               .junit = options->junit,
                               .partial = why_partial(run),
                               .json = options->suite.json,
                               .is_update = options->judge.update};
    add_suite_lists(run, !settings.partial, results, diag);
    results_publish(results, &settings, diag);
}

// The first shard also looks for orphans, which count only once the shards are merged.
static void leave_shard_file(Run *run, ShardFile *file, const cJSON *results, Diag *diag) {
    Diag faults = {0};
    if (file->count == 1) {
        file->results = cJSON_Duplicate(results, true);
    } else {
        file->results = results_create(cJSON_Duplicate(run->jobs, true));
        add_suite_lists(run, file->index == 1 && !run->suite.partial, file->results, &faults);
        json_set_text(file->results, "partial", run->suite.partial);
    }
    file->pictures = shard_pictures_pack(run->jobs, &run->suite, diag);
    diag_merge(&faults, diag);
    shard_file_write(file, &faults, diag);
    cJSON_Delete(file->results);
    cJSON_Delete(file->pictures);
    diag_finish(&faults);
}

// However this run ends, an earlier one's result must not be merged in its place.
static void forget_earlier_run(const void *parsed, Diag *diag) {
    const TestOptions *options = parsed;
    shard_file_remove_stale(options->suite.folders.out, options->shard.index, options->shard.count,
                            diag);
}

static bool check_usage(Run *run, Diag *diag) {
    const TestOptions *options = run->options;
    Baseline *against = &run->workers.settings.against;
    if (against->name && (options->judge.update || options->prune))
        return diag_error(diag, NOWHERE, "--against uses no goldens, so it cannot go with %s",
                          options->prune ? "--prune" : "--update");
    if (!suite_check_folders(&run->suite, diag) ||
        (against->name &&
         !baseline_find(against, run->suite.files.items[0].path, &run->suite.arena, diag)))
        return false;
    if (options->prune && why_partial(run))
        return diag_error(diag, NOWHERE,
                          "--prune needs a run of the whole suite: all of the --root folder (%s), "
                          "with no --shard, no --case and no --set of cases",
                          options->suite.folders.root);
    if (options->prune && !orphans_can_be_told(&run->suite))
        return diag_error(diag, NOWHERE,
                          "--prune needs a --golden folder that holds nothing else, but \"%s\" "
                          "holds the jobs or the current folder",
                          options->suite.folders.golden);
    return !options->junit ||
           (suite_spares(&run->suite, options->junit, "choose another --junit", diag) &&
            results_check_junit(options->junit, diag));
}

static ExitStatus run_test(void *parsed, StringList operands, Diag *diag) {
    TestOptions *options = parsed;
    Arena arena = {0};
    suite_options_settle(&options->suite, &arena);
    options->judge.out = options->suite.folders.out;
    Run run = {.workers = {.options = &options->suite, .settings = options->judge},
               .options = options,
               .jobs = cJSON_CreateArray()};
    forget_earlier_run(options, diag);
    bool is_ready =
        !diag->errors &&
        suite_find(&run.suite, operands, options->suite.folders, &options->suite.job, diag) &&
        check_usage(&run, diag);
    ShardFile file = {.index = options->shard.index,
                      .count = options->shard.count,
                      .out = options->suite.folders.out};
    if (is_ready && file.count)
        file.identity = run_identity_create(&run.suite, &run.workers.settings, options->run_id);
    file.is_finished = is_ready && judge_jobs(&run, diag);
    cJSON *results = results_create(run.jobs);
    if (file.is_finished)
        write_reports(&run, results, diag);
    if (file.identity)
        leave_shard_file(&run, &file, results, diag);
    cJSON_Delete(file.identity);
    suite_finish(&run.suite);
    arena_finish(&arena);
    return results_finish(results, options->suite.json, diag);
}

const Command test_command = {
    .name = "test",
    .operands = "[PATH...]",
    .summary = "Render jobs and compare them with golden images",
    .description =
        "Render jobs and compare them with golden images. A PATH is a job, or a folder\n"
        "to search for *.json; the default is jobs. In a folder with none, each shader is\n"
        "a job. The status is 1 if any job fails.",
    .groups = (const OptionGroup[]){{"Goldens", test_options, 0}, SUITE_GROUPS, {0}},
    .most_operands = SIZE_MAX,
    .defaults = &(const TestOptions){.suite = SUITE_DEFAULTS},
    .size = sizeof(TestOptions),
    .reports_in_files = true,
    .run = run_test,
    .refused = forget_earlier_run,
};
