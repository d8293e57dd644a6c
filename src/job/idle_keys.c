#include "job/idle_keys.h"

#include "layers/group.h"

#include <string.h>

// Whether a list with spaces between its words has that one, in any letter case.
static bool lists(Arena *arena, const char *words, const char *word) {
    return strcasestr(arena_format(arena, " %s ", words), arena_format(arena, " %s ", word));
}

static bool specs_read(const MaterialSpec *material, const UniformSpecs *specs,
                       const char *builtins, Arena *arena) {
    for (size_t i = 0; i < specs->count; i++) {
        const UniformSpec *spec = &specs->items[i];
        if ((spec->kind == SPEC_BUILTIN || spec->kind == SPEC_KEYBOARD) &&
            lists(arena, builtins, spec->text) &&
            program_source_uses(material->source, uniform_root_name(arena, spec->name)))
            return true;
    }
    return false;
}

// Whether a shader of the layer, or with NULL of any, reads one of those builtins.
static bool is_read(const Job *job, const Layer *layer, const char *builtins) {
    Arena scratch = {0};
    bool is_found = false;
    for (size_t i = 0; i < job->load.materials.count && !is_found; i++) {
        const MaterialSpec *material = job->load.materials.items[i];
        if (layer && material != &layer->shaders && !material->parent)
            continue;
        is_found = specs_read(material, &material->uniforms, builtins, &scratch) ||
                   specs_read(material, &material->defaults, builtins, &scratch);
        char *rest = arena_string(&scratch, builtins);
        for (const char *name; !is_found && (name = strsep(&rest, " "));)
            is_found = program_source_uses(material->source,
                                           arena_format(&scratch, BUILTIN_PREFIX "%s", name));
    }
    arena_finish(&scratch);
    return is_found;
}

static bool has_noise(const UniformSpecs *specs) {
    for (size_t i = 0; i < specs->count; i++) {
        if (specs->items[i].kind == SPEC_PICTURE && specs->items[i].picture.kind == PICTURE_NOISE)
            return true;
    }
    return false;
}

// What the layers take from the job by other ways than builtins.
typedef struct Needs {
    bool camera, seed, touches, include_dirs;
} Needs;

static Needs find_needs(const Job *job, Arena *arena) {
    Needs needs = {0};
    for (size_t i = 0; i < job->layers.count; i++) {
        const Layer *layer = job->layers.items[i];
        const char *type = layer->type->table->name;
        needs.camera |= !lists(arena, "shader sprite", type) || group_places(layer->group);
        needs.seed |= !lists(arena, "shader sprite icosphere mesh model", type);
        needs.touches |= field_has(layer->field, "fill_on_touch");
    }
    for (size_t i = 0; i < job->load.materials.count; i++) {
        const MaterialSpec *material = job->load.materials.items[i];
        needs.seed |= has_noise(&material->uniforms) || has_noise(&material->defaults);
        needs.include_dirs |= material_spec_is_users(material);
    }
    return needs;
}

// Keys that only reach a fragment shader, as builtins.
static void check_layer(const Job *job, const Layer *layer, Reader *reader) {
    static const struct {
        const char *types, *keys, *builtins;
    } rows[] = {{"sprite", "fill fill_on_touch", "fill"},
                {"sprite", "fill_color", "fill_color"},
                {"sprite", "blend_percent", "blend_percent blend"},
                {"sprite", "blend_color", "blend_color"},
                {"sprite", "keep_alpha", "keep_alpha"},
                {"icosphere model", "light", "light_position ambient diffuse specular shininess"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *keys = rows[i].keys;
        if (lists(reader->arena, rows[i].types, layer->type->table->name) &&
            field_next_given(reader->arena, layer->field, &keys, &(Field){0}) &&
            !is_read(job, layer, rows[i].builtins))
            field_warn_idle(reader, layer->field, rows[i].keys,
                            layer->shaders.fragment ? "as your shader does not read it"
                                                    : "on a surface that is not lit");
    }
    if (string_equals(layer->type->table->name, "sprite") && !job->setup.touches.count)
        field_warn_idle(reader, layer->field, "fill_on_touch", "without the job's \"touches\"");
}

void job_warn_of_idle_keys(const Job *job, Reader *reader, Field root) {
    Needs needs = find_needs(job, reader->arena);
    const struct {
        const char *key;
        bool is_needed;
        const char *builtins;
    } rows[] = {{"camera", needs.camera,
                 "camera_position camera_target camera_near camera_far camera_view "
                 "camera_projection inverse_camera_view inverse_camera_projection eye"},
                {"seed", needs.seed, "seed random"},
                {"touches", needs.touches, "mouse mouse_fraction"},
                {"keyboard", false, "keyboard"},
                {"date", false, "date"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (field_has(root, rows[i].key) && !rows[i].is_needed &&
            !is_read(job, NULL, rows[i].builtins))
            field_warn_idle(
                reader, root, rows[i].key,
                arena_format(reader->arena, "as no layer or shader of %s uses it", job->path));
    }
    if (!needs.include_dirs)
        field_warn_idle(reader, root, "include_dirs", "without a shader of yours");
    // --time is the usual way to look at one moment of a sequence.
    if (field_has(root, "time") && (!field_is_option(reader->arena, root, "time") ||
                                    field_is_option(reader->arena, root, "start")))
        field_warn_idle(reader, root, "start", "with \"time\"");
    for (size_t i = 0; i < job->layers.count; i++)
        check_layer(job, job->layers.items[i], reader);
}
