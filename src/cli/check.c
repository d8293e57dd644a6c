#include "base/file.h"
#include "cli/common_options.h"
#include "cli/hazard_report.h"
#include "cli/print.h"
#include "suite/frame_check.h"

typedef struct CheckOptions {
    JobOptions job;
    DriverOptions driver;
    bool json, portability;
    const char *out;
} CheckOptions;

static const Option check_options[] = {
    {OPTION("portability", CheckOptions, portability, FLAG, NULL,
            "also draw every frame, and say what will differ on other drivers")},
    {OPTION("out", CheckOptions, out, TEXT, "DIR",
            "where the pictures of findings go (default: glbake-out)")},
    {OPTION("json", CheckOptions, json, FLAG, NULL, "print one JSON document")},
    {0},
};

typedef struct Check {
    const CheckOptions *options;
    RenderContext render_context;
    cJSON *jobs;
    Diag *diag;
    HazardReport report;
} Check;

static void note_host(const Check *check, const MaterialSpec *spec, cJSON *shaders) {
    const char *file = (spec->fragment ? spec->fragment : spec->vertex)->path;
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "part", spec->field.path);
    cJSON_AddStringToObject(entry, "file", file);
    cJSON_AddStringToObject(entry, "dialect", spec->host->name);
    cJSON_AddStringToObject(entry, "reason", spec->host_reason);
    cJSON_AddItemToArray(shaders, entry);
    if (!check->options->json)
        printf("     %s (%s): the host is %s, as %s\n", spec->field.path, file, spec->host->name,
               spec->host_reason);
}

// `job` is NULL if it could not be loaded.
static void note_result(const Check *check, const char *name, const Job *job, bool is_valid) {
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "job", name);
    cJSON_AddBoolToObject(entry, "ok", is_valid);
    cJSON *shaders = cJSON_AddArrayToObject(entry, "shaders");
    cJSON_AddItemToArray(check->jobs, entry);
    if (!check->options->json)
        printf("%s %s\n", is_valid ? "ok  " : "FAIL", name);
    for (size_t i = 0; job && !job->test.expect.count && i < job->load.materials.count; i++) {
        if (job->load.materials.items[i]->host_reason)
            note_host(check, job->load.materials.items[i], shaders);
    }
}

// Probes are written for the job as it stands, not for another --size or --frames.
static bool moves_probes(const JobOptions *options) {
    static const char *const keys[] = {"size", "time", "frames", "duration", "fps", "start"};
    for (size_t i = 0; i < options->overrides.count; i++) {
        for (size_t k = 0; k < COUNT_OF(keys); k++) {
            if (override_is_under(&options->overrides.items[i], keys[k]))
                return true;
        }
    }
    return false;
}

static void check_case(Check *check, const JobFile *file, size_t index) {
    Arena scratch = {0};
    const char *name =
        arena_format(&scratch, "%s%s", file->path, job_file_case_suffix(file, index, &scratch));
    Job *job = job_create(file, index, check->diag);
    bool is_valid =
        job && frame_check_validate_ignore(job, check->diag) &&
        (moves_probes(&check->options->job) || frame_check_validate_probes(job, check->diag));
    Renderer *renderer =
        is_valid ? renderer_create(&check->render_context, job, 8, check->diag) : NULL;
    is_valid = renderer != NULL;
    renderer_destroy(renderer);
    Portability result = {0};
    bool was_checked = is_valid && (!check->options->portability || job->test.expect.count ||
                                    portability_check(&result, &check->render_context, file, index,
                                                      job, check->diag));
    note_result(check, name, job, was_checked && !result.hazards.count);
    if (was_checked)
        hazard_report_add(&check->report, job, name, &result, check->diag);
    portability_finish(&result);
    job_destroy(job);
    arena_finish(&scratch);
}

static void check_file(Check *check, const char *path, const JobOptions *options) {
    JobFile *file = job_file_create(path, options, check->diag);
    if (!file || !job_file_check_chosen(file, check->diag))
        note_result(check, path, NULL, false);
    for (size_t i = 0; file && i < file->chosen.count && !check->diag->machine_fault; i++)
        check_case(check, file, i);
    job_file_destroy(file);
}

static void check_folder(Check *check, const char *path) {
    Suite suite;
    SuiteFolders folders = {SUITE_DEFAULT_ROOT, SUITE_DEFAULT_GOLDEN, NULL};
    if (suite_find(&suite, (StringList){&path, 1, 1}, folders, &check->options->job, check->diag)) {
        for (size_t i = 0; i < suite.files.count && !check->diag->machine_fault; i++) {
            const SuiteFile *source = &suite.files.items[i];
            if (!source->file || source->file->chosen.count)
                check_file(check, source->path, source->options);
        }
    }
    suite_finish(&suite);
}

static ExitStatus run_check(void *parsed, StringList operands, Diag *diag) {
    CheckOptions *options = parsed;
    options->job.takes_expectations = true;
    Check check = {options, render_context_from_options(&options->driver), cJSON_CreateArray(),
                   .diag = diag};
    hazard_report_init(&check.report, options->out, !options->json);
    for (size_t i = 0; i < operands.count && !diag->machine_fault; i++) {
        if (file_is_folder(operands.items[i]))
            check_folder(&check, operands.items[i]);
        else
            check_file(&check, operands.items[i], &options->job);
    }
    render_context_leave(&check.render_context);

    bool has_findings = cJSON_GetArraySize(check.report.found) > 0;
    cJSON *document = cJSON_CreateObject();
    cJSON_AddBoolToObject(document, "ok", !diag->errors && !has_findings);
    cJSON_AddItemToObject(document, "jobs", check.jobs);
    hazard_report_finish(&check.report, options->portability ? document : NULL);
    cJSON_AddItemToObject(document, "diagnostics", diag_to_json(diag));
    (options->json ? print_json : cJSON_Delete)(document);
    return has_findings && !diag->errors ? EXIT_DIFFERENT : exit_status_of(diag);
}

const Command check_command = {
    .name = "check",
    .operands = "PATH...",
    .summary = "Validate jobs and compile their shaders",
    .description =
        "Validate jobs, compile their shaders and bind their uniforms, without drawing.\n"
        "A PATH is a job, or a folder as for `glbake test`.\n"
        "Say which host each shader is taken for, and why.\n"
        "With --portability, draw them under varied conditions and exit 1 on a finding:\n"
        "nan, loop-limit, precision, unstable, unset or browser.",
    .groups = (const OptionGroup[]){{"Options", check_options, 0},
                                    {"Job", job_options, offsetof(CheckOptions, job)},
                                    {"Driver", driver_options, offsetof(CheckOptions, driver)},
                                    {0}},
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .defaults = &(const CheckOptions){.driver = DRIVER_DEFAULTS, .out = "glbake-out"},
    .size = sizeof(CheckOptions),
    .run = run_check,
};
