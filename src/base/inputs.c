#include "base/inputs.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/path.h"

#include <limits.h>
#include <stdlib.h>

static const Source *find_identity(const Inputs *inputs, const char *identity) {
    for (size_t i = 0; i < inputs->files.count; i++) {
        if (string_equals(inputs->files.items[i]->identity, identity))
            return inputs->files.items[i];
    }
    return NULL;
}

const Source *inputs_find(const Inputs *inputs, const char *path) {
    char identity[PATH_MAX];
    return realpath(path, identity) ? find_identity(inputs, identity) : NULL;
}

bool inputs_can_find(const Inputs *inputs, const char *path) {
    return inputs->are_embedded ? embedded_find(path) != NULL : file_exists(path);
}

const Source *inputs_read(Inputs *inputs, const char *path, uint64_t limit, const char **why) {
    char resolved[PATH_MAX];
    // A pipe, as the shell's <(...) gives, has no real path.
    const char *identity = realpath(path, resolved) ? resolved : path;
    const Source *known = find_identity(inputs, identity);
    if (known)
        return known;

    Text contents = {0};
    const Source *stand_in = inputs->are_embedded ? embedded_find(path) : NULL;
    if (inputs->substitute && string_equals(inputs->substitute->identity, identity))
        stand_in = inputs->substitute;
    if (stand_in) {
        text_append(&contents, stand_in->bytes, stand_in->size);
    } else {
        int error = file_read(path, limit, &contents);
        if (error) {
            text_finish(&contents);
            *why = file_read_failure(inputs->arena, error, limit);
            return NULL;
        }
    }
    path = file_tidy_path(inputs->arena, path);
    Source *source = ARENA_NEW(inputs->arena, Source, 1);
    *source = (Source){.kind = SOURCE_FILE,
                       .path = path,
                       .identity = arena_string(inputs->arena, identity),
                       .folder = path_folder(inputs->arena, path),
                       .size = contents.length};
    source->bytes = text_move(&contents, inputs->arena);
    *LIST_PUSH(inputs->arena, &inputs->files) = source;
    return source;
}
