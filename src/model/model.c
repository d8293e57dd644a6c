#include "model/reading.h"

#include "base/limits.h"
#include "base/path.h"

#include <string.h>

typedef struct Format {
    const char *extension;
    bool (*read)(ModelReading *reading);
} Format;

static const Format formats[] = {{".glb", gltf_read},
                                 {".gltf", gltf_read},
                                 {".obj", obj_read},
                                 {".ply", ply_read},
                                 {".stl", stl_read}};

static const Format *find_format(const char *path) {
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (path_has_extension(path, formats[i].extension))
            return &formats[i];
    }
    return NULL;
}

bool model_is(const char *path) {
    return find_format(path) != NULL;
}

bool reading_error(const ModelReading *reading, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(reading->reader->arena, format, arguments);
    va_end(arguments);
    return diag_error(reading->reader->diag, IN_FILE(reading->file->path), "%s", message);
}

void reading_note_unsupported(ModelReading *reading, const char *what) {
    enum { MOST_NAMED = 32 };
    StringList *list = &reading->unsupported;
    for (size_t i = 0; i < list->count; i++) {
        if (string_equals(list->items[i], what))
            return;
    }
    if (list->count < MOST_NAMED)
        *LIST_PUSH(&reading->scratch, list) = arena_string(&reading->scratch, what);
}

static void warn_of_unsupported(ModelReading *reading) {
    Text list = {0};
    for (size_t i = 0; i < reading->unsupported.count; i++)
        text_format(&list, "%s%s", i ? ", " : "", reading->unsupported.items[i]);
    if (list.length)
        diag_warning(reading->reader->diag, IN_FILE(reading->file->path),
                     "drawn without what is unsupported: %s", list.data);
    text_finish(&list);
}

bool reading_import(ModelReading *reading, const Source *files, size_t count) {
    return assimp_import(files, count, IN_FILE(reading->file->path), &reading->scratch,
                         &reading->scene, reading->reader->diag);
}

ModelMaterial *reading_add_material(ModelReading *reading) {
    ModelMaterial *material = LIST_PUSH(reading->reader->arena, &reading->model->materials);
    *material = (ModelMaterial){.color = {1, 1, 1, 1},
                                .maps[MAP_COLOR].picture = reading->options.texture,
                                .texcoord_rows = {{1, 0, 0}, {0, 1, 0}}};
    return material;
}

bool reading_wants_map(const ModelReading *reading, int map) {
    return !reading->options.skips_materials && !(map == MAP_COLOR && reading->options.texture);
}

const Source *reading_open(ModelReading *reading, const Lines *lines, const char *name,
                           bool is_for_materials) {
    Reader *reader = reading->reader;
    const Source *from = lines ? lines->source : reading->file;
    char *path = arena_string(reader->arena, name);
    for (char *slash = path; (slash = strchr(slash, '\\'));)
        *slash = '/';
    const char *paths[] = {path_join(reader->arena, from->folder, path),
                           path_join(reader->arena, from->folder, path_name(path))};
    bool is_absolute = *path == '/' || (*path && path[1] == ':');
    bool is_beside = is_absolute && inputs_search(reader->inputs, paths, COUNT_OF(paths)) == 1;
    const char *why = "";
    const Source *file = inputs_read(reader->inputs, paths[is_beside], LIMIT_MODEL_BYTES, &why);
    if (!file)
        diag_error(reader->diag, lines ? lines_place(lines, name) : IN_FILE(from->path),
                   "cannot read \"%s\": %s%s", is_absolute ? name : paths[0], why,
                   is_for_materials ? "; to draw the model without its materials, set the "
                                      "layer's \"materials\" to false"
                                    : "");
    return file;
}

bool model_read(Reader *reader, const Source *file, ModelOptions options, Model *model) {
    ModelReading reading = {.reader = reader, .file = file, .options = options, .model = model};
    const Format *format = find_format(file->path);
    if (!format)
        return reading_error(&reading, "a model's name must end in " MODEL_EXTENSIONS);
    if (string_starts_with(file->bytes, "version https://git-lfs"))
        return reading_error(&reading,
                             "this is a Git LFS pointer, not the model; run `git lfs pull`");
    if (!file->size)
        return reading_error(&reading, "the file is empty");
    bool ok = format->read(&reading) && model_assemble(&reading);
    if (ok)
        warn_of_unsupported(&reading);
    arena_finish(&reading.scratch);
    return ok;
}
