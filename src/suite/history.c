#include "suite/history.h"

#include "base/file.h"
#include "base/path.h"
#include "suite/git.h"

#define COMMITS_TO_TRY "--max-count=32"

bool baseline_find(Baseline *baseline, const char *file, Arena *arena, Diag *diag) {
    const char *why = "";
    baseline->top = git_top(file, arena, &why);
    if (!baseline->top)
        return diag_error(diag, IN_FILE(file), "--against needs a Git checkout: %s", why);
    baseline->commit = git_commit(baseline->top, baseline->name, arena);
    return baseline->commit ||
           diag_error(diag, NOWHERE, "--against: Git has no commit \"%s\"; %s", baseline->name,
                      git_is_shallow(baseline->top)
                          ? "this clone is shallow, so run `git fetch --unshallow`, or fetch that "
                            "commit"
                          : "check the name, or run `git fetch`");
}

static Revision *open_revision(History *history, const char *top, const char *commit) {
    for (size_t i = 0; i < COUNT_OF(history->revisions); i++) {
        Revision *known = history->revisions[i];
        if (known && string_equals(known->commit, commit) && string_equals(known->top, top))
            return known;
    }
    Revision **oldest = &history->revisions[history->opened++ % COUNT_OF(history->revisions)];
    revision_destroy(*oldest);
    return *oldest = revision_create(top, commit);
}

void history_finish(History *history) {
    for (size_t i = 0; i < COUNT_OF(history->revisions); i++)
        revision_destroy(history->revisions[i]);
    *history = (History){0};
}

static void load_case(EarlierJob *earlier, const char *suffix) {
    const JobFile *file = earlier->file;
    size_t i = 0;
    while (i < file->chosen.count &&
           !string_equals(job_file_case_suffix(file, i, &earlier->diag.arena), suffix))
        i++;
    earlier->is_new = i == file->chosen.count;
    earlier->job = earlier->is_new ? NULL : job_create(file, i, &earlier->diag);
}

void history_load(History *history, const Baseline *baseline, const SuiteJob *job,
                  EarlierJob *earlier) {
    Revision *revision = open_revision(history, baseline->top, baseline->commit);
    revision->untracked = revision->failure = NULL;
    *earlier = (EarlierJob){.options = *job->source->file->options};
    Arena *arena = &earlier->diag.arena;
    const char *path = job->source->path;
    earlier->options.view = &revision->view;
    earlier->commit = arena_format(arena, "%.10s", baseline->commit);
    earlier->is_new = !revision->view.resolve(&revision->view, path, arena);
    if (!earlier->is_new)
        earlier->file = job_file_create(path, &earlier->options, &earlier->diag);
    // A job that Git does not keep would only be compared with itself.
    if (earlier->file && string_equals(revision->untracked, file_real_path(arena, path)))
        earlier->is_new = true;
    else if (earlier->file)
        load_case(earlier, job->case_suffix);
    if (revision->untracked)
        earlier->untracked = arena_string(arena, revision->untracked);
    if (revision->failure) {
        diag_error(&earlier->diag, NOWHERE, "%s", revision->failure);
        job_destroy(earlier->job);
        earlier->job = NULL;
        earlier->is_new = false;
    }
}

void earlier_job_finish(EarlierJob *earlier) {
    job_destroy(earlier->job);
    job_file_destroy(earlier->file);
    diag_finish(&earlier->diag);
    *earlier = (EarlierJob){0};
}

static bool is_as_recorded(const EarlierJob *earlier, const Record *record, Arena *arena) {
    Record found = record_of_job(earlier->job, &earlier->options, arena);
    return found.references == record->references && digests_equal(&found.inputs, &record->inputs);
}

// The latest commits that changed one of these files.
static StringList commits_of(const char *top, StringList files, Arena *arena) {
    StringList command = {0};
    for (const char *const *word =
             GIT_ARGUMENTS("--literal-pathspecs", "rev-list", COMMITS_TO_TRY, "HEAD", "--");
         *word; word++)
        *LIST_PUSH(arena, &command) = *word;
    for (size_t i = 0; i < files.count; i++) {
        if (files.items[i] && path_is_within(files.items[i], top))
            *LIST_PUSH(arena, &command) = files.items[i];
    }
    *LIST_PUSH(arena, &command) = NULL;
    return git_lines(top, command.items, arena, NULL);
}

// A record is mostly committed with its inputs, but may come before or after them.
static StringList likely_commits(const char *top, const SuiteJob *job, const Record *record,
                                 const char *stem, Arena *arena) {
    StringList files = {0};
    *LIST_PUSH(arena, &files) =
        file_real_path(arena, arena_format(arena, "%s" RECORD_ENDING, stem));
    StringList commits = commits_of(top, files, arena);
    StringList likely = {0};
    if (commits.count)
        *LIST_PUSH(arena, &likely) = commits.items[0];
    const char *folder = path_folder(arena, job->source->file->inputs.files.items[0]->identity);
    for (size_t i = 0; i < record->inputs.count; i++)
        *LIST_PUSH(arena, &files) =
            file_tidy_path(arena, path_join(arena, folder, record->inputs.items[i].name));
    commits = commits_of(top, files, arena);
    for (size_t i = 0; i < commits.count; i++)
        *LIST_PUSH(arena, &likely) = commits.items[i];
    return likely;
}

void history_load_recorded(History *history, const SuiteJob *job, const Record *record,
                           const char *stem, EarlierJob *earlier) {
    Arena scratch = {0};
    const char *why = "";
    const char *top = git_top(job->source->path, &scratch, &why);
    StringList commits = top ? likely_commits(top, job, record, stem, &scratch) : (StringList){0};
    *earlier = (EarlierJob){0};
    for (size_t i = 0; i < commits.count && !earlier->job; i++) {
        history_load(history, &(Baseline){.top = top, .commit = commits.items[i]}, job, earlier);
        if (!earlier->job || !is_as_recorded(earlier, record, &scratch))
            earlier_job_finish(earlier);
    }
    if (!top)
        diag_error(&earlier->diag, NOWHERE, "run in a Git clone with its history (%s)", why);
    else if (!earlier->job)
        diag_error(&earlier->diag, NOWHERE, "%s",
                   git_is_shallow(top) ? "this clone is shallow: run `git fetch --unshallow`, or "
                                         "set fetch-depth: 0 on GitHub, GIT_DEPTH: 0 on GitLab"
                                       : "no commit has the recorded inputs: `git fetch` and merge "
                                         "the one that does, or run --update");
    arena_finish(&scratch);
}
