#include "base/file.h"

#include "base/limits.h"
#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

int file_read_descriptor(int descriptor, uint64_t limit, Text *contents) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return errno;
    if (S_ISREG(status.st_mode) && (uint64_t)status.st_size > limit)
        return EFBIG;
    size_t start = contents->length;
    text_reserve(contents, S_ISREG(status.st_mode) ? (size_t)status.st_size + 1 : 1 << 16);
    for (;;) {
        char *end = text_reserve(contents, 1);
        size_t room = contents->capacity - contents->length - 1;
        ssize_t got = TEMP_FAILURE_RETRY(read(descriptor, end, room));
        if (got < 0)
            return errno;
        end[got] = '\0';
        contents->length += (size_t)got;
        if (contents->length - start > limit)
            return EFBIG;
        if (got == 0)
            return 0;
    }
}

int file_read(const char *path, uint64_t limit, Text *contents) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    int error = file_read_descriptor(descriptor, limit, contents);
    close(descriptor);
    return error;
}

const char *file_read_failure(Arena *arena, int error, uint64_t limit) {
    if (error == EFBIG)
        return arena_format(arena, "it is larger than the limit of %" PRIu64 " MiB", limit / MIB);
    return strerror(error);
}

static int write_all(int descriptor, const char *bytes, size_t size) {
    while (size) {
        ssize_t written = TEMP_FAILURE_RETRY(write(descriptor, bytes, size));
        if (written < 0)
            return errno;
        bytes += written;
        size -= (size_t)written;
    }
    return 0;
}

static int write_and_close(int descriptor, const void *bytes, size_t size) {
    int error = write_all(descriptor, bytes, size);
    return close(descriptor) != 0 && !error ? errno : error;
}

static int make_folders(Arena *scratch, const char *folder) {
    if (!*folder || file_exists(folder))
        return 0;
    int error = make_folders(scratch, path_folder(scratch, folder));
    if (!error && mkdir(folder, 0777) != 0 && errno != EEXIST)
        error = errno;
    return error;
}

static int write_then_rename(Arena *scratch, const char *path, const void *bytes, size_t size) {
    const char *folder = path_folder(scratch, path);
    int error = make_folders(scratch, folder);
    if (error)
        return error;
    // Random, since runs on several machines may share the folder. mkstemp would ignore the umask.
    uint64_t unique = 0;
    if (getrandom(&unique, sizeof unique, 0) < 0)
        return errno;
    const char *name = arena_format(scratch, ".glbake-%016" PRIx64 ".tmp", unique);
    const char *temporary = path_join(scratch, folder, name);
    int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return errno;
    error = write_and_close(descriptor, bytes, size);
    if (!error && rename(temporary, path) != 0)
        error = errno;
    if (error)
        unlink(temporary);
    return error;
}

static int write_file(Arena *scratch, const char *path, const void *bytes, size_t size) {
    struct stat status;
    if (stat(path, &status) != 0)
        return write_then_rename(scratch, path, bytes, size);
    if (S_ISREG(status.st_mode)) {
        const char *target = arena_adopt(scratch, realpath(path, NULL));
        return target ? write_then_rename(scratch, target, bytes, size) : errno;
    }
    int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    return descriptor < 0 ? errno : write_and_close(descriptor, bytes, size);
}

bool file_write(const char *path, const void *bytes, size_t size, Diag *diag) {
    Arena scratch = {0};
    int error = write_file(&scratch, path, bytes, size);
    arena_finish(&scratch);
    return !error || diag_machine_error(diag, IN_FILE(path), "cannot write: %s", strerror(error));
}

bool file_write_standard_output(const void *bytes, size_t size, Diag *diag) {
    int error = write_all(STDOUT_FILENO, bytes, size);
    return !error || diag_machine_error(diag, NOWHERE, "cannot write to standard output: %s",
                                        strerror(error));
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool file_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

int file_list_folder(Arena *arena, const char *folder, StringList *names) {
    struct dirent **entries = NULL;
    int count = scandir(*folder ? folder : ".", &entries, NULL, alphasort);
    if (count < 0)
        return errno;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (!string_equals(name, ".") && !string_equals(name, ".."))
            *LIST_PUSH(arena, names) = arena_string(arena, name);
        free(entries[i]);
    }
    free(entries);
    return 0;
}
