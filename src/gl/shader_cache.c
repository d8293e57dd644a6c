#include "gl/shader_cache.h"

#include "base/path.h"
#include "base/text.h"

#include <link.h>
#include <stdlib.h>
#include <sys/stat.h>

#define VARIABLE "MESA_SHADER_CACHE_DIR"
#define FOLDER_PREFIX "glbake-mesa-"

typedef struct Library {
    const char *name;
    struct stat file;
} Library;

static int find_library(struct dl_phdr_info *loaded, size_t size, void *context) {
    (void)size;
    Library *library = context;
    return string_starts_with(path_name(loaded->dlpi_name), library->name) &&
           stat(loaded->dlpi_name, &library->file) == 0;
}

// As Mesa looks for it, or NULL.
static const char *users_folder(Arena *arena) {
    const char *folder = getenv(VARIABLE);
    if (folder && string_starts_with(path_name(folder), FOLDER_PREFIX))
        return path_folder(arena, folder);
    folder = folder ? folder : getenv("MESA_GLSL_CACHE_DIR");
    folder = folder ? folder : getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    return folder ? folder : home ? path_join(arena, home, ".cache") : NULL;
}

void shader_cache_keep_apart(const char *name) {
    Arena arena = {0};
    Library library = {.name = name};
    const char *folder = users_folder(&arena);
    if (folder && *folder && dl_iterate_phdr(find_library, &library)) {
        // A package's files keep their size and time wherever it is installed.
        const char *own =
            arena_format(&arena, "%s/" FOLDER_PREFIX "%jx-%jx", folder,
                         (uintmax_t)library.file.st_mtime, (uintmax_t)library.file.st_size);
        // Later contexts are made on other threads, where setenv would not be safe.
        if (!string_equals(own, getenv(VARIABLE))) {
            mkdir(folder, 0700); // some versions make only the last folder of the path
            setenv(VARIABLE, own, 1);
        }
    }
    arena_finish(&arena);
}
