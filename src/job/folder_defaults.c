#include "job/folder_defaults.h"

#include "base/file.h"
#include "base/limits.h"
#include "base/path.h"
#include "job/override.h"

#include <strings.h>

static StringList places_to_look(Arena *arena, const char *folder) {
    StringList paths = {0};
    const char *here = file_real_path(arena, ".");
    const char *real = file_real_path(arena, folder);
    *LIST_PUSH(arena, &paths) = path_join(arena, folder, FOLDER_DEFAULTS_NAME);
    while (real && real[1] && !file_exists(path_join(arena, real, ".git"))) {
        real = path_folder(arena, real);
        const char *path = path_join(arena, real, FOLDER_DEFAULTS_NAME);
        *LIST_PUSH(arena, &paths) = here && *folder != '/' ? path_between(arena, here, path) : path;
    }
    return paths;
}

bool folder_defaults_read(Reader *reader, const char *shader_path, Sources *files) {
    StringList paths = places_to_look(reader->arena, path_folder(reader->arena, shader_path));
    Sources found = {0};
    size_t bytes = 0;
    for (size_t i = 0;
         (i += inputs_search(reader->inputs, paths.items + i, paths.count - i)) < paths.count;
         i++) {
        const char *why = "";
        const Source *file =
            inputs_read(reader->inputs, paths.items[i], LIMIT_DEFAULTS_BYTES, &why);
        if (!file)
            return diag_error(reader->diag, IN_FILE(paths.items[i]), "cannot read: %s", why);
        if ((bytes += file->size) > LIMIT_DEFAULTS_BYTES)
            return diag_error(
                reader->diag, IN_FILE(file->path),
                "with those in the folders below, it is larger than the limit of %d MiB",
                (int)(LIMIT_DEFAULTS_BYTES / MIB));
        *LIST_PUSH(reader->arena, &found) = file;
    }
    for (size_t i = found.count; i--;)
        *LIST_PUSH(reader->arena, files) = found.items[i];
    return true;
}

static void set_member(Arena *arena, Value *object, Value member, bool is_users_name) {
    const Value *old = (is_users_name ? value_named : value_member)(object, member.key);
    // A null member is not found, and so may be there twice; the later one counts.
    value_set_item(arena, object, old ? (uint32_t)(old - object->items) : object->count, member);
}

static bool is_key(const Value *member, const char *key) {
    return strcasecmp(member->key, key) == 0;
}

// Unlike what a job extends, uniforms and macros add up from folder to folder.
static void set_in_layer(Arena *arena, Value *layer, const Value *member) {
    const Value *old = value_member(layer, member->key);
    Value merged = *member;
    if ((is_key(member, "uniforms") || is_key(member, "defines")) && old &&
        old->kind == VALUE_OBJECT && member->kind == VALUE_OBJECT) {
        merged = *old;
        for (uint32_t i = 0; i < member->count; i++)
            set_member(arena, &merged, member->items[i], true);
    }
    set_member(arena, layer, merged, false);
}

static bool apply_layer(Reader *reader, Field layers, Value *layer) {
    const Value *given =
        layers.value->kind == VALUE_LIST && layers.value->count == 1 ? layers.value->items : NULL;
    if (!given || given->kind != VALUE_OBJECT || value_member(given, "fragment"))
        return field_error(reader->diag, layers,
                           "in " FOLDER_DEFAULTS_NAME " this is one layer with no \"fragment\", "
                           "which each shader then fills");
    for (uint32_t i = 0; i < given->count; i++)
        set_in_layer(reader->arena, layer, &given->items[i]);
    return true;
}

static void replace_layer(Arena *arena, Value *job, Value layer) {
    Value layers = *value_member(job, "layers");
    value_set_item(arena, &layers, 0, layer);
    set_member(arena, job, layers, false);
    value_seal(job);
}

bool folder_defaults_apply(Reader *reader, const Value *defaults, Value *job) {
    Arena *arena = reader->arena;
    Value layer = value_member(job, "layers")->items[0];
    Value keys = value_empty(VALUE_OBJECT, defaults);
    Field layers = field_member(arena, field_root(defaults), "layers");
    bool ok = !layers.value || apply_layer(reader, layers, &layer);
    for (uint32_t i = 0; i < defaults->count; i++) {
        const Value *member = &defaults->items[i];
        if (is_key(member, "uniforms") || is_key(member, "defines") || is_key(member, "dialect"))
            set_in_layer(arena, &layer, member);
        else if (!is_key(member, "layers"))
            value_append(arena, &keys, member->key, *member);
    }
    *job = override_merge(arena, job, &keys);
    replace_layer(arena, job, layer);
    return ok;
}

Value folder_defaults_take_uniforms(Arena *arena, Value *job) {
    const Value *layers = value_member(job, "layers");
    const Value *given = layers && layers->kind == VALUE_LIST && layers->count
                             ? value_member(layers->items, "uniforms")
                             : NULL;
    Value taken = value_empty(VALUE_OBJECT, job);
    if (!given || given->kind != VALUE_OBJECT)
        return taken;
    Value kept = value_empty(VALUE_OBJECT, given);
    for (uint32_t i = 0; i < given->count; i++) {
        const Value *uniform = &given->items[i];
        if (!value_is_absent(uniform))
            value_append(arena, uniform->source->kind == SOURCE_OPTION ? &kept : &taken,
                         uniform->key, *uniform);
    }
    Value layer = layers->items[0];
    kept.key = given->key;
    set_member(arena, &layer, kept, false);
    replace_layer(arena, job, layer);
    return taken;
}
