#include "suite/find.h"

#include "base/file.h"
#include "base/path.h"
#include "suite/walk.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

// The end of `path` that lies below `root`, or NULL.
static const char *part_below(Arena *arena, const char *path, const char *root) {
    const char *part = "";
    while (*path_name(path) && !string_equals(path_name(path), "..")) {
        if (!string_equals(path_name(path), "."))
            part = *part ? path_join(arena, path_name(path), part) : path_name(path);
        path = path_folder(arena, path);
        if (file_is_same_place(path, root))
            return part;
    }
    return NULL;
}

// The path as typed comes first, so that a folder linked into the root keeps the link's name.
static const char *part_below_root(Arena *arena, const char *path, const char *root) {
    const char *part = part_below(arena, path, root);
    const char *folder = path_folder(arena, path);
    const char *real = part ? NULL : arena_adopt(arena, realpath(*folder ? folder : ".", NULL));
    return real ? part_below(arena, path_join(arena, real, path_name(path)), root) : part;
}

static void add_file(Suite *suite, const char *folder, const char *relative) {
    Arena *arena = &suite->arena;
    const char *path = path_join(arena, folder, relative);
    const char *inside = part_below_root(arena, path, suite->folders.root);
    const char *own_root = *folder ? folder : ".";
    *LIST_PUSH(arena, &suite->files) =
        (SuiteFile){.path = string_equals(path, "-") ? "./-" : path,
                    .name = path_without_extension(arena, inside ? inside : relative),
                    .root = inside ? suite->folders.root : own_root};
}

// Where there is no root here, a folder of its name elsewhere stands for it.
static bool is_root(Suite *suite, const char *folder) {
    const char *root = suite->folders.root;
    const char *real = arena_adopt(&suite->arena, realpath(folder, NULL));
    return file_is_same_place(folder, root) ||
           (real && !file_exists(root) && string_equals(path_name(real), root));
}

static bool add_path(Suite *suite, const char *path, Diag *diag) {
    if (string_equals(path, "-"))
        return diag_error(diag, NOWHERE,
                          "a job needs a file to name its goldens, so - cannot be one");
    if (!file_exists(path))
        return diag_error(diag, IN_FILE(path), "no jobs found: %s", strerror(errno));
    if (!file_is_folder(path)) {
        add_file(suite, path_folder(&suite->arena, path), path_name(path));
        return true;
    }
    Walk walk = {.arena = &suite->arena,
                 .top = path,
                 .left_out = {suite->folders.golden, suite->folders.out},
                 .follows_links = true,
                 .diag = diag};
    bool ok = walk_folder(&walk);
    size_t before = suite->files.count;
    for (size_t i = 0; i < walk.files.count; i++) {
        const char *relative = walk.files.items[i];
        if (!path_has_extension(relative, ".json"))
            continue;
        if (path_name(relative)[0] == '_')
            *LIST_PUSH(&suite->arena, &suite->bases) = path_join(&suite->arena, path, relative);
        else
            add_file(suite, path, relative);
    }
    suite->partial = is_root(suite, path) ? NULL : suite->partial;
    return ok && (suite->files.count > before ||
                  diag_error(diag, IN_FILE(path), "no jobs found: it holds no *.json files"));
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

static void add_cases(Suite *suite, SuiteFile *source, const JobOptions *options) {
    Arena *arena = &suite->arena;
    source->file = job_file_create(source->path, options, &source->diag);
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

bool suite_find(Suite *suite, StringList paths, SuiteFolders folders, const JobOptions *options,
                Diag *diag) {
    *suite = (Suite){.folders = folders, .partial = "only the paths that were named"};
    bool ok = paths.count || add_path(suite, folders.root, diag);
    for (size_t i = 0; i < paths.count; i++)
        ok &= add_path(suite, paths.items[i], diag);
    if (!ok)
        return false;
    sort_and_drop_repeats(suite);
    for (size_t i = 0; i < suite->files.count; i++)
        add_cases(suite, &suite->files.items[i], options);
    if (changes_cases(options))
        suite->partial = "only some cases";
    if (!suite->jobs.count)
        return diag_error(diag, NOWHERE, "no jobs found: no case matches --case \"%s\"",
                          options->case_glob);
    return index_names(suite, diag);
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
