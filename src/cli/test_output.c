#include "cli/test_output.h"

#include "base/markup.h"
#include "cli/print.h"
#include "suite/advice.h"
#include "suite/verdict_text.h"

#include <stdlib.h>
#include <string.h>

enum { RED = 31, GREEN = 32, YELLOW = 33, CYAN = 36 };

static void print_heading(const cJSON *verdict) {
    bool has_passed = verdict_has_passed(verdict);
    const char *label = has_passed ? "ok" : "FAIL";
    int color = has_passed ? GREEN : RED;
    Arena scratch = {0};
    const char *note = "";
    if (verdict_has_status(verdict, "drift")) {
        label = has_passed ? "drift" : "DRIFT";
        color = YELLOW;
        note = has_passed ? " (allowed)" : "";
    } else if (verdict_has_status(verdict, "updated")) {
        size_t written = (size_t)json_number(verdict, "written_frames");
        label = "wrote";
        color = CYAN;
        note = arena_format(&scratch, " (%zu golden%s)", written, plural(written));
    } else if (verdict_has_status(verdict, "unchanged")) {
        note = " (unchanged, so skipped)";
    }
    if (stream_has_color(stdout))
        printf("\033[1;%dm%-5s\033[0m", color, label);
    else
        printf("%-5s", label);
    printf(" %s%s\n", markup_one_line(&scratch, json_text(verdict, "name")), note);
    arena_finish(&scratch);
}

void test_print_verdict(const cJSON *verdict, bool is_quiet) {
    if (!is_quiet) {
        Text explanation = {0};
        verdict_explain(verdict, "      ", &explanation);
        print_heading(verdict);
        fputs(explanation.length ? explanation.data : "", stdout);
        fflush(stdout);
        text_finish(&explanation);
    }
    const cJSON *warning = NULL;
    cJSON_ArrayForEach(warning, cJSON_GetObjectItem(verdict, "warnings")) {
        fprintf(stderr, "%s\n", json_text(warning, "message"));
    }
}

void test_print_annotations(const cJSON *results, FILE *stream) {
    if (!string_equals(getenv("GITHUB_ACTIONS"), "true"))
        return;
    Text text = {0};
    const cJSON *verdict = NULL;
    cJSON_ArrayForEach(verdict, cJSON_GetObjectItem(results, "jobs")) {
        if (!verdict_has_passed(verdict) || verdict_has_status(verdict, "drift"))
            verdict_annotate(verdict, &text);
    }
    fputs(text.length ? text.data : "", stream);
    text_finish(&text);
}

static void print_paths(const cJSON *paths, const char *heading, Arena *arena) {
    const cJSON *path = NULL;
    if (cJSON_GetArraySize(paths))
        puts(heading);
    cJSON_ArrayForEach(path, paths) {
        printf("      %s\n", markup_one_line(arena, path->valuestring));
    }
}

void test_print_summary(const cJSON *results) {
    Arena scratch = {0};
    const cJSON *jobs = cJSON_GetObjectItem(results, "jobs");
    size_t libraries = (size_t)cJSON_GetArraySize(cJSON_GetObjectItem(results, "libraries"));
    print_paths(cJSON_GetObjectItem(results, "orphans"),
                cJSON_IsTrue(cJSON_GetObjectItem(results, "pruned"))
                    ? "Removed these goldens, which had no job:"
                    : "These goldens have no job; --prune removes them:",
                &scratch);
    print_paths(
        cJSON_GetObjectItem(results, "strays"),
        "These have no job, and no record shows them to be goldens, so --prune leaves them:",
        &scratch);
    if (libraries)
        printf("Left alone: %zu shader file%s with no entry point of a fragment shader\n",
               libraries, plural(libraries));
    Text advice = {0};
    advice_summarise(jobs, &advice);
    fputs(text_move(&advice, &scratch), stdout);
    if (!cJSON_GetArraySize(jobs))
        printf("Nothing was tested: %s has no jobs\n", json_text(results, "partial"));
    else if (!json_number(results, "drawn") && !json_number(results, "failed"))
        puts("Nothing was drawn: every job is unchanged");
    if (json_number(results, "drifted") > 0)
        printf("Drift: %.0f drew otherwise, and only because of the driver\n",
               json_number(results, "drifted"));
    if (json_number(results, "failed") + json_number(results, "drifted") > 0)
        printf("Report: %s\n", markup_one_line(&scratch, json_text(results, "report")));
    printf("%.0f passed, %.0f failed\n", json_number(results, "passed"),
           json_number(results, "failed"));
    arena_finish(&scratch);
}

static void add_option(Text *command, const char *option, const char *value) {
    markup_add_shell_word(command, option);
    markup_add_shell_word(command, value);
}

static void add_job_options(Text *command, const JobOptions *options, Arena *arena) {
    for (size_t i = 0; i < options->overrides.count; i++) {
        const Override *override = &options->overrides.items[i];
        add_option(command, "--set", arena_format(arena, "%s=%s", override->path, override->value));
    }
    if (options->scale > 0)
        add_option(command, "--scale", arena_format(arena, "%.15g", options->scale));
    for (size_t i = 0; i < options->include_dirs.count; i++)
        add_option(command, "-I", options->include_dirs.items[i]);
    for (size_t i = 0; i < options->defines.count; i++)
        add_option(command, "-D", options->defines.items[i]);
    for (size_t i = 0; i < options->pictures.count; i++)
        add_option(command, "-i", options->pictures.items[i]);
    for (size_t i = 0; i < options->uniforms.count; i++) {
        const Override *uniform = &options->uniforms.items[i];
        add_option(command, "-u", arena_format(arena, "%s=%s", uniform->path, uniform->value));
    }
    if (options->dialect)
        add_option(command, "--dialect", options->dialect);
    if (options->is_discovered)
        markup_add_shell_word(command, "--discover");
}

static const char *as_literal_glob(const char *name, Arena *arena) {
    Text glob = {0};
    for (; *name; name++)
        text_format(&glob, "%s%c", strchr("*?[", *name) ? "\\" : "", *name);
    return text_move(&glob, arena);
}

// It comes last in the command, where a merge can replace it.
static const char *out_option(const char *out, Arena *arena) {
    Text option = {0};
    text_add(&option, "");
    if (!string_equals(out, SUITE_DEFAULT_OUT))
        add_option(&option, "--out", out);
    return text_move(&option, arena);
}

const char *test_accept_command_moved(const char *command, const char *old_out, const char *new_out,
                                      Arena *arena) {
    int kept = (int)strlen(command) - (int)strlen(out_option(old_out, arena));
    return arena_format(arena, "%.*s%s", kept, command, out_option(new_out, arena));
}

const char *test_accept_command(const SuiteJob *job, const SuiteFolders *folders,
                                const DriverOptions *driver, Arena *arena) {
    const SuiteFile *source = job->source;
    Text command = {0};
    text_add(&command, "glbake test --update");
    markup_add_shell_word(
        &command, arena_format(arena, "%s%s", *source->path == '-' ? "./" : "", source->path));
    if (*job->case_suffix)
        add_option(&command, "--case", as_literal_glob(job->case_suffix + 1, arena));
    if (!string_equals(source->root, SUITE_DEFAULT_ROOT))
        add_option(&command, "--root", source->root);
    if (!string_equals(folders->golden, SUITE_DEFAULT_GOLDEN))
        add_option(&command, "--golden", folders->golden);
    if (driver->context.backend != BACKEND_AUTO)
        add_option(&command, "--backend", backend_names[driver->context.backend]);
    if (driver->context.device != DEVICE_ANY)
        add_option(&command, "--device", arena_format(arena, "%d", driver->context.device));
    if (driver->context.kind != DRIVER_ANY)
        add_option(&command, "--device", driver_kind_names[driver->context.kind]);
    add_job_options(&command, source->options, arena);
    text_add(&command, out_option(folders->out, arena));
    return text_move(&command, arena);
}
