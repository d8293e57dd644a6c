#include "host/host_file.h"

#include "base/embedded.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/suggest.h"
#include "glsl/name_map.h"

#include <string.h>
#include <strings.h>

#define HOST_FOLDER "shaders/hosts/"

enum { FORMAT_VERSION = 1, MOST_CHOICES = 64 };

typedef struct HostEntry {
    const Source *file;
    const Value *tree; // with what it extends; NULL while it is being read, or if that failed
    bool is_being_read, was_checked;
    const Host *host;
} HostEntry;

static Sources host_built_in_files(Arena *arena) {
    Sources files = {0};
    for (const Source *file = embedded_files; file < embedded_files + embedded_file_count; file++) {
        if (string_starts_with(file->identity, HOST_FOLDER) &&
            path_has_extension(file->identity, ".json"))
            *LIST_PUSH(arena, &files) = file;
    }
    return files;
}

static const char *host_built_in_name(Arena *arena, const Source *file) {
    return path_without_extension(arena, path_name(file->identity));
}

const Source *host_find_built_in(Arena *arena, const char *name, Field place, Diag *diag) {
    Sources files = host_built_in_files(arena);
    StringList names = {0};
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < files.count; i++) {
        *LIST_PUSH(arena, &names) = host_built_in_name(arena, files.items[i]);
        suggestion_offer(&suggestion, names.items[i]);
    }
    *LIST_PUSH(arena, &names) = NULL;
    int index = param_find_choice(names.items, name);
    if (index >= 0 && (size_t)index < files.count)
        return files.items[index];
    const char *message =
        arena_format(arena, "\"%s\" is not one of %s, nor a host's .json file%s", name,
                     param_list_choices(arena, names.items), suggestion_phrase(&suggestion, arena));
    if (place.anchor)
        field_error(diag, place, "%s", message);
    else
        diag_error(diag, NOWHERE, "%s", message);
    return NULL;
}

static const Source *find_file(Reader *reader, Field name) {
    if (name.value->kind != VALUE_STRING) {
        field_expected(reader->diag, name, "a host's name, or the path of its file");
        return NULL;
    }
    return strpbrk(name.value->string, "./")
               ? shader_file_read(reader, name, LIMIT_HOST_BYTES)
               : host_find_built_in(reader->arena, name.value->string, name, reader->diag);
}

static bool is_key(const Value *member, const char *key) {
    return strcasecmp(member->key, key) == 0;
}

// The base's come first, as a later uniform wins over an earlier one that it is a part or the whole
// of.
static Value merge_names(Arena *arena, const Value *base, const Value *own) {
    Value merged = value_empty(VALUE_OBJECT, own);
    merged.key = own->key;
    NameMap given = {0};
    for (uint32_t i = 0; i < own->count; i++)
        name_map_set(arena, &given, span_of(own->items[i].key), &given);
    for (uint32_t i = 0; i < base->count; i++) {
        if (!name_map_find(&given, span_of(base->items[i].key)))
            value_append(arena, &merged, base->items[i].key, base->items[i]);
    }
    for (uint32_t i = 0; i < own->count; i++)
        value_append(arena, &merged, own->items[i].key, own->items[i]);
    return merged;
}

static Value join_lists(Arena *arena, const Value *base, const Value *own) {
    Value joined = value_empty(VALUE_LIST, own);
    joined.key = own->key;
    for (const Value *part = base; part; part = part == base ? own : NULL) {
        bool is_list = part->kind == VALUE_LIST;
        for (uint32_t i = 0; i < (is_list ? part->count : 1); i++)
            value_append(arena, &joined, NULL, is_list ? part->items[i] : *part);
    }
    return joined;
}

// Objects of names merge, preludes follow each other, and the rest is replaced. How a host is
// recognised is not inherited.
static const Value *merge(Arena *arena, const Value *base, const Value *own) {
    enum { MOST_KEYS = 256 };
    if (base->count > MOST_KEYS || own->count > MOST_KEYS)
        return own->count > MOST_KEYS ? own : base;
    Value *merged = ARENA_NEW(arena, Value, 1);
    *merged = *own;
    for (const Value *old = base->items; old && old < base->items + base->count; old++) {
        uint32_t i = 0;
        while (i < own->count && !is_key(&own->items[i], old->key))
            i++;
        if (value_is_absent(old) || is_key(old, "known_by"))
            continue;
        if (i == own->count)
            value_append(arena, merged, old->key, *old);
        else if (value_is_absent(&own->items[i]))
            continue;
        else if (old->count > LIMIT_HOST_NAMES) // it will be refused, so it is not copied
            value_set_item(arena, merged, i, *old);
        else if (is_key(old, "prelude") || is_key(old, "vertex_prelude"))
            value_set_item(arena, merged, i, join_lists(arena, old, &own->items[i]));
        else if (old->kind == VALUE_OBJECT && own->items[i].kind == VALUE_OBJECT &&
                 !strcasestr(old->key, "epilogue"))
            value_set_item(arena, merged, i, merge_names(arena, old, &own->items[i]));
    }
    value_seal(merged);
    return merged;
}

static size_t find_entry(Hosts *hosts, Reader *reader, const Source *file, int depth);

static const Value *lay_over_base(Hosts *hosts, Reader *reader, Field extends, const Value *own,
                                  int depth) {
    const Source *file = find_file(reader, extends);
    if (file && depth >= LIMIT_HOST_DEPTH)
        field_error(reader->diag, extends, "hosts extend each other past the limit of %d",
                    LIMIT_HOST_DEPTH);
    if (!file || depth >= LIMIT_HOST_DEPTH)
        return NULL;
    size_t index = find_entry(hosts, reader, file, depth + 1);
    const HostEntry *base = &hosts->entries.items[index];
    if (base->is_being_read)
        field_error(reader->diag, extends, "the hosts extend each other in a cycle, back to \"%s\"",
                    file->path);
    return base->tree ? merge(reader->arena, base->tree, own) : NULL;
}

static const Value *read_tree(Hosts *hosts, Reader *reader, const Source *file, int depth) {
    hosts->bytes += file->kind == SOURCE_BUILT_IN ? 0 : file->size;
    if (file->kind != SOURCE_BUILT_IN && hosts->bytes > LIMIT_HOST_BYTES) {
        diag_error(reader->diag, IN_FILE(file->path),
                   "with the job's other hosts, it is larger than the limit of %d MiB",
                   (int)(LIMIT_HOST_BYTES / MIB));
        return NULL;
    }
    size_t errors_before = reader->diag->errors;
    const Value *tree = value_parse(reader->arena, file, reader->diag);
    if (!tree || reader->diag->errors > errors_before)
        return NULL;
    Field root = field_root(tree);
    Field version = field_member(reader->arena, root, "version");
    Field extends = field_member(reader->arena, root, "extends");
    double number = 0;
    if (tree->kind != VALUE_OBJECT || field_has(root, "layers"))
        field_error(reader->diag, root, "this is not the description of a host");
    else if (version.value &&
             (!value_to_number(version.value, &number) || number != FORMAT_VERSION))
        field_error(reader->diag, version, "this glbake reads hosts in format version %d%s",
                    FORMAT_VERSION, number > FORMAT_VERSION ? "; upgrade glbake" : "");
    else
        return extends.value ? lay_over_base(hosts, reader, extends, tree, depth) : tree;
    return NULL;
}

static size_t find_entry(Hosts *hosts, Reader *reader, const Source *file, int depth) {
    size_t index = 0;
    while (index < hosts->entries.count && hosts->entries.items[index].file != file)
        index++;
    if (index < hosts->entries.count)
        return index;
    *LIST_PUSH(reader->arena, &hosts->entries) = (HostEntry){.file = file, .is_being_read = true};
    const Value *tree = read_tree(hosts, reader, file, depth);
    hosts->entries.items[index] = (HostEntry){.file = file, .tree = tree};
    return index;
}

static bool add_host(Hosts *hosts, Reader *reader, const Source *file, HostList *out) {
    if (!file)
        return false;
    size_t index = find_entry(hosts, reader, file, 0);
    HostEntry *entry = &hosts->entries.items[index];
    if (entry->tree && !entry->was_checked) {
        Host *host = ARENA_NEW(reader->arena, Host, 1);
        host->is_built_in = file->kind == SOURCE_BUILT_IN;
        host->name = host->is_built_in ? host_built_in_name(reader->arena, file) : file->path;
        entry->was_checked = true;
        if (param_read_table(reader, field_root(entry->tree), &host_table, host))
            entry->host = host;
    }
    if (entry->host)
        *LIST_PUSH(reader->arena, out) = entry->host;
    return entry->host != NULL;
}

static bool add_choice(Hosts *hosts, Reader *reader, Field name, HostList *out) {
    if (name.value &&
        (name.value->kind != VALUE_STRING || strcasecmp(name.value->string, "auto") != 0))
        return add_host(hosts, reader, find_file(reader, name), out);
    Sources files = host_built_in_files(reader->arena);
    bool ok = true;
    for (size_t i = 0; i < files.count; i++)
        ok &= add_host(hosts, reader, files.items[i], out);
    return ok;
}

bool hosts_read(Hosts *hosts, Reader *reader, Field dialect, HostList *out) {
    if (!dialect.value || dialect.value->kind != VALUE_LIST)
        return add_choice(hosts, reader, dialect, out);
    if (!dialect.value->count || dialect.value->count > MOST_CHOICES)
        return field_error(reader->diag, dialect, "a list names from 1 to %d hosts", MOST_CHOICES);
    bool ok = true;
    for (uint32_t i = 0; i < dialect.value->count; i++)
        ok &= add_choice(hosts, reader, field_item(reader->arena, dialect, i), out);
    return ok;
}
