#include "base/file_write.h"

#include "base/file.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_STOP_MILLISECONDS = 5000, MOST_FOLDER_TRIES = 4 };

static atomic_int writes_under_way;
static atomic_bool is_stopping;
static WriteObserver *write_observer;
static bool is_last_step_left;
static _Atomic(const char *) growing_temporary;

// A file on its way to `target`. Both are NULL for one that is written in place.
typedef struct Draft {
    const char *temporary, *target;
    int descriptor; // of the temporary
} Draft;

void file_observe_writes(WriteObserver *observer, bool leaves_last_step) {
    write_observer = observer;
    is_last_step_left = leaves_last_step;
}

static void announce_write(const char *target, const char *temporary) {
    if (write_observer)
        write_observer(target, temporary);
}

static int put_in_place(const Draft *draft) {
    return is_last_step_left || rename(draft->temporary, draft->target) == 0 ? 0 : errno;
}

int file_write_descriptor(int descriptor, const void *bytes, size_t size) {
    while (size) {
        ssize_t written = TEMP_FAILURE_RETRY(write(descriptor, bytes, size));
        if (written < 0 && file_wait_to_retry(descriptor, POLLOUT))
            continue;
        if (written < 0)
            return errno;
        bytes = (const char *)bytes + written;
        size -= (size_t)written;
    }
    return 0;
}

static int write_and_close(int descriptor, const OutputFile *file) {
    int error = file_write_descriptor(descriptor, file->bytes, file->size);
    return close(descriptor) != 0 && !error ? errno : error;
}

static int make_folders(Arena *scratch, const char *folder) {
    if (!*folder || file_exists(folder))
        return 0;
    // Making "new" for "new/../a.png" would let the path reach a file that no check has seen.
    if (string_equals(path_name(folder), ".."))
        return ENOENT;
    int error = make_folders(scratch, path_folder(scratch, folder));
    if (!error && mkdir(folder, 0777) != 0 && errno != EEXIST)
        error = errno;
    return error;
}

static int open_temporary(Arena *scratch, Draft *draft) {
    const char *folder = path_folder(scratch, draft->target);
    // Random, since runs on several machines may share the folder. mkstemp would ignore the umask.
    uint64_t unique = 0;
    if (getrandom(&unique, sizeof unique, 0) < 0)
        return errno;
    const char *name = arena_format(scratch, ".glbake-%016" PRIx64 ".tmp", unique);
    const char *temporary = path_join(scratch, folder, name);
    announce_write(draft->target, temporary);
    int error = make_folders(scratch, folder);
    if (error)
        return error;
    int descriptor = open(temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return errno;
    draft->temporary = temporary;
    draft->descriptor = descriptor;
    return 0;
}

static void take_permissions(int descriptor, const char *replaced) {
    struct stat status;
    if (stat(replaced, &status) == 0)
        fchmod(descriptor, status.st_mode & ACCESSPERMS);
}

// Unlike realpath, this also follows a link to a file that is not there yet.
static const char *follow_links(Arena *scratch, const char *path) {
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    if (length < 0)
        return path;
    return follow_links(scratch, path_join(scratch, path_folder(scratch, path),
                                           arena_copy(scratch, target, (size_t)length)));
}

static int open_draft(Arena *scratch, const char *path, Draft *draft) {
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (!exists && errno != ENOENT)
        return errno;
    if (exists && S_ISDIR(status.st_mode))
        return EISDIR;
    if (exists && (!S_ISREG(status.st_mode) || file_is_standard_output(path)))
        return 0;
    draft->target = follow_links(scratch, path);
    // Another run may remove the folder, which is still empty, as soon as it has been made.
    int error = ENOENT;
    for (int i = 0; i < MOST_FOLDER_TRIES && error == ENOENT && !draft->temporary; i++)
        error = open_temporary(scratch, draft);
    return error;
}

static int write_draft(Arena *scratch, const OutputFile *file, Draft *draft) {
    int error = open_draft(scratch, file->path, draft);
    if (!draft->temporary)
        return error;
    take_permissions(draft->descriptor, draft->target);
    return write_and_close(draft->descriptor, file);
}

static int write_in_place(const OutputFile *file) {
    if (file_is_standard_output(file->path))
        return fflush(stdout) != 0 ? errno
                                   : file_write_descriptor(STDOUT_FILENO, file->bytes, file->size);
    int descriptor = open(file->path, O_WRONLY | O_CLOEXEC);
    return descriptor < 0 ? errno : write_and_close(descriptor, file);
}

// Signals are held, since a handler on this thread would wait for a write that it had interrupted.
static sigset_t begin_write(void) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    writes_under_way++;
    if (is_stopping) {
        writes_under_way--;
        for (;;)
            pause();
    }
    return before;
}

static void end_write(const sigset_t *before) {
    writes_under_way--;
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

static bool check(int error, const char *path, Diag *diag) {
    return !error || diag_machine_error(diag, IN_FILE(path), "cannot write: %s", strerror(error));
}

bool file_write_together(const OutputFile *files, size_t count, Diag *diag) {
    Arena scratch = {0};
    Draft *drafts = ARENA_NEW(&scratch, Draft, count);
    sigset_t signals = begin_write();
    bool ok = true;
    for (size_t i = 0; i < count && ok; i++)
        ok = check(write_draft(&scratch, &files[i], &drafts[i]), files[i].path, diag);
    for (size_t i = 0; i < count; i++) {
        if (!drafts[i].temporary)
            continue;
        ok = ok && check(put_in_place(&drafts[i]), files[i].path, diag);
        if (!ok)
            unlink(drafts[i].temporary);
    }
    end_write(&signals);
    // A named pipe may wait for its reader for ever, so Ctrl-C has to work here.
    for (size_t i = 0; i < count && ok; i++)
        ok = drafts[i].target || check(write_in_place(&files[i]), files[i].path, diag);
    arena_finish(&scratch);
    return ok;
}

bool file_write(const char *path, const void *bytes, size_t size, Diag *diag) {
    return file_write_together(&(OutputFile){path, bytes, size}, 1, diag);
}

bool growing_file_open(GrowingFile *file, const char *path, Diag *diag) {
    *file = (GrowingFile){.path = path};
    Draft draft = {0};
    sigset_t signals = begin_write();
    int error = open_draft(&file->arena, path, &draft);
    growing_temporary = file->temporary = draft.temporary;
    end_write(&signals);
    file->target = draft.target;
    file->descriptor = error || draft.temporary ? draft.descriptor : memfd_create("", MFD_CLOEXEC);
    if (check(file->descriptor < 0 ? errno : error, path, diag))
        return true;
    arena_finish(&file->arena);
    return false;
}

bool growing_file_append(const GrowingFile *file, const Text *bytes, Diag *diag) {
    return check(file_write_descriptor(file->descriptor, bytes->data, bytes->length), file->path,
                 diag);
}

bool growing_file_overwrite_start(const GrowingFile *file, const Text *bytes, Diag *diag) {
    return check(lseek(file->descriptor, 0, SEEK_SET) ? errno : 0, file->path, diag) &&
           growing_file_append(file, bytes, diag);
}

static int copy_in_place(const GrowingFile *file) {
    Text contents = {0};
    int error = lseek(file->descriptor, 0, SEEK_SET)
                    ? errno
                    : file_read_descriptor(file->descriptor, UINT64_MAX, &contents);
    if (!error)
        error = write_in_place(&(OutputFile){file->path, contents.data, contents.length});
    text_finish(&contents);
    return error;
}

bool growing_file_close(GrowingFile *file, bool keeps, Diag *diag) {
    if (file->temporary)
        take_permissions(file->descriptor, file->target);
    else
        keeps = keeps && check(copy_in_place(file), file->path, diag);
    int error = close(file->descriptor) ? errno : 0;
    sigset_t signals = begin_write();
    if (file->temporary) {
        if (keeps && !error)
            error = put_in_place(&(Draft){.temporary = file->temporary, .target = file->target});
        if (!keeps || error)
            unlink(file->temporary);
    }
    growing_temporary = NULL;
    end_write(&signals);
    arena_finish(&file->arena);
    return keeps && check(error, file->path, diag);
}

bool file_write_standard_output(const void *bytes, size_t size, Diag *diag) {
    int error = file_write_descriptor(STDOUT_FILENO, bytes, size);
    return !error || diag_machine_error(diag, NOWHERE, "cannot write to standard output: %s",
                                        strerror(error));
}

bool file_remove(const char *path, Diag *diag) {
    if (!file_exists(path))
        return true;
    announce_write(path, NULL);
    return is_last_step_left || unlink(path) == 0 || errno == ENOENT ||
           diag_machine_error(diag, IN_FILE(path), "cannot remove: %s", strerror(errno));
}

void file_stop_writing(void) {
    is_stopping = true;
    for (int i = 0; i < MOST_STOP_MILLISECONDS && writes_under_way; i++)
        poll(NULL, 0, 1);
    const char *unfinished = growing_temporary;
    if (unfinished)
        unlink(unfinished);
}
