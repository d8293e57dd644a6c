#include "base/file.h"

#include "base/limits.h"
#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_wait_to_retry(int descriptor, short events) {
    return errno == EAGAIN &&
           TEMP_FAILURE_RETRY(poll(&(struct pollfd){descriptor, events, 0}, 1, -1)) == 1;
}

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
        if (got < 0 && file_wait_to_retry(descriptor, POLLIN))
            continue;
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

void file_widen_pipe(int descriptor) {
    fcntl(descriptor, F_SETPIPE_SZ, (int)MIB);
}

const char *file_read_failure(Arena *arena, int error, uint64_t limit) {
    if (error == EFBIG)
        return arena_format(arena, "it is larger than the limit of %" PRIu64 " MiB", limit / MIB);
    return error == ESPIPE ? "it is a pipe or a device, and must be a file" : strerror(error);
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool file_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

const char *file_real_path(Arena *arena, const char *path) {
    return arena_adopt(arena, realpath(*path ? path : ".", NULL));
}

// The folder above a link is not the one that holds the link.
static const char *folder_above(Arena *arena, const char *folder) {
    const char *name = path_name(folder);
    const char *real = file_real_path(arena, folder);
    const char *above = path_folder(arena, folder);
    if (!*folder || string_equals(name, ".."))
        return path_join(arena, folder, "..");
    if (!real || file_is_same_place(above, path_folder(arena, real)))
        return above;
    const char *here = file_real_path(arena, ".");
    real = path_join(arena, path_folder(arena, real), "");
    return path_folder(arena, here && *folder != '/' ? path_between(arena, here, real) : real);
}

const char *file_tidy_path(Arena *arena, const char *path) {
    if (!strstr(path, "/../") || strlen(path) >= PATH_MAX)
        return arena_string(arena, path);
    const char *tidy = *path == '/' ? "/" : "";
    char *rest = arena_string(arena, path);
    for (const char *name; (name = strsep(&rest, "/"));) {
        if (string_equals(name, ".."))
            tidy = folder_above(arena, tidy);
        else if (*name && !string_equals(name, "."))
            tidy = path_join(arena, tidy, name);
    }
    return tidy;
}

static bool is_same_file(const struct stat *status, const char *path) {
    struct stat other;
    return stat(*path ? path : ".", &other) == 0 && status->st_dev == other.st_dev &&
           status->st_ino == other.st_ino;
}

bool file_is_same_place(const char *a, const char *b) {
    struct stat status;
    return a && b && stat(*a ? a : ".", &status) == 0 && is_same_file(&status, b);
}

bool file_is_standard_output(const char *path) {
    struct stat status;
    return fstat(STDOUT_FILENO, &status) == 0 && is_same_file(&status, path);
}

bool file_holds_other(const char *path, const char *signature) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size ||
        file_is_standard_output(path))
        return false;
    FILE *file = fopen(path, "rbe");
    while (file && *signature && fgetc(file) == (unsigned char)*signature)
        signature++;
    if (file)
        fclose(file);
    return *signature;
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
