#include "cli/common_options.h"
#include "cli/print.h"

typedef struct CheckOptions {
    JobOptions job;
    DriverOptions driver;
    bool json;
} CheckOptions;

static const Option check_options[] = {
    {OPTION("json", CheckOptions, json, FLAG, NULL, "print one JSON document")},
    {0},
};

typedef struct Check {
    const CheckOptions *options;
    Studio studio;
    cJSON *jobs;
    Diag *diag;
} Check;

static void note_result(const Check *check, const char *name, bool is_valid) {
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "job", name);
    cJSON_AddBoolToObject(entry, "ok", is_valid);
    cJSON_AddItemToArray(check->jobs, entry);
    if (!check->options->json)
        printf("%s %s\n", is_valid ? "ok  " : "FAIL", name);
}

static void check_case(Check *check, const JobFile *file, size_t index) {
    Arena scratch = {0};
    Job *job = job_create(file, index, check->diag);
    Renderer *renderer = job ? renderer_create(&check->studio, job, 8, check->diag) : NULL;
    note_result(
        check,
        arena_format(&scratch, "%s%s", file->path, job_file_case_suffix(file, index, &scratch)),
        renderer != NULL);
    renderer_destroy(renderer);
    job_destroy(job);
    arena_finish(&scratch);
}

static void check_file(Check *check, const char *path) {
    JobFile *file = job_file_create(path, &check->options->job, check->diag);
    if (!file || !job_file_check_chosen(file, check->diag))
        note_result(check, path, false);
    for (size_t i = 0; file && i < file->chosen.count && !check->diag->machine_fault; i++)
        check_case(check, file, i);
    job_file_destroy(file);
}

static ExitStatus run_check(void *parsed, StringList operands, Diag *diag) {
    const CheckOptions *options = parsed;
    Check check = {options, studio_from_options(&options->driver), cJSON_CreateArray(), diag};
    for (size_t i = 0; i < operands.count && !diag->machine_fault; i++)
        check_file(&check, operands.items[i]);
    contexts_finish(&check.studio.contexts);

    cJSON *document = cJSON_CreateObject();
    cJSON_AddBoolToObject(document, "ok", !diag->errors);
    cJSON_AddItemToObject(document, "jobs", check.jobs);
    cJSON_AddItemToObject(document, "diagnostics", diag_to_json(diag));
    (options->json ? print_json : cJSON_Delete)(document);
    return exit_status_of(diag);
}

const Command check_command = {
    .name = "check",
    .operands = "JOB...",
    .summary = "Validate jobs and compile their shaders",
    .description = "Validate jobs, compile their shaders and bind their uniforms, without drawing.",
    .groups = (const OptionGroup[]){{"Options", check_options, 0},
                                    {"Job", job_options, offsetof(CheckOptions, job)},
                                    {"Driver", driver_options, offsetof(CheckOptions, driver)},
                                    {0}},
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .defaults = &(const CheckOptions){.driver = DRIVER_DEFAULTS},
    .size = sizeof(CheckOptions),
    .run = run_check,
};
