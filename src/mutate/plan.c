#include "mutate/plan.h"

#include "base/random.h"

#include <stdlib.h>
#include <string.h>

// However a job reached the file, it then has one name.
static const char *shown_path(Arena *arena, const Source *source) {
    const char *here = arena_adopt(arena, realpath(".", NULL));
    bool is_below =
        here && string_starts_with(source->identity, here) && source->identity[strlen(here)] == '/';
    return arena_string(arena, is_below ? source->identity + strlen(here) + 1 : source->path);
}

static ShaderFile *file_for(Plan *plan, const Source *source) {
    for (size_t i = 0; i < plan->files.count; i++) {
        if (string_equals(plan->files.items[i]->source.identity, source->identity))
            return plan->files.items[i];
    }
    Arena *arena = &plan->arena;
    ShaderFile *file = ARENA_NEW(arena, ShaderFile, 1);
    file->source = (Source){.kind = SOURCE_FILE,
                            .path = shown_path(arena, source),
                            .identity = arena_string(arena, source->identity),
                            .bytes = arena_copy(arena, source->bytes, source->size),
                            .size = source->size};
    file->has_line = ARENA_NEW(arena, bool, source->size);
    *LIST_PUSH(arena, &plan->files) = file;
    return file;
}

static void note_inline_code(Plan *plan, const Source *source) {
    for (size_t i = 0; i < plan->inline_code.count; i++) {
        if (string_equals(plan->inline_code.items[i], source->path))
            return;
    }
    *LIST_PUSH(&plan->arena, &plan->inline_code) = arena_string(&plan->arena, source->path);
}

static void note_line(Plan *plan, ShaderFile *file, const SourceLine *line, const SuiteJob *job) {
    Arena *arena = &plan->arena;
    if (!file->jobs.count || file->jobs.items[file->jobs.count - 1] != job)
        *LIST_PUSH(arena, &file->jobs) = job;
    // The file may have been cut short since an earlier job read it.
    if (line->offset + line->code.length > file->source.size || file->has_line[line->offset])
        return;
    file->has_line[line->offset] = true;
    Span code = {arena_copy(arena, line->code.text, line->code.length), line->code.length};
    *LIST_PUSH(arena, &file->lines) = (SourceLine){&file->source, line->offset, code, false};
}

static void note_unit(Plan *plan, const Preprocessor *preprocessor, const SuiteJob *job) {
    const Source *source = NULL;
    ShaderFile *file = NULL;
    for (size_t i = 0; i < preprocessor->lines.count; i++) {
        const SourceLine *line = preprocessor->lines.items[i].line;
        if (preprocessor->lines.items[i].is_compiled == TRUTH_NO || line->is_added ||
            !line_is_mutable(line))
            continue;
        if (line->source != source) {
            source = line->source;
            file = source->kind == SOURCE_FILE ? file_for(plan, source) : NULL;
            if (!file && !source->origins)
                note_inline_code(plan, source);
        }
        if (file)
            note_line(plan, file, line, job);
    }
}

static bool note_job(Plan *plan, const SuiteJob *job, Diag *diag) {
    Diag faults = {0};
    Job *loaded = suite_job_load(job, &faults);
    for (size_t i = 0; loaded && i < loaded->load.materials.count; i++) {
        for (ShaderStage stage = 0; stage < STAGE_COUNT; stage++)
            note_unit(plan, &loaded->load.materials.items[i]->source->stages[stage].preprocessor,
                      job);
    }
    bool ok = loaded != NULL;
    // Warnings are for `test` to give.
    if (!ok)
        diag_merge(diag, &faults);
    job_destroy(loaded);
    diag_finish(&faults);
    return ok;
}

static int compare_files(const void *a, const void *b) {
    return strcmp((*(ShaderFile *const *)a)->source.path, (*(ShaderFile *const *)b)->source.path);
}

static int compare_lines(const void *a, const void *b) {
    size_t first = ((const SourceLine *)a)->offset;
    size_t second = ((const SourceLine *)b)->offset;
    return (first > second) - (first < second);
}

static void add_mutants(Plan *plan, ShaderFile *file) {
    qsort(file->lines.items, file->lines.count, sizeof *file->lines.items, compare_lines);
    file->mutations = mutations_find(&plan->arena, &file->lines);
    for (size_t i = 0; i < file->mutations.count; i++)
        *LIST_PUSH(&plan->arena, &plan->mutants) =
            (Mutant){.file = file, .mutation = &file->mutations.items[i]};
}

bool plan_init(Plan *plan, const Suite *suite, Diag *diag) {
    *plan = (Plan){0};
    bool ok = true;
    for (size_t i = 0; i < suite->jobs.count; i++)
        ok &= note_job(plan, &suite->jobs.items[i], diag);
    if (plan->files.count)
        qsort(plan->files.items, plan->files.count, sizeof *plan->files.items, compare_files);
    for (size_t i = 0; i < plan->files.count; i++)
        add_mutants(plan, plan->files.items[i]);
    plan->possible = plan->mutants.count;
    return ok;
}

void plan_finish(Plan *plan) {
    arena_finish(&plan->arena);
    *plan = (Plan){0};
}

static int compare_keys(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a;
    uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

void plan_sample(Plan *plan, size_t limit, uint64_t seed) {
    size_t count = plan->mutants.count;
    if (count <= limit)
        return;
    uint64_t *keys = ARENA_NEW(&plan->arena, uint64_t, count);
    for (size_t i = 0; i < count; i++)
        keys[i] = random_key(seed, i);
    qsort(keys, count, sizeof *keys, compare_keys);
    plan->mutants.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (random_key(seed, i) < keys[limit])
            plan->mutants.items[plan->mutants.count++] = plan->mutants.items[i];
    }
}

void plan_deal(Plan *plan, size_t first, size_t step) {
    size_t kept = 0;
    for (size_t i = first; i < plan->mutants.count; i += step)
        plan->mutants.items[kept++] = plan->mutants.items[i];
    plan->mutants.count = kept;
}
