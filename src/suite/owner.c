#include "suite/owner.h"

#include "base/file.h"
#include "base/markup.h"
#include "base/path.h"
#include "suite/job_kind.h"

#include <string.h>

// The file's own name stays, though it be a link: the job is called by it.
static const char *absolute(const char *path, Arena *arena) {
    const char *folder = file_real_path(arena, path_folder(arena, path));
    return folder ? path_join(arena, folder, path_name(path)) : path;
}

static const char *folder_above(const char *golden, Arena *arena) {
    return file_tidy_path(arena, path_join(arena, golden, "../"));
}

const char *owner_name(const char *job_path, const char *golden, Arena *arena) {
    const char *job = absolute(job_path, arena);
    const char *from = file_real_path(arena, folder_above(golden, arena));
    if (!from || !path_is_within(job, from))
        from = file_real_path(arena, ".");
    return markup_one_line(arena, from ? path_between(arena, from, job) : job);
}

// Goldens that were copied or moved along with a job still name the job that they came from.
static bool could_be_named(const char *path, const char *name, Arena *arena) {
    const char *whole = absolute(path, arena);
    const char *const forms[] = {whole, path_without_extension(arena, whole)};
    for (const char *end = path_name(name);; end++) {
        size_t length = (size_t)(end - name);
        for (size_t i = 0; i < COUNT_OF(forms) && (!*end || *end == '@' || *end == DRIVER_MARK);
             i++) {
            size_t start = strlen(forms[i]) > length ? strlen(forms[i]) - length : 0;
            if (start && forms[i][start - 1] == '/' && strncmp(forms[i] + start, name, length) == 0)
                return true;
        }
        if (!*end)
            return false;
    }
}

static bool is_same_job(const char *a, const char *b, Arena *arena) {
    return string_equals(absolute(a, arena), absolute(b, arena));
}

const char *owner_find(const Record *record, const char *name, const char *job_path,
                       const char *golden, Arena *arena) {
    if (!record->inputs.count)
        return NULL;
    const char *beside =
        path_join(arena, path_folder(arena, job_path), record->inputs.items[0].name);
    const char *const places[] = {
        record->job ? path_join(arena, folder_above(golden, arena), record->job) : beside,
        record->job ? record->job : beside};
    const char *found = NULL;
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        if (is_same_job(places[i], job_path, arena))
            return job_path;
        if (!found && file_exists(places[i]) && could_be_named(places[i], name, arena))
            found = places[i];
    }
    return found;
}

bool owner_is(const char *job_path, const char *name, const char *golden, Record *record,
              Arena *arena) {
    Diag reported_later = {0};
    record_read(record, path_join(arena, golden, name), arena, &reported_later);
    diag_finish(&reported_later);
    if (owner_find(record, name, job_path, golden, arena) != job_path)
        *record = (Record){0};
    return record->format > 0;
}

static const char *recorded_owner(const SuiteJob *job, const char *name, const char *golden,
                                  Arena *arena) {
    Diag ignored = {0};
    Record record;
    record_read(&record, path_join(arena, golden, name), arena, &ignored);
    diag_finish(&ignored);
    return owner_find(&record, name, job->source->path, golden, arena);
}

// A still called a/0001 has the golden that frame 1 of a sequence called a has.
static const char *owner_of_a_frame(const SuiteJob *job, PictureSet goldens, const char *golden,
                                    Arena *arena) {
    const char *last = path_name(job->name);
    if (!goldens.job->timeline.is_sequence)
        return string_is_digits(last) && strlen(last) >= 4 && last != job->name
                   ? recorded_owner(job, path_folder(arena, job->name), golden, arena)
                   : NULL;
    StringList records = pictures_list_frames(goldens, 0, RECORD_ENDING, arena);
    const char *owner = NULL;
    for (size_t i = 0; i < records.count && !owner; i++) {
        const char *frame = path_without_extension(arena, path_name(records.items[i]));
        owner = recorded_owner(job, path_join(arena, job->name, frame), golden, arena);
    }
    return owner;
}

// Goldens with no record belong to the job's file rather than to a shader of the same name.
static const char *owner_by_name(const SuiteJob *job, PictureSet goldens, Arena *arena) {
    const char *json =
        arena_format(arena, "%s.json", path_without_extension(arena, job->source->path));
    bool has_goldens = file_exists(arena_format(arena, "%s" GOLDEN_ENDING, goldens.stem)) ||
                       pictures_list_frames(goldens, 0, GOLDEN_ENDING, arena).count;
    return has_goldens && file_exists(json) && json_kind(json) != JSON_OTHER ? json : NULL;
}

bool owner_allows_update(const SuiteJob *job, const Record *record, PictureSet goldens,
                         const char *golden, Diag *diag) {
    Arena *arena = &diag->arena;
    const char *path = job->source->path;
    const char *owner = record->format ? owner_find(record, job->name, path, golden, arena)
                                       : owner_by_name(job, goldens, arena);
    if (!owner || is_same_job(owner, path, arena))
        owner = owner_of_a_frame(job, goldens, golden, arena);
    return !owner || is_same_job(owner, path, arena) ||
           diag_error(diag, IN_FILE(path),
                      "the goldens of \"%s\" are those of %s, so --update leaves them; rename one "
                      "of the two, or remove those goldens and their record to hand the name over",
                      job->name, owner);
}
