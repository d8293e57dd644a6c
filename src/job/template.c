#include "job/template.h"

#include "base/embedded.h"
#include "base/path.h"
#include "base/suggest.h"
#include "job/job.h"

#include <string.h>

#define TEMPLATE_FOLDER "jobs"

Templates templates_list(Arena *arena) {
    Templates templates = {0};
    Diag ignored = {0};
    for (const Source *file = embedded_files; file < embedded_files + embedded_file_count; file++) {
        if (string_equals(path_folder(arena, file->identity), TEMPLATE_FOLDER))
            *LIST_PUSH(arena, &templates) =
                (Template){path_without_extension(arena, path_name(file->identity)),
                           value_member_string(value_parse(arena, file, &ignored), "description")};
    }
    diag_finish(&ignored);
    return templates;
}

static void add_file(Arena *arena, OutputFiles *files, const char *path, const Source *source) {
    for (size_t i = 0; i < files->count; i++) {
        if (string_equals(files->items[i].path, path))
            return;
    }
    *LIST_PUSH(arena, files) = (OutputFile){path, source->bytes, source->size};
}

// In a job and in an #include alike, a path is text in double quotes.
static void add_named_files(Arena *arena, OutputFiles *files, OutputFile from) {
    for (const char *open = from.bytes; (open = strchr(open, '"')); open++) {
        const char *name = arena_copy(arena, open + 1, strcspn(open + 1, "\"\n"));
        const char *path = path_join(arena, path_folder(arena, from.path), name);
        if (embedded_find(path))
            add_file(arena, files, path, embedded_find(path));
    }
}

// The project's own copy may stand on probes in place of goldens; they would fail at the first
// edit.
static void drop_test_settings(Arena *arena, OutputFile *job, Diag *diag) {
    const Source *source = source_create(arena, SOURCE_BUILT_IN, job->path, job->bytes);
    const Value *root = value_parse(arena, source, diag);
    for (uint32_t i = 0; root && i + 1 < root->count; i++) {
        const Value *member = &root->items[i];
        if (!string_equals(member->key, "test"))
            continue;
        job->bytes = arena_format(arena, "%.*s%s", (int)member->key_offset, job->bytes,
                                  job->bytes + member[1].key_offset);
        job->size = strlen(job->bytes);
    }
}

static const char *copy_shader(Arena *arena, OutputFiles *files, const char *name) {
    const char *path = path_join(arena, "shaders", name);
    add_file(arena, files, path_join(arena, TEMPLATE_FOLDER, path), embedded_find(path));
    return path;
}

// The keys go in as text after each layer's brace, so that the job keeps its layout.
static void give_layers_shaders(Arena *arena, const Job *job, OutputFiles *files) {
    const char *bytes = files->items[0].bytes;
    Text edited = {0};
    size_t copied = 0;
    for (size_t i = 0; i < job->layers.count; i++) {
        const Layer *layer = job->layers.items[i];
        const MaterialSpec *shaders = &layer->shaders;
        const char *const *built_in = shaders->source->request.built_in;
        // An effect's shaders are one half of its keys, and cannot stand as the user's own.
        if (shaders->vertex || shaders->fragment ||
            !string_equals(built_in[STAGE_VERTEX], layer->type->vertex_shader))
            continue;
        size_t inside = layer->field.value->offset + 1;
        int gap = (int)strspn(bytes + inside, " \n");
        text_append(&edited, bytes + copied, inside - copied);
        text_format(&edited,
                    "%.*s\"vertex\": \"%s\", \"fragment\": \"%s\", \"premultiplied\": true,%s", gap,
                    bytes + inside, copy_shader(arena, files, built_in[STAGE_VERTEX]),
                    copy_shader(arena, files, built_in[STAGE_FRAGMENT]), gap ? "" : " ");
        copied = inside;
    }
    text_add(&edited, bytes + copied);
    files->items[0].size = edited.length;
    files->items[0].bytes = text_move(&edited, arena);
}

// Only a loaded layer knows which of its type's shaders it draws with.
static bool add_shaders(Arena *arena, const char *path, OutputFiles *files, Diag *diag) {
    const JobOptions options = {.reads_embedded_files = true};
    JobFile *file = job_file_create(path, &options, diag);
    Job *job = file ? job_create(file, 0, diag) : NULL;
    bool ok = job != NULL;
    size_t count = files->count;
    if (ok)
        give_layers_shaders(arena, job, files);
    if (ok && files->count == count)
        diag_warning(diag, NOWHERE,
                     "--shaders: this template has no layer whose shaders can be copied; burst, "
                     "icosphere, blend and mesh have");
    job_destroy(job);
    job_file_destroy(file);
    return ok;
}

bool template_gather(Arena *arena, const char *name, bool with_shaders, OutputFiles *files,
                     Diag *diag) {
    const char *path = arena_format(arena, TEMPLATE_FOLDER "/%s.json", name);
    if (!embedded_find(path)) {
        Suggestion suggestion = {.typed = name};
        Templates templates = templates_list(arena);
        for (size_t i = 0; i < templates.count; i++)
            suggestion_offer(&suggestion, templates.items[i].name);
        return diag_error(diag, NOWHERE, "there is no template \"%s\"%s", name,
                          suggestion.nearest ? suggestion_phrase(&suggestion, arena)
                                             : "; `glbake init` lists them");
    }
    add_file(arena, files, path, embedded_find(path));
    for (size_t i = 0; i < files->count; i++)
        add_named_files(arena, files, files->items[i]);
    if (with_shaders && !add_shaders(arena, path, files, diag))
        return false;
    drop_test_settings(arena, files->items, diag);
    return true;
}

bool template_gather_host(Arena *arena, const char *name, OutputFiles *files, Diag *diag) {
    const Source *host = host_find_built_in(arena, name, (Field){0}, diag);
    if (!host)
        return false;
    OutputFiles own = {0};
    add_file(arena, &own, host->identity, host);
    add_named_files(arena, &own, own.items[0]);
    for (size_t i = 0; i < own.count; i++) {
        own.items[i].path = path_join(arena, "hosts", path_name(own.items[i].path));
        *LIST_PUSH(arena, files) = own.items[i];
    }
    return true;
}
