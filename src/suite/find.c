#include "suite/find.h"

#include "base/file.h"
#include "base/path.h"
#include "suite/discover.h"
#include "suite/goldens.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

// Where there is no root here, a folder of its name elsewhere stands for it.
static bool is_root(Suite *suite, const char *folder) {
    const char *root = suite->folders.root;
    const char *real = file_real_path(&suite->arena, folder);
    return file_is_same_place(folder, root) ||
           (real && !file_exists(root) && string_equals(path_name(real), root));
}

static void note_searched(Suite *suite, const char *folder) {
    const char *real = file_real_path(&suite->arena, folder);
    if (real)
        *LIST_PUSH(&suite->arena, &suite->searched) = real;
}

static bool add_path(Suite *suite, const char *path, Diag *diag) {
    if (string_equals(path, "-"))
        return diag_error(diag, NOWHERE,
                          "a job needs a file to name its goldens, so - cannot be one");
    inputs_announce(path);
    if (!file_exists(path))
        return diag_error(
            diag, IN_FILE(path), "no jobs found: %s%s", strerror(errno),
            string_equals(path, SUITE_DEFAULT_ROOT)
                ? "; name the folder of your jobs or shaders, or start with `glbake init`"
                : "");
    if (!file_is_folder(path)) {
        discover_file(suite, path);
        return true;
    }
    note_searched(suite, path);
    suite->partial = is_root(suite, path) ? NULL : suite->partial;
    return discover_in_folder(suite, path, diag);
}

static int compare_files_by_name(const void *a, const void *b) {
    return strcmp(((const SuiteFile *)a)->name, ((const SuiteFile *)b)->name);
}

static void sort_and_drop_repeats(Suite *suite) {
    SuiteFile *files = suite->files.items;
    qsort(files, suite->files.count, sizeof *files, compare_files_by_name);
    size_t kept = 0;
    for (size_t i = 0; i < suite->files.count; i++) {
        if (!kept || !string_equals(files[kept - 1].name, files[i].name) ||
            !file_is_same_place(files[kept - 1].path, files[i].path))
            files[kept++] = files[i];
    }
    suite->files.count = kept;
}

static void add_cases(Suite *suite, SuiteFile *source) {
    Arena *arena = &suite->arena;
    source->file = job_file_create(source->path, source->options, &source->diag);
    for (size_t i = 0; i < (source->file ? source->file->chosen.count : 1); i++) {
        const char *suffix = source->file ? job_file_case_suffix(source->file, i, arena) : "";
        *LIST_PUSH(arena, &suite->jobs) =
            (SuiteJob){arena_format(arena, "%s%s", source->name, suffix), suffix, source, i};
    }
}

static int compare_jobs_by_name(const void *a, const void *b) {
    return strcmp((*(const SuiteJob *const *)a)->name, (*(const SuiteJob *const *)b)->name);
}

const SuiteJob *suite_job_named(const Suite *suite, const char *name) {
    const SuiteJob *key = &(SuiteJob){.name = name};
    const SuiteJob **found =
        bsearch(&key, suite->by_name, suite->jobs.count, sizeof key, compare_jobs_by_name);
    return found ? *found : NULL;
}

static bool check_name(Suite *suite, size_t rank, Diag *diag) {
    const SuiteJob *job = suite->by_name[rank];
    const char *last = path_name(job->name);
    if (path_is_only_dots(last))
        return diag_error(diag, IN_FILE(job->source->path),
                          "a name of dots alone cannot name a golden; rename the file");
    const SuiteJob *rival = NULL;
    if (rank && string_equals(suite->by_name[rank - 1]->name, job->name))
        rival = suite->by_name[rank - 1];
    else if (string_is_digits(last) && strlen(last) >= 4)
        rival = suite_job_named(suite, path_folder(&suite->arena, job->name));
    return !rival || diag_error(diag, IN_FILE(job->source->path),
                                "the job \"%s\" would share its goldens with %s; rename one, or "
                                "give a --root above both",
                                job->name, rival->source->path);
}

static bool index_names(Suite *suite, Diag *diag) {
    suite->by_name = ARENA_NEW(&suite->arena, const SuiteJob *, suite->jobs.count);
    for (size_t i = 0; i < suite->jobs.count; i++)
        suite->by_name[i] = &suite->jobs.items[i];
    qsort(suite->by_name, suite->jobs.count, sizeof *suite->by_name, compare_jobs_by_name);
    bool ok = true;
    for (size_t i = 0; i < suite->jobs.count; i++)
        ok &= check_name(suite, i, diag);
    return ok;
}

static bool changes_cases(const JobOptions *options) {
    bool changes = options->case_glob;
    for (size_t i = 0; i < options->overrides.count; i++)
        changes |= override_changes_cases(&options->overrides.items[i]);
    return changes;
}

// A folder of shaders need not be called jobs to be the whole suite.
static bool is_only_folder(const Suite *suite, const char *path) {
    bool has_discovered = false;
    for (size_t i = 0; i < suite->files.count; i++)
        has_discovered |= suite->files.items[i].options->is_discovered;
    return has_discovered && file_is_folder(path) && !file_exists(suite->folders.root) &&
           string_equals(suite->folders.root, SUITE_DEFAULT_ROOT);
}

bool suite_find(Suite *suite, StringList paths, SuiteFolders folders, const JobOptions *options,
                Diag *diag) {
    *suite = (Suite){.folders = folders,
                     .plain_options = *options,
                     .discovered_options = *options,
                     .must_discover = options->is_discovered,
                     .partial = "only the paths that were named"};
    suite->plain_options.takes_expectations = true;
    suite->plain_options.is_discovered = false;
    suite->discovered_options.is_discovered = true;
    note_searched(suite, folders.root);
    bool ok = paths.count || add_path(suite, folders.root, diag);
    for (size_t i = 0; i < paths.count; i++)
        ok &= add_path(suite, paths.items[i], diag);
    if (!ok)
        return false;
    if (paths.count == 1 && is_only_folder(suite, paths.items[0])) {
        suite->folders.root = paths.items[0];
        suite->partial = NULL;
    }
    sort_and_drop_repeats(suite);
    for (size_t i = 0; i < suite->files.count; i++)
        add_cases(suite, &suite->files.items[i]);
    if (changes_cases(options))
        suite->partial = "only some cases";
    if (!suite->jobs.count)
        return diag_error(diag, NOWHERE, "no jobs found: no case matches --case \"%s\"",
                          options->case_glob);
    return index_names(suite, diag);
}

// Goldens could once be kept among the jobs, and those that are there still serve.
static bool has_goldens_among_jobs(Suite *suite) {
    const char *golden = suite->folders.golden;
    for (size_t i = 0; i < suite->jobs.count; i++) {
        const SuiteJob *job = &suite->jobs.items[i];
        if (file_is_same_place(golden, job->source->root) &&
            file_exists(arena_format(&suite->arena, "%s/%s" RECORD_ENDING, golden, job->name)))
            return true;
    }
    return false;
}

bool suite_check_folders(Suite *suite, Diag *diag) {
    return discover_check_folder(suite, "--out", suite->folders.out, diag) &&
           (has_goldens_among_jobs(suite) ||
            discover_check_folder(suite, "--golden", suite->folders.golden, diag));
}

void suite_finish(Suite *suite) {
    for (size_t i = 0; i < suite->files.count; i++) {
        job_file_destroy(suite->files.items[i].file);
        diag_finish(&suite->files.items[i].diag);
    }
    input_set_finish(&suite->inputs);
    text_finish(&suite->faulty_text);
    arena_finish(&suite->arena);
    *suite = (Suite){0};
}

Job *suite_job_load(const SuiteJob *job, Diag *diag) {
    diag_merge(diag, &job->source->diag);
    return job->source->file ? job_create(job->source->file, job->case_index, diag) : NULL;
}
