#include "base/markup.h"
#include "base/path.h"
#include "cli/suite_run.h"
#include "mutate/results.h"
#include "mutate/trial.h"
#include "suite/suite_inputs.h"
#include "suite/verdict_text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

// A mutant's frame may take this many times the slowest job, and this many seconds more.
enum { PATIENCE = 10 };

typedef struct MutateOptions {
    SuiteOptions suite;
    double min_score;
    int limit, limit_seed;
    Shard shard;
} MutateOptions;

static const Option mutate_options[] = {
    {OPTION("min-score", MutateOptions, min_score, NUMBER, "PERCENT",
            "exit 1 if fewer are killed (0.8 also means 80)"),
     .min = 0, .max = 100},
    {OPTION("limit", MutateOptions, limit, INT, "N", "try only N mutants, picked at random"),
     .min = 1, .max = INT_MAX},
    {OPTION("limit-seed", MutateOptions, limit_seed, INT, "N", "which ones those are (default 1)"),
     .min = 0, .max = INT_MAX},
    {OPTION("shard", MutateOptions, shard, CUSTOM, "I/N",
            "only the Ith of N shares of the mutants"),
     .parse = shard_parse},
    {0},
};

typedef struct Run {
    SuiteWorkers workers;
    MutateOptions *options;
    Suite suite;
    Plan plan;
    Source substitute; // while zeroed, it stands in for no file
    Progress progress;
    size_t failing; // jobs, with no mutant
    double slowest;
    Diag *diag;
} Run;

static void judge_unchanged(void *context, size_t task, Text *bytes) {
    Run *run = context;
    suite_workers_judge(&run->workers, &run->suite.jobs.items[task], bytes);
}

static void collect_unchanged(void *context, const PoolResult *result) {
    Run *run = context;
    const SuiteJob *job = &run->suite.jobs.items[result->task];
    cJSON *verdict = suite_workers_read_verdict(job, result);
    run->slowest = fmax(run->slowest, json_number(verdict, "seconds"));
    if (!verdict_has_passed(verdict)) {
        Text why = {0};
        verdict_explain(verdict, "      ", &why);
        if (why.length)
            why.data[why.length - 1] = '\0';
        const char *message =
            arena_format(&run->suite.arena, "%s already fails, with no mutant", job->name);
        diag_add(run->diag, (DiagEntry){DIAG_INPUT, IN_FILE(job->source->path), message, why.data});
        run->failing++;
        text_finish(&why);
    }
    cJSON_Delete(verdict);
    progress_advance(&run->progress);
}

static bool check_suite_passes(Run *run) {
    PoolSettings pool = {
        .task_count = run->suite.jobs.count, .run = judge_unchanged, .collect = collect_unchanged};
    progress_init(&run->progress, "with no mutant", "jobs", pool.task_count);
    if (!suite_workers_run(&run->workers, pool, &run->progress, run->diag))
        return false;
    return !run->failing || diag_error(run->diag, NOWHERE,
                                       "a failing job would kill every mutant; make `glbake test` "
                                       "pass first");
}

static bool choose_mutants(Run *run) {
    const MutateOptions *options = run->options;
    Plan *plan = &run->plan;
    if (!plan_init(plan, &run->suite, run->diag))
        return false;
    for (size_t i = 0; i < plan->inline_code.count; i++)
        diag_warning(run->diag, IN_FILE(plan->inline_code.items[i]),
                     "code inside a job is not mutated; move it to a file to have it scored");
    if (!plan->possible)
        diag_warning(run->diag, NOWHERE,
                     "nothing to mutate: these jobs have no code in shader files of their own");
    if (options->limit)
        plan_sample(plan, (size_t)options->limit, (uint64_t)options->limit_seed);
    if (options->shard.count)
        plan_deal(plan, options->shard.index - 1, options->shard.count);
    return true;
}

static void try_mutant(void *context, size_t task, Text *bytes) {
    Run *run = context;
    trial_run(&run->workers.judge, &run->substitute, &run->plan.mutants.items[task], bytes);
}

static void print_survivor(const Mutant *mutant) {
    Arena scratch = {0};
    const Mutation *mutation = mutant->mutation;
    Place place = mutant_place(mutant);
    const char *line =
        arena_format(&scratch, "%s:%d:%d: survived: `%s` %s", place.path, place.line, place.column,
                     mutation->from,
                     *mutation->to ? arena_format(&scratch, "to `%s`", mutation->to) : "dropped");
    puts(markup_one_line(&scratch, line));
    fflush(stdout);
    arena_finish(&scratch);
}

static void collect_mutant(void *context, const PoolResult *result) {
    Run *run = context;
    Mutant *mutant = &run->plan.mutants.items[result->task];
    trial_collect(mutant, result);
    if (mutant->fate == FATE_SURVIVED && !run->options->suite.json) {
        progress_hide(&run->progress);
        print_survivor(mutant);
    }
    progress_advance(&run->progress);
}

static bool try_mutants(Run *run) {
    DriverOptions *driver = &run->options->suite.driver;
    driver->timeout = fmin(driver->timeout, PATIENCE * (run->slowest + 1));
    PoolSettings pool = {
        .task_count = run->plan.mutants.count, .run = try_mutant, .collect = collect_mutant};
    progress_init(&run->progress, "", "mutants", pool.task_count);
    return suite_workers_run(&run->workers, pool, &run->progress, run->diag);
}

static void print_summary(Plan *plan, const char *report) {
    Arena *arena = &plan->arena;
    Tally all = tally_of(plan, NULL);
    if (plan->files.count)
        printf("%s score  killed  survived  file\n", all.of[FATE_SURVIVED] ? "\n" : "");
    for (size_t i = 0; i < plan->files.count; i++) {
        Tally tally = tally_of(plan, plan->files.items[i]);
        printf("%6s  %6zu  %8zu  %s\n", tally_score_text(&tally, arena), tally.killed,
               tally.of[FATE_SURVIVED], markup_one_line(arena, plan->files.items[i]->source.path));
    }
    if (plan->mutants.count < plan->possible)
        printf("Tried %zu of %zu mutants\n", plan->mutants.count, plan->possible);
    if (all.of[FATE_INVALID])
        printf("Not counted: %zu that did not compile\n", all.of[FATE_INVALID]);
    if (all.of[FATE_HUNG] || all.of[FATE_CRASHED])
        printf("Among the killed: %zu hung, %zu crashed\n", all.of[FATE_HUNG],
               all.of[FATE_CRASHED]);
    printf("Report: %s\n", markup_one_line(arena, report));
    printf("%zu killed, %zu survived, score %s\n", all.killed, all.of[FATE_SURVIVED],
           tally_score_text(&all, arena));
}

// A gate with nothing behind it must not pass, though one shard of many may get no mutant.
static bool reaches_min_score(Run *run) {
    const MutateOptions *options = run->options;
    Tally all = tally_of(&run->plan, NULL);
    double least = options->min_score * (options->min_score <= 1 ? 100 : 1);
    if (least > 0 && !all.counted && (options->shard.count <= 1 || !run->plan.possible))
        return diag_error(run->diag, NOWHERE, "no mutant was counted, so --min-score has no score");
    if (!all.counted || all.score >= least - 1e-9)
        return true;
    fflush(stdout);
    fprintf(stderr, "glbake: the score is %s, below the --min-score of %g%%\n",
            tally_score_text(&all, &run->plan.arena), least);
    return false;
}

static ExitStatus run_mutate(void *parsed, StringList operands, Diag *diag) {
    MutateOptions *options = parsed;
    SuiteOptions *shared = &options->suite;
    Arena arena = {0};
    suite_options_settle(shared, &arena);
    // Each mutant is compiled once, and would only push the user's real shaders out of the cache.
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    Run run = {.workers = {.options = shared, .settings.stops_early = true},
               .options = options,
               .diag = diag};
    shared->job.substitute = &run.substitute;
    const char *report = path_join(&arena, shared->folders.out, "mutation.html");
    bool has_run = suite_find(&run.suite, operands, shared->folders, &shared->job, diag) &&
                   suite_check_folders(&run.suite, diag) &&
                   suite_spares(&run.suite, report, "choose another --out", diag) &&
                   check_suite_passes(&run) && choose_mutants(&run) && try_mutants(&run);
    bool has_report = has_run && results_write_page(&run.plan, report, diag);
    if (has_run && !shared->json)
        print_summary(&run.plan, has_report ? report : "not written");
    bool ok = has_run && reaches_min_score(&run) && !diag->errors;
    if (shared->json) {
        cJSON *results = results_to_json(&run.plan);
        cJSON_AddItemToObject(results, "report",
                              has_report ? cJSON_CreateString(report) : cJSON_CreateNull());
        cJSON_AddBoolToObject(results, "ok", ok);
        cJSON_AddItemToObject(results, "diagnostics", diag_to_json(diag));
        print_json(results);
    }
    plan_finish(&run.plan);
    suite_finish(&run.suite);
    arena_finish(&arena);
    return ok ? EXIT_DONE : EXIT_DIFFERENT;
}

const Command mutate_command = {
    .name = "mutate",
    .operands = "[PATH...]",
    .summary = "Say which shader lines the goldens do not protect",
    .description =
        "Make small changes to your shader files, one at a time and in memory, and list\n"
        "those that no job notices. PATHs are as for `glbake test`, and must pass it.",
    .groups = (const OptionGroup[]){{"Mutants", mutate_options, 0}, SUITE_GROUPS, {0}},
    .most_operands = SIZE_MAX,
    .defaults = &(const MutateOptions){.suite = SUITE_DEFAULTS, .limit_seed = 1},
    .size = sizeof(MutateOptions),
    .run = run_mutate,
};
