#include "suite/orphans.h"

#include "base/file.h"
#include "base/file_write.h"
#include "base/path.h"
#include "suite/owner.h"
#include "suite/suite_inputs.h"
#include "suite/walk.h"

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

static bool is_in_suite(const Suite *suite, const char *path) {
    for (size_t i = 0; i < suite->files.count; i++) {
        if (file_is_same_place(suite->files.items[i].path, path))
            return true;
    }
    return false;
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
            return false;
    }
}

// What one stem of the golden folder is known to be.
typedef struct Stem {
    const char *name;
    bool is_in_use;
    Record record; // zeroed if it has none
} Stem;

// The files of a stem mostly come one after another, so `last` spares reading its record again.
static const Stem *study_stem(Suite *suite, const char *name, Stem *last) {
    if (string_equals(last->name, name))
        return last;
    Arena *arena = &suite->arena;
    const SuiteFolders *folders = &suite->folders;
    *last = (Stem){.name = name, .is_in_use = is_stem_of_a_job(suite, name)};
    Diag faults = {0};
    if (!last->is_in_use)
        record_read(&last->record, path_join(arena, folders->golden, name), arena, &faults);
    // A bare shader is tested only when it is named, and suites may share a golden folder.
    const char *owner = owner_find(&last->record, name, path_join(arena, folders->root, name),
                                   folders->golden, arena);
    last->is_in_use |= owner && !is_in_suite(suite, owner);
    diag_finish(&faults);
    return last;
}

static void sort_file(Suite *suite, const char *relative, Stem stems[2], Orphans *orphans) {
    Arena *arena = &suite->arena;
    bool is_picture = string_equals(path_extension(relative), GOLDEN_ENDING);
    if (!is_picture && !string_equals(path_extension(relative), RECORD_ENDING))
        return;
    const char *name = path_without_extension(arena, relative);
    const char *path = path_join(arena, suite->folders.golden, relative);
    const Stem *own = study_stem(suite, name, &stems[0]);
    const Stem *sequence = is_picture && string_is_digits(path_name(name))
                               ? study_stem(suite, path_folder(arena, name), &stems[1])
                               : &(Stem){0};
    if (own->is_in_use || sequence->is_in_use || suite_may_read(suite, path))
        return;
    bool is_proven = is_picture
                         ? record_lists(&own->record, path) || record_lists(&sequence->record, path)
                         : own->record.format;
    *LIST_PUSH(arena, is_proven ? &orphans->proven : &orphans->strays) = path;
}

static bool holds_folder(Arena *arena, const char *outer, const char *inner) {
    const char *outer_path = file_real_path(arena, outer);
    const char *inner_path = file_real_path(arena, inner);
    return outer_path && inner_path && path_is_within(inner_path, outer_path);
}

bool orphans_can_be_told(Suite *suite) {
    return !holds_folder(&suite->arena, suite->folders.golden, ".") &&
           !holds_folder(&suite->arena, suite->folders.golden, suite->folders.root);
}

Orphans orphans_find(Suite *suite, Diag *diag) {
    Arena *arena = &suite->arena;
    const SuiteFolders *folders = &suite->folders;
    Walk walk = {.arena = arena,
                 .top = folders->golden,
                 .left_out = {folders->out, folders->root},
                 .diag = diag};
    Orphans orphans = {0};
    Stem stems[2] = {0};
    if (!file_is_folder(folders->golden) || !walk_folder(&walk))
        return orphans;
    for (size_t i = 0; i < walk.files.count; i++)
        sort_file(suite, walk.files.items[i], stems, &orphans);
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
