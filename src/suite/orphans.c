#include "suite/orphans.h"

#include "base/file.h"
#include "base/file_write.h"
#include "base/path.h"
#include "suite/goldens.h"
#include "suite/record.h"
#include "suite/suite_inputs.h"
#include "suite/walk.h"

#include <stdlib.h>
#include <unistd.h>

// Such a job's cases are unknown, so all that might be its own are kept.
static bool has_fault(const SuiteJob *job) {
    Diag reported_elsewhere = {0};
    Job *loaded = suite_job_load(job, &reported_elsewhere);
    bool is_faulty = !loaded;
    job_destroy(loaded);
    diag_finish(&reported_elsewhere);
    return is_faulty;
}

// A bare shader is tested only when it is named, but its record says which file it is.
static bool is_stem_of_a_shader(Suite *suite, const char *stem) {
    Arena *arena = &suite->arena;
    Diag ignored = {0};
    Record record;
    PictureSet goldens = {.stem = path_join(arena, suite->folders.golden, stem)};
    bool is_read = record_read(&record, goldens, arena, &ignored) && record.inputs.count;
    diag_finish(&ignored);
    const char *folder = path_join(arena, suite->folders.root, path_folder(arena, stem));
    return is_read && !path_has_extension(record.inputs.items[0].name, ".json") &&
           file_exists(path_join(arena, folder, record.inputs.items[0].name));
}

static bool is_stem_of_a_job(Suite *suite, const char *stem) {
    for (const char *at = path_name(stem);; at++) {
        if (*at && *at != '@' && *at != DRIVER_MARK)
            continue;
        const SuiteJob *job =
            suite_job_named(suite, arena_copy(&suite->arena, stem, (size_t)(at - stem)));
        if (job && (*at != '@' || has_fault(job)))
            return true;
        if (!*at)
            return is_stem_of_a_shader(suite, stem);
    }
}

static bool is_orphan(Suite *suite, const char *relative) {
    bool is_picture = string_equals(path_extension(relative), GOLDEN_ENDING);
    if (!is_picture && !string_equals(path_extension(relative), RECORD_ENDING))
        return false;
    const char *stem = path_without_extension(&suite->arena, relative);
    return !is_stem_of_a_job(suite, stem) &&
           !(is_picture && string_is_digits(path_name(stem)) &&
             is_stem_of_a_job(suite, path_folder(&suite->arena, stem)));
}

static bool holds_folder(Arena *arena, const char *outer, const char *inner) {
    const char *outer_path = arena_adopt(arena, realpath(outer, NULL));
    const char *inner_path = arena_adopt(arena, realpath(inner, NULL));
    return outer_path && inner_path &&
           string_starts_with(path_join(arena, inner_path, ""), path_join(arena, outer_path, ""));
}

bool orphans_can_be_told(Suite *suite) {
    return !holds_folder(&suite->arena, suite->folders.golden, ".") &&
           !holds_folder(&suite->arena, suite->folders.golden, suite->folders.root);
}

StringList orphans_find(Suite *suite, Diag *diag) {
    Arena *arena = &suite->arena;
    const SuiteFolders *folders = &suite->folders;
    Walk walk = {.arena = arena,
                 .top = folders->golden,
                 .left_out = {folders->out, folders->root},
                 .diag = diag};
    StringList orphans = {0};
    if (!file_is_folder(folders->golden) || !walk_folder(&walk))
        return orphans;
    for (size_t i = 0; i < walk.files.count; i++) {
        const char *path = path_join(arena, folders->golden, walk.files.items[i]);
        if (is_orphan(suite, walk.files.items[i]) && !suite_may_read(suite, path))
            *LIST_PUSH(arena, &orphans) = path;
    }
    return orphans;
}

bool orphans_remove(Suite *suite, StringList orphans, Diag *diag) {
    bool ok = true;
    for (size_t i = 0; i < orphans.count; i++) {
        ok &= file_remove(orphans.items[i], diag);
        const char *folder = path_folder(&suite->arena, orphans.items[i]);
        while (!file_is_same_place(folder, suite->folders.golden) && rmdir(folder) == 0)
            folder = path_folder(&suite->arena, folder);
    }
    return ok;
}
