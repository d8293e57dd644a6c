#include "base/inputs.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/random.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NO_FILE UINT64_MAX

static void (*current_observer)(const char *path);

void inputs_observe(void (*observer)(const char *path)) {
    current_observer = observer;
}

void inputs_announce(const char *path) {
    if (current_observer)
        current_observer(path);
}

static void announce_if_on_disk(const Inputs *inputs, const char *path) {
    if (!inputs->view && !inputs->are_embedded)
        inputs_announce(path);
}

static const Source *substitute_for(const Inputs *inputs, const Source *file) {
    const Source *substitute = inputs->substitute;
    if (!string_equals(substitute->identity, file->identity))
        return file;
    Source *copy = ARENA_NEW(inputs->arena, Source, 1);
    *copy = *file;
    copy->bytes = substitute->bytes;
    copy->size = substitute->size;
    return copy;
}

Inputs inputs_continue(const Inputs *inputs, Arena *arena) {
    Inputs copy = *inputs;
    copy.arena = arena;
    // A list that is full moves when it grows.
    copy.files.capacity = copy.files.count;
    // A shader that is its own job was read before the substitute was chosen.
    if (inputs->substitute) {
        copy.files = (Sources){0};
        for (size_t i = 0; i < inputs->files.count; i++)
            *LIST_PUSH(arena, &copy.files) = substitute_for(&copy, inputs->files.items[i]);
    }
    return copy;
}

static size_t index_of(const Inputs *inputs, const char *identity, bool needs_bytes) {
    for (size_t i = 0; i < inputs->files.count; i++) {
        const Source *file = inputs->files.items[i];
        if (!(needs_bytes && file->is_noted) && string_equals(file->identity, identity))
            return i;
    }
    return inputs->files.count;
}

const Source *inputs_find(const Inputs *inputs, const char *path) {
    char identity[PATH_MAX];
    size_t index =
        realpath(path, identity) ? index_of(inputs, identity, false) : inputs->files.count;
    return index < inputs->files.count ? inputs->files.items[index] : NULL;
}

static void note_reference(Inputs *inputs, uint64_t index) {
    inputs->references = random_key(inputs->references, index);
}

static bool is_there(const Inputs *inputs, const char *path) {
    announce_if_on_disk(inputs, path);
    if (inputs->view)
        return inputs->view->resolve(inputs->view, path, inputs->arena) != NULL;
    return inputs->are_embedded ? embedded_find(path) != NULL : file_exists(path);
}

size_t inputs_search(Inputs *inputs, const char *const *paths, size_t count) {
    size_t i = 0;
    while (i < count && !is_there(inputs, paths[i]))
        i++;
    if (i == count)
        note_reference(inputs, NO_FILE);
    return i;
}

bool inputs_can_find(Inputs *inputs, const char *path) {
    return inputs_search(inputs, &path, 1) == 0;
}

static int read_contents(const Inputs *inputs, const char *path, const char *identity,
                         uint64_t limit, Text *contents) {
    const Source *stand_in = inputs->are_embedded ? embedded_find(path) : NULL;
    if (inputs->substitute && string_equals(inputs->substitute->identity, identity))
        stand_in = inputs->substitute;
    if (stand_in) {
        text_append(contents, stand_in->bytes, stand_in->size);
        return 0;
    }
    return inputs->view ? inputs->view->read(inputs->view, identity, limit, contents)
                        : file_read(path, limit, contents);
}

static const char *resolve(const Inputs *inputs, const char *path, char resolved[PATH_MAX]) {
    announce_if_on_disk(inputs, path);
    return inputs->view ? inputs->view->resolve(inputs->view, path, inputs->arena)
                        : realpath(path, resolved);
}

// Takes the contents.
static Source *add_file(Inputs *inputs, const char *path, const char *identity, Text *contents) {
    path = file_tidy_path(inputs->arena, path);
    Source *source = ARENA_NEW(inputs->arena, Source, 1);
    *source = (Source){.kind = SOURCE_FILE,
                       .path = path,
                       .identity = arena_string(inputs->arena, identity),
                       .folder = path_folder(inputs->arena, path),
                       .size = contents->length};
    source->bytes = text_move(contents, inputs->arena);
    *LIST_PUSH(inputs->arena, &inputs->files) = source;
    return source;
}

static const Source *give_up(Inputs *inputs, int error, uint64_t limit, Text *contents,
                             const char **why) {
    text_finish(contents);
    note_reference(inputs, NO_FILE);
    *why = file_read_failure(inputs->arena, error, limit);
    return NULL;
}

const Source *inputs_read(Inputs *inputs, const char *path, uint64_t limit, const char **why) {
    char resolved[PATH_MAX];
    const char *real = resolve(inputs, path, resolved);
    // A pipe, as the shell's <(...) gives, has no real path.
    const char *identity = real ? real : path;
    size_t index = index_of(inputs, identity, true);
    note_reference(inputs, index);
    if (index < inputs->files.count)
        return inputs->files.items[index];

    Text contents = {0};
    int error =
        inputs->view && !real ? ENOENT : read_contents(inputs, path, identity, limit, &contents);
    return error ? give_up(inputs, error, limit, &contents, why)
                 : add_file(inputs, path, identity, &contents);
}

// A file that is read more than once cannot be a pipe.
static int check_readable(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return errno;
    return S_ISREG(status.st_mode) ? 0 : S_ISDIR(status.st_mode) ? EISDIR : ESPIPE;
}

const Source *inputs_note(Inputs *inputs, const char *path, const char **why) {
    char resolved[PATH_MAX];
    const char *real = resolve(inputs, path, resolved);
    note_reference(inputs, inputs->files.count);
    Text contents = {0};
    int error = !inputs->view ? check_readable(path)
                : real ? inputs->view->read(inputs->view, real, LIMIT_DATA_FILE_BYTES, &contents)
                       : ENOENT;
    if (error || !real)
        return give_up(inputs, error ? error : ENOENT, LIMIT_DATA_FILE_BYTES, &contents, why);
    Source *source = add_file(inputs, path, real, &contents);
    source->is_data = source->is_noted = true;
    source->is_left_on_disk = !inputs->view;
    return source;
}

int inputs_list(Inputs *inputs, const char *folder, StringList *names) {
    Arena *arena = inputs->arena;
    char resolved[PATH_MAX];
    const char *real = resolve(inputs, *folder ? folder : ".", resolved);
    StringList found = {0};
    int error = real ? file_list_folder(arena, real, &found) : ENOENT;
    if (inputs->view && real)
        inputs->view->list(inputs->view, real, arena, &found);
    if (!found.count)
        return error;
    qsort(found.items, found.count, sizeof *found.items, path_compare_numbered);
    for (size_t i = 0; i < found.count; i++) {
        const char *name = found.items[i];
        const char *path = path_join(arena, real, name);
        if (!(i && string_equals(name, found.items[i - 1])) && !file_is_folder(path) &&
            (!inputs->view || is_there(inputs, path)))
            *LIST_PUSH(arena, names) = name;
    }
    return 0;
}
