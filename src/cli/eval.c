#include "cli/common_options.h"
#include "cli/print.h"
#include "suite/numbers.h"

typedef struct EvalOptions {
    JobOptions job;
    DriverOptions driver;
    const char *source;
    bool json;
} EvalOptions;

static const Option eval_options[] = {
    {OPTION("source", EvalOptions, source, TEXT, "FILE", "GLSL that the expressions may use")},
    {OPTION("json", EvalOptions, json, FLAG, NULL, "print one JSON document")},
    {OPTION(NULL, EvalOptions, job.include_dirs, LIST, "DIR", "look here for #include files"),
     .letter = 'I'},
    {OPTION(NULL, EvalOptions, job.defines, LIST, "NAME[=VALUE]", "define a macro"), .letter = 'D'},
    {OPTION("uniform", EvalOptions, job.uniforms, CUSTOM, "NAME=VALUE", "set a uniform"),
     .letter = 'u', .parse = uniform_option_parse},
    {0},
};

static void set_key(JobOptions *options, const char *path, cJSON *value, const char *option,
                    Arena *arena) {
    const char *json = arena_adopt(arena, memory_require(cJSON_PrintUnformatted(value)));
    *LIST_PUSH(arena, &options->overrides) = (Override){path, json, option};
    cJSON_Delete(value);
}

static void describe_job(EvalOptions *options, StringList expressions, Arena *arena) {
    options->job.takes_expectations = true;
    if (options->source)
        set_key(&options->job, "test.source", cJSON_CreateString(options->source), "--source",
                arena);
    for (size_t i = 0; i < expressions.count; i++) {
        cJSON *expectation = cJSON_Parse("{\"equals\": 0}");
        cJSON_AddStringToObject(expectation, "expr", expressions.items[i]);
        set_key(&options->job, arena_format(arena, "test.expect.%zu", i), expectation,
                expressions.count > 1 ? arena_format(arena, "EXPR %zu", i + 1) : "EXPR", arena);
    }
}

static void print_value(const Numbers *value, Arena *arena) {
    for (size_t i = 0; i < value->columns * value->rows; i++)
        printf("%s%s", i ? " " : "", numbers_spell(value, i, arena));
    putchar('\n');
}

// In the form that "equals" takes.
static cJSON *value_to_json(const Numbers *value, Arena *arena) {
    cJSON *columns = cJSON_CreateArray();
    for (size_t i = 0; i < value->columns * value->rows; i++) {
        if (i % value->rows == 0)
            cJSON_AddItemToArray(columns, cJSON_CreateArray());
        const char *text = numbers_spell(value, i, arena);
        cJSON_AddItemToArray(cJSON_GetArrayItem(columns, (int)(i / value->rows)),
                             isfinite(value->items[i]) ? cJSON_CreateRaw(text)
                                                       : cJSON_CreateString(text));
    }
    while (cJSON_GetArraySize(columns) == 1) {
        cJSON *only = cJSON_DetachItemFromArray(columns, 0);
        cJSON_Delete(columns);
        columns = only;
    }
    return columns;
}

static void print_document(StringList expressions, const Numbers *values, Arena *arena,
                           const Diag *diag) {
    cJSON *document = cJSON_CreateObject();
    cJSON_AddBoolToObject(document, "ok", values != NULL);
    cJSON *list = cJSON_AddArrayToObject(document, "values");
    for (size_t i = 0; values && i < expressions.count; i++) {
        cJSON *entry = cJSON_CreateObject();
        cJSON_AddStringToObject(entry, "expr", expressions.items[i]);
        cJSON_AddStringToObject(entry, "type", numbers_type_name(&values[i], arena));
        cJSON_AddItemToObject(entry, "value", value_to_json(&values[i], arena));
        cJSON_AddItemToArray(list, entry);
    }
    cJSON_AddItemToObject(document, "diagnostics", diag_to_json(diag));
    print_json(document);
}

static ExitStatus run_eval(void *parsed, StringList operands, Diag *diag) {
    EvalOptions *options = parsed;
    Arena arena = {0};
    describe_job(options, operands, &arena);
    RenderContext render_context = render_context_from_options(&options->driver);
    JobFile *file = job_file_create(NULL, &options->job, diag);
    Job *job = file ? job_create(file, 0, diag) : NULL;
    Renderer *renderer = job ? renderer_create(&render_context, job, 16, diag) : NULL;
    const Numbers *values = renderer ? numbers_evaluate(renderer, &arena, diag) : NULL;
    if (options->json)
        print_document(operands, values, &arena, diag);
    for (size_t i = 0; values && !options->json && i < operands.count; i++)
        print_value(&values[i], &arena);
    renderer_destroy(renderer);
    job_destroy(job);
    job_file_destroy(file);
    render_context_leave(&render_context);
    arena_finish(&arena);
    return exit_status_of(diag);
}

const Command eval_command = {
    .name = "eval",
    .operands = "EXPR...",
    .summary = "Print the value of a GLSL expression",
    .description =
        "Print the value of each GLSL expression on a line, with spaces between its\n"
        "components; a matrix goes column by column. Put -- before one that starts with -.",
    .groups = (const OptionGroup[]){{"Options", eval_options, 0},
                                    {"Driver", driver_options, offsetof(EvalOptions, driver)},
                                    {0}},
    .least_operands = 1,
    .most_operands = MOST_EXPECTATIONS,
    .defaults = &(const EvalOptions){.driver = DRIVER_DEFAULTS},
    .size = sizeof(EvalOptions),
    .run = run_eval,
};
