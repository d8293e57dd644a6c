#include "scratch.h"

#include "fuzz.h"

#include "base/embedded.h"
#include "base/file_write.h"

#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char folder[PATH_MAX];

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

static void remove_folder(void) {
    enum { OPEN_FOLDERS = 8 };
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

void scratch_enter(void) {
    if (*folder)
        return;
    Diag diag = {0};
    const char *parent = getenv("TMPDIR");
    char *name = arena_format(&diag.arena, "%s/glbake-fuzz-XXXXXX", parent ? parent : "/tmp");
    REQUIRE(mkdtemp(name) && chdir(name) == 0 && getcwd(folder, sizeof folder));
    atexit(remove_folder);
    for (size_t i = 0; i < embedded_file_count; i++) {
        const Source *file = &embedded_files[i];
        if (string_starts_with(file->identity, "jobs/"))
            REQUIRE(file_write(file->identity + strlen("jobs/"), file->bytes, file->size, &diag));
    }
    diag_finish(&diag);
}

// Written over in place: some file systems flush a file that is emptied or renamed.
void scratch_write(const char *name, const void *bytes, size_t size) {
    int descriptor = open(name, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    REQUIRE(descriptor >= 0 && write(descriptor, bytes, size) == (ssize_t)size);
    REQUIRE(ftruncate(descriptor, (off_t)size) == 0 && close(descriptor) == 0);
}

// The folder holds no links, devices or pipes, so the spelling of a path decides.
static bool stays_inside(const char *path) {
    return *folder && path[0] != '/' && !strstr(path, "..");
}

// A job reaches the disk through these two alone. The linker's --wrap sends their callers here.
bool real_exists(const char *path) __asm__("__real_file_exists");
bool confined_exists(const char *path) __asm__("__wrap_file_exists");
const Source *real_read(Inputs *inputs, const char *path, uint64_t limit,
                        const char **why) __asm__("__real_inputs_read");
const Source *confined_read(Inputs *inputs, const char *path, uint64_t limit,
                            const char **why) __asm__("__wrap_inputs_read");

bool confined_exists(const char *path) {
    return stays_inside(path) && real_exists(path);
}

const Source *confined_read(Inputs *inputs, const char *path, uint64_t limit, const char **why) {
    if (stays_inside(path))
        return real_read(inputs, path, limit, why);
    *why = "it is outside the scratch folder";
    return NULL;
}
