#include "mutate/results.h"

#include "suite/html_report.h"

#include <math.h>

static const char *const fate_names[FATE_COUNT] = {"untried", "survived", "invalid",
                                                   "failed",  "hung",     "crashed"};

Tally tally_of(const Plan *plan, const ShaderFile *file) {
    Tally tally = {0};
    for (size_t i = 0; i < plan->mutants.count; i++)
        tally.of[plan->mutants.items[i].fate] += !file || plan->mutants.items[i].file == file;
    tally.killed = tally.of[FATE_FAILED] + tally.of[FATE_HUNG] + tally.of[FATE_CRASHED];
    tally.counted = tally.killed + tally.of[FATE_SURVIVED];
    tally.score = tally.counted ? 100.0 * (double)tally.killed / (double)tally.counted : NAN;
    return tally;
}

const char *tally_score_text(const Tally *tally, Arena *arena) {
    if (!tally->counted)
        return "-";
    size_t tenths = 1000 * tally->killed / tally->counted;
    return arena_format(arena, "%zu.%zu%%", tenths / 10, tenths % 10);
}

Place mutant_place(const Mutant *mutant) {
    return source_place(&mutant->file->source, mutant->mutation->offset);
}

static void add_tally(cJSON *object, Tally tally) {
    cJSON_AddNumberToObject(object, "killed", (double)tally.killed);
    for (Fate fate = FATE_SURVIVED; fate < FATE_COUNT; fate++)
        cJSON_AddNumberToObject(object, fate_names[fate], (double)tally.of[fate]);
    cJSON_AddItemToObject(object, "score",
                          tally.counted ? cJSON_CreateNumber(tally.score) : cJSON_CreateNull());
}

static cJSON *mutant_to_json(const Mutant *mutant) {
    const Mutation *mutation = mutant->mutation;
    Place start = mutant_place(mutant);
    Place end = source_place(&mutant->file->source, mutation->offset + mutation->length);
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "file", start.path);
    cJSON_AddNumberToObject(object, "line", start.line);
    cJSON_AddNumberToObject(object, "column", start.column);
    cJSON_AddNumberToObject(object, "end_line", end.line);
    cJSON_AddNumberToObject(object, "end_column", end.column);
    cJSON_AddStringToObject(object, "kind", mutation->kind);
    cJSON_AddStringToObject(object, "from", mutation->from);
    cJSON_AddStringToObject(object, "to", mutation->to);
    cJSON_AddStringToObject(object, "fate", fate_names[mutant->fate]);
    if (mutant->killer)
        cJSON_AddStringToObject(object, "job", mutant->killer->name);
    return object;
}

static cJSON *file_to_json(const Plan *plan, const ShaderFile *file) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "file", file->source.path);
    add_tally(object, tally_of(plan, file));
    cJSON *jobs = cJSON_AddArrayToObject(object, "jobs");
    for (size_t i = 0; i < file->jobs.count; i++)
        cJSON_AddItemToArray(jobs, cJSON_CreateString(file->jobs.items[i]->name));
    return object;
}

cJSON *results_to_json(const Plan *plan) {
    cJSON *results = cJSON_CreateObject();
    add_tally(results, tally_of(plan, NULL));
    cJSON_AddNumberToObject(results, "possible", (double)plan->possible);
    cJSON *survivors = cJSON_AddArrayToObject(results, "survivors");
    cJSON *others = cJSON_AddArrayToObject(results, "others");
    for (size_t i = 0; i < plan->mutants.count; i++) {
        const Mutant *mutant = &plan->mutants.items[i];
        if (mutant->fate != FATE_UNTRIED)
            cJSON_AddItemToArray(mutant->fate == FATE_SURVIVED ? survivors : others,
                                 mutant_to_json(mutant));
    }
    cJSON *files = cJSON_AddArrayToObject(results, "files");
    for (size_t i = 0; i < plan->files.count; i++)
        cJSON_AddItemToArray(files, file_to_json(plan, plan->files.items[i]));
    cJSON *names = cJSON_AddArrayToObject(results, "not_mutated");
    for (size_t i = 0; i < plan->inline_code.count; i++)
        cJSON_AddItemToArray(names, cJSON_CreateString(plan->inline_code.items[i]));
    return results;
}

bool results_write_page(const Plan *plan, const char *path, Diag *diag) {
    cJSON *results = results_to_json(plan);
    cJSON *entry = cJSON_GetObjectItem(results, "files")->child;
    for (size_t i = 0; i < plan->files.count; i++, entry = entry->next) {
        const Source *source = &plan->files.items[i]->source;
        cJSON_AddStringToObject(entry, "source", source->bytes + source_text_start(source));
    }
    bool ok = html_page_write("src/mutate/mutation.js", results, path, diag);
    cJSON_Delete(results);
    return ok;
}
