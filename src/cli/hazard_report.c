#include "cli/hazard_report.h"

#include "base/path.h"
#include "image/png_write.h"

#include <stdio.h>

void hazard_report_init(HazardReport *report, const char *folder, bool prints_text) {
    *report = (HazardReport){folder, prints_text, cJSON_CreateArray(), cJSON_CreateArray()};
}

static bool is_taken(const HazardReport *report, const Job *job, const char *path) {
    const cJSON *entry = NULL;
    cJSON_ArrayForEach(entry, report->found) {
        if (string_equals(cJSON_GetStringValue(cJSON_GetObjectItem(entry, "picture")), path))
            return true;
    }
    return inputs_find(&job->inputs, path) != NULL;
}

// Several layers, and jobs of one name in different folders, each get a picture of their own.
static const char *picture_path(const HazardReport *report, const Job *job, HazardKind kind,
                                Arena *arena) {
    const char *stem = path_join(arena, report->folder,
                                 arena_format(arena, "%s.%s", job->name, hazard_kind_name(kind)));
    const char *path = arena_format(arena, "%s.png", stem);
    for (int number = 2; is_taken(report, job, path); number++)
        path = arena_format(arena, "%s-%d.png", stem, number);
    return path;
}

static cJSON *add_entry(cJSON *list, const char *name, HazardKind kind, const char *message) {
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "job", name);
    cJSON_AddStringToObject(entry, "kind", hazard_kind_name(kind));
    cJSON_AddStringToObject(entry, "message", message);
    cJSON_AddItemToArray(list, entry);
    return entry;
}

static void report_refusal(HazardReport *report, const char *name, const Hazard *hazard) {
    cJSON *entry = add_entry(report->found, name, hazard->kind, hazard->message);
    cJSON_AddStringToObject(entry, "advice", hazard_advice(hazard->kind));
    cJSON_AddStringToObject(entry, "file", hazard->place.path);
    cJSON_AddNumberToObject(entry, "line", hazard->place.line);
    if (report->prints_text)
        printf("     %s: %s\n       %s\n", hazard_kind_name(hazard->kind), hazard->message,
               hazard_advice(hazard->kind));
}

static void report_hazard(HazardReport *report, const Job *job, const char *name,
                          const Hazard *hazard, Diag *diag) {
    if (!hazard->picture.pixels) {
        report_refusal(report, name, hazard);
        return;
    }
    Arena scratch = {0};
    const char *path = picture_path(report, job, hazard->kind, &scratch);
    bool is_saved = image_save_png(&hazard->picture, COMPRESSION_FAST, path, diag);
    cJSON *entry = add_entry(report->found, name, hazard->kind, hazard->message);
    cJSON_AddStringToObject(entry, "advice", hazard_advice(hazard->kind));
    if (is_saved)
        cJSON_AddStringToObject(entry, "picture", path);
    if (hazard->part)
        cJSON_AddStringToObject(entry, "part", hazard->part);
    cJSON_AddNumberToObject(entry, "frame", (double)hazard->frame);
    cJSON_AddNumberToObject(entry, "pixels", (double)hazard->pixels);
    cJSON_AddItemToObject(entry, "at", cJSON_CreateIntArray(hazard->at, 2));
    if (report->prints_text)
        printf("     %s: %s\n       where: %s\n       %s\n", hazard_kind_name(hazard->kind),
               hazard->message, is_saved ? path : "not written", hazard_advice(hazard->kind));
    arena_finish(&scratch);
}

void hazard_report_add(HazardReport *report, const Job *job, const char *name,
                       const Portability *result, Diag *diag) {
    for (size_t i = 0; i < result->hazards.count; i++)
        report_hazard(report, job, name, &result->hazards.items[i], diag);
    for (HazardKind kind = 0; kind < HAZARD_KINDS; kind++) {
        if (!result->not_made[kind])
            continue;
        add_entry(report->not_made, name, kind, result->not_made[kind]);
        if (report->prints_text)
            printf("     %s: not made: %s\n", hazard_kind_name(kind), result->not_made[kind]);
    }
}

void hazard_report_finish(HazardReport *report, cJSON *document) {
    if (document) {
        cJSON_AddItemToObject(document, "findings", report->found);
        cJSON_AddItemToObject(document, "not_made", report->not_made);
    } else {
        cJSON_Delete(report->found);
        cJSON_Delete(report->not_made);
    }
    *report = (HazardReport){0};
}
