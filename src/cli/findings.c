#include "cli/findings.h"

#include "base/path.h"
#include "image/png_write.h"

#include <stdio.h>

void findings_init(Findings *findings, const char *folder, bool prints_text) {
    *findings = (Findings){folder, prints_text, cJSON_CreateArray(), cJSON_CreateArray()};
}

static bool is_taken(const Findings *findings, const Job *job, const char *path) {
    const cJSON *entry = NULL;
    cJSON_ArrayForEach(entry, findings->found) {
        if (string_equals(cJSON_GetStringValue(cJSON_GetObjectItem(entry, "picture")), path))
            return true;
    }
    return inputs_find(&job->inputs, path) != NULL;
}

// Several layers, and jobs of one name in different folders, each get a picture of their own.
static const char *picture_path(const Findings *findings, const Job *job, FindingKind kind,
                                Arena *arena) {
    const char *stem = path_join(arena, findings->folder,
                                 arena_format(arena, "%s.%s", job->name, finding_kind_name(kind)));
    const char *path = arena_format(arena, "%s.png", stem);
    for (int number = 2; is_taken(findings, job, path); number++)
        path = arena_format(arena, "%s-%d.png", stem, number);
    return path;
}

static cJSON *add_entry(cJSON *list, const char *name, FindingKind kind, const char *message) {
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "job", name);
    cJSON_AddStringToObject(entry, "kind", finding_kind_name(kind));
    cJSON_AddStringToObject(entry, "message", message);
    cJSON_AddItemToArray(list, entry);
    return entry;
}

static void report_finding(Findings *findings, const Job *job, const char *name,
                           const Finding *finding, Diag *diag) {
    Arena scratch = {0};
    const char *path = picture_path(findings, job, finding->kind, &scratch);
    bool is_saved = image_save_png(&finding->picture, COMPRESSION_FAST, path, diag);
    cJSON *entry = add_entry(findings->found, name, finding->kind, finding->message);
    cJSON_AddStringToObject(entry, "advice", finding_advice(finding->kind));
    if (is_saved)
        cJSON_AddStringToObject(entry, "picture", path);
    if (finding->part)
        cJSON_AddStringToObject(entry, "part", finding->part);
    cJSON_AddNumberToObject(entry, "frame", (double)finding->frame);
    cJSON_AddNumberToObject(entry, "pixels", (double)finding->pixels);
    cJSON_AddItemToObject(entry, "at", cJSON_CreateIntArray(finding->at, 2));
    if (findings->prints_text)
        printf("     %s: %s\n       where: %s\n       %s\n", finding_kind_name(finding->kind),
               finding->message, is_saved ? path : "not written", finding_advice(finding->kind));
    arena_finish(&scratch);
}

void findings_report(Findings *findings, const Job *job, const char *name,
                     const Portability *result, Diag *diag) {
    for (size_t i = 0; i < result->findings.count; i++)
        report_finding(findings, job, name, &result->findings.items[i], diag);
    for (FindingKind kind = 0; kind < FINDING_KINDS; kind++) {
        if (!result->not_made[kind])
            continue;
        add_entry(findings->not_made, name, kind, result->not_made[kind]);
        if (findings->prints_text)
            printf("     %s: not made: %s\n", finding_kind_name(kind), result->not_made[kind]);
    }
}

void findings_finish(Findings *findings, cJSON *document) {
    if (document) {
        cJSON_AddItemToObject(document, "findings", findings->found);
        cJSON_AddItemToObject(document, "not_made", findings->not_made);
    } else {
        cJSON_Delete(findings->found);
        cJSON_Delete(findings->not_made);
    }
    *findings = (Findings){0};
}
