#include "base/limits.h"
#include "base/machine.h"
#include "cli/common_options.h"
#include "cli/print.h"
#include "gl/mediump.h"
#include "image/deflate.h"

typedef struct InfoOptions {
    DriverOptions driver;
    bool json;
} InfoOptions;

static const Option info_options[] = {
    {OPTION("json", InfoOptions, json, FLAG, NULL, "print one JSON document")},
    {0},
};

static void add_strings(cJSON *document, const char *key, StringList strings) {
    cJSON *list = cJSON_AddArrayToObject(document, key);
    for (size_t i = 0; i < strings.count; i++)
        cJSON_AddItemToArray(list, cJSON_CreateString(strings.items[i]));
}

static void add_driver(cJSON *document, const DriverInfo *driver, Diag *diag) {
    cJSON_AddStringToObject(document, "backend", backend_names[driver->backend]);
    cJSON_AddStringToObject(document, "platform", driver->platform);
    cJSON_AddStringToObject(document, "surface", driver->uses_pbuffer ? "pbuffer" : "none");
    cJSON_AddStringToObject(document, "api", driver->is_es ? "gles" : "gl");
    cJSON_AddStringToObject(document, "kind", driver_kind_names[driver->kind]);
    cJSON_AddStringToObject(document, "vendor", driver->vendor);
    cJSON_AddStringToObject(document, "renderer", driver->renderer);
    cJSON_AddStringToObject(document, "version", driver->version);
    cJSON_AddStringToObject(document, "glsl_version", driver->glsl_version);
    cJSON_AddNumberToObject(document, "mediump_bits", mediump_measure_bits(driver, diag));
    cJSON_AddNumberToObject(document, "max_texture_size", driver->max_texture_size);
    cJSON_AddNumberToObject(document, "max_target_size", driver->max_target_size);
    cJSON_AddNumberToObject(document, "max_texture_units", driver->max_texture_units);
    cJSON_AddNumberToObject(document, "max_attributes", driver->max_attributes);
    cJSON_AddNumberToObject(document, "max_line_width", driver->max_line_width);
    cJSON_AddNumberToObject(document, "max_point_size", driver->max_point_size);
    add_strings(document, "missing_extensions", driver->missing_extensions);
}

static void print_text(const cJSON *document) {
    for (const cJSON *item = document->child; item; item = item->next) {
        if (cJSON_IsString(item))
            printf("%-18s %s\n", item->string, item->valuestring);
        else if (cJSON_IsNumber(item))
            printf("%-18s %d\n", item->string, item->valueint);
        int index = 0;
        for (const cJSON *entry = item->child; entry; entry = entry->next, index++)
            printf("%-18s %d: %s\n", index ? "" : item->string, index, entry->valuestring);
    }
}

static ExitStatus run_info(void *parsed, StringList operands, Diag *diag) {
    (void)operands;
    const InfoOptions *options = parsed;
    RenderContext render_context = render_context_from_options(&options->driver);
    const DriverInfo *driver = render_context_open(&render_context, DESKTOP_UNUSED, diag);
    cJSON *document = cJSON_CreateObject();
    cJSON_AddBoolToObject(document, "ok", driver != NULL);
    cJSON_AddStringToObject(document, "glbake", GLBAKE_VERSION);
    cJSON_AddStringToObject(document, "deflate", deflate_fast_library());
    cJSON_AddNumberToObject(document, "cores", machine_cores());
    cJSON_AddNumberToObject(document, "memory_mib", floor((double)machine_memory() / MIB));
    if (driver)
        add_driver(document, driver, diag);
    add_strings(document, "devices", contexts_list_devices(&render_context.contexts));
    // With no context, the error already lists them.
    if (driver || options->json)
        add_strings(document, "tried", render_context.contexts.failures);
    if (!options->json)
        print_text(document);
    (options->json ? print_json : cJSON_Delete)(document);
    render_context_leave(&render_context);
    return exit_status_of(diag);
}

const Command info_command = {
    .name = "info",
    .operands = "",
    .summary = "Show the back end, the driver and its limits",
    .description = "Show the back end, the driver and its limits, and each way to a context that\n"
                   "was tried and rejected. With no context, also say what to install.",
    .groups = (const OptionGroup[]){{"Options", info_options, 0},
                                    {"Driver", driver_options, offsetof(InfoOptions, driver)},
                                    {0}},
    .defaults = &(const InfoOptions){.driver = DRIVER_DEFAULTS},
    .size = sizeof(InfoOptions),
    .run = run_info,
};
