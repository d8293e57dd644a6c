#include "suite/verdict.h"

#include "compare/comparison_json.h"

static const char *const outcome_names[] = {"passed", "unchanged", "updated", "drift", "failed"};

Finding *verdict_add(Verdict *verdict, Findings *findings, const char *kind, const char *format,
                     ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(&verdict->arena, format, arguments);
    va_end(arguments);
    Finding *finding = LIST_PUSH(&verdict->arena, findings);
    *finding = (Finding){.kind = kind, .message = message};
    return finding;
}

static void add_text(cJSON *object, const char *key, const char *text) {
    cJSON_AddItemToObject(object, key, text ? cJSON_CreateString(text) : cJSON_CreateNull());
}

static void add_finding(cJSON *list, const Finding *finding) {
    cJSON *item = cJSON_CreateObject();
    add_text(item, "kind", finding->kind);
    add_text(item, "message", finding->message);
    if (finding->files.count)
        cJSON_AddItemToObject(
            item, "files",
            cJSON_CreateStringArray(finding->files.items, (int)finding->files.count));
    if (finding->place.line) {
        add_text(item, "file", finding->place.path);
        cJSON_AddNumberToObject(item, "line", finding->place.line);
        cJSON_AddNumberToObject(item, "column", finding->place.column);
    }
    if (finding->at) {
        cJSON_AddItemToObject(item, "at", cJSON_CreateIntArray(finding->at, 2));
        cJSON_AddNumberToObject(item, "frame", finding->at[2]);
    }
    cJSON_AddItemToArray(list, item);
}

static void add_diag(cJSON *problems, cJSON *warnings, const Diag *diag, const char *error_kind) {
    for (size_t i = 0; i < diag->entries.count; i++) {
        const DiagEntry *entry = &diag->entries.items[i];
        bool is_warning = entry->kind == DIAG_WARNING;
        Text text = {0};
        diag_entry_format(entry, false, &text);
        text.data[text.length - 1] = '\0';
        add_finding(is_warning ? warnings : problems,
                    &(Finding){.kind = is_warning ? "warning" : error_kind,
                               .message = text.data,
                               .place = entry->place});
        text_finish(&text);
    }
}

static void add_findings(cJSON *object, const Verdict *verdict) {
    cJSON *problems = cJSON_AddArrayToObject(object, "problems");
    cJSON *causes = cJSON_AddArrayToObject(object, "causes");
    cJSON *warnings = cJSON_AddArrayToObject(object, "warnings");
    add_diag(problems, warnings, &verdict->diag, "error");
    add_diag(problems, warnings, &verdict->output,
             verdict->output.machine_fault ? "write" : "error");
    for (size_t i = 0; i < verdict->problems.count; i++)
        add_finding(problems, &verdict->problems.items[i]);
    for (size_t i = 0; i < verdict->causes.count; i++)
        add_finding(causes, &verdict->causes.items[i]);
    cJSON *advice = cJSON_AddArrayToObject(object, "advice");
    for (size_t i = 0; i < verdict->advice.count; i++)
        add_finding(advice, &verdict->advice.items[i]);
}

static cJSON *frame_to_json(const FailedFrame *frame) {
    cJSON *item = cJSON_CreateObject();
    cJSON_AddNumberToObject(item, "frame", (double)frame->number);
    cJSON_AddNumberToObject(item, "time", frame->time);
    add_text(item, "expected", frame->expected);
    add_text(item, "actual", frame->actual);
    add_text(item, "diff", frame->diff);
    if (frame->is_compared)
        comparison_add_to_json(&frame->comparison, item);
    return item;
}

cJSON *verdict_to_json(const Verdict *verdict) {
    cJSON *object = cJSON_CreateObject();
    add_text(object, "name", verdict->job->name);
    add_text(object, "file", verdict->job->source->path);
    add_text(object, "status", outcome_names[verdict->outcome]);
    cJSON_AddBoolToObject(object, "passed", verdict->has_passed);
    cJSON_AddNumberToObject(object, "seconds", round(verdict->seconds * 1000) / 1000);
    add_text(object, "driver", verdict->driver);
    add_text(object, "alpha", verdict->alpha);
    cJSON_AddNumberToObject(object, "frame_count", (double)verdict->frame_count);
    cJSON_AddNumberToObject(object, "failed_frames", (double)verdict->failed_count);
    cJSON_AddNumberToObject(object, "written_frames", (double)verdict->written_count);
    add_findings(object, verdict);
    add_text(object, "passes_with", verdict->passes_with);
    cJSON *frames = cJSON_AddArrayToObject(object, "frames");
    for (size_t i = 0; i < verdict->frames.count; i++)
        cJSON_AddItemToArray(frames, frame_to_json(&verdict->frames.items[i]));
    return object;
}

void verdict_finish(Verdict *verdict) {
    diag_finish(&verdict->diag);
    diag_finish(&verdict->output);
    arena_finish(&verdict->arena);
    *verdict = (Verdict){0};
}
