#include "material/short_forms.h"

#include "base/limits.h"
#include "base/path.h"
#include "glsl/varyings.h"

#include <string.h>
#include <strings.h>

// The usual endings of a pair's names. The first that a name has counts.
static const struct {
    const char *fragment, *vertex;
} endings[] = {
    {"frag.glsl", "vert.glsl"},
    {"fragment.glsl", "vertex.glsl"},
    {"fs.glsl", "vs.glsl"},
    {".frag", ".vert"},
    {".fs", ".vs"},
    {".fsh", ".vsh"},
    {".fp", ".vp"},
    {".fshader", ".vshader"},
    {".glslf", ".glslv"},
    {".fragment", ".vertex"},
    {".frg", ".vrt"},
    {".fsl", ".vsl"},
    {".glsl", NULL},
    {".essl", NULL},
    {".shader", NULL},
    {".shadertoy", NULL},
    {".psh", NULL},
};

static bool ends_with(const char *path, const char *ending) {
    return ending && strlen(path) >= strlen(ending) &&
           strcasecmp(path + strlen(path) - strlen(ending), ending) == 0;
}

bool path_is_fragment_shader(const char *path) {
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (ends_with(path, endings[i].fragment))
            return true;
    }
    return false;
}

bool path_is_vertex_shader(const char *path) {
    for (size_t i = 0; i < COUNT_OF(endings) && !path_is_fragment_shader(path); i++) {
        if (ends_with(path, endings[i].vertex))
            return true;
    }
    return false;
}

static const Source *read_if_there(Reader *reader, const char *path, size_t cut,
                                   const char *ending) {
    const char *beside =
        arena_format(reader->arena, "%.*s%s", (int)(strlen(path) - cut), path, ending);
    const char *why = "";
    if (!inputs_can_find(reader->inputs, beside))
        return NULL;
    const Source *file = inputs_read(reader->inputs, beside, LIMIT_SHADER_BYTES, &why);
    if (!file)
        diag_warning(reader->diag, IN_FILE(beside), "cannot read: %s", why);
    return file;
}

// A canvas has only one normal, so a shader that reads it does not run alone either.
static bool runs_alone(const MaterialSpec *spec) {
    const Code *fragment = &spec->source->stages[STAGE_FRAGMENT].code;
    const VaryingNames *names = &spec->host->language.varyings;
    const Value *type = value_member(spec->field.value, "type");
    bool is_bare = type && type->source == spec->fragment;
    return !varyings_find_unwritten(&(Code){0}, fragment, names, false) &&
           !(is_bare && varyings_reads_normal(fragment, names));
}

bool short_forms_take_vertex(MaterialSpec *spec, Load *load) {
    if (spec->vertex || !spec->fragment || spec->fragment->kind != SOURCE_FILE || runs_alone(spec))
        return false;
    const char *path = spec->fragment->path;
    for (size_t i = 0; !spec->vertex && i < COUNT_OF(endings); i++) {
        if (endings[i].vertex && ends_with(path, endings[i].fragment))
            spec->vertex =
                read_if_there(load->reader, path, strlen(endings[i].fragment), endings[i].vertex);
    }
    for (size_t i = 0; !spec->vertex && i < COUNT_OF(endings); i++) {
        if (endings[i].vertex && *endings[i].vertex == '.')
            spec->vertex =
                read_if_there(load->reader, path, strlen(path_extension(path)), endings[i].vertex);
    }
    return spec->vertex != NULL;
}

static void drop_uniform(UniformSpecs *specs, const char *name) {
    size_t kept = 0;
    for (size_t i = 0; i < specs->count; i++) {
        const char *other = specs->items[i].name;
        if (!string_equals(other, name) && !uniform_part_after(other, name))
            specs->items[kept++] = specs->items[i];
    }
    specs->count = kept;
}

// The job may set a component, such as "place[0]", beside the whole.
static bool check_components(UniformSpecs *specs, Reader *reader) {
    UniformSpecs ranged = {0};
    for (size_t i = 0; i < specs->count; i++) {
        if (specs->items[i].range)
            *LIST_PUSH(reader->arena, &ranged) = specs->items[i];
    }
    bool ok = true;
    for (size_t i = 0; i < specs->count; i++)
        ok &= specs->items[i].range || uniform_spec_keep_range(reader, &ranged, &specs->items[i]);
    return ok;
}

bool short_forms_take_uniforms(MaterialSpec *spec, Load *load) {
    Reader *reader = load->reader;
    bool ok = check_components(&spec->uniforms, reader);
    for (size_t i = 0; i < load->given_uniforms.count; i++) {
        ShortForm *given = &load->given_uniforms.items[i];
        given->nearest.typed = uniform_root_name(reader->arena, given->field.value->key);
        if (!program_source_mentions(spec->source, STORAGE_UNIFORM, &given->nearest))
            continue;
        // The word may be a uniform of the host's, or none at all. A default need not fit.
        if (given->is_optional && !uniform_specs_find(&spec->uniforms, given->nearest.typed) &&
            !program_source_uniform(spec->source, given->nearest.typed, NULL)) {
            ok &= uniform_specs_read(reader, given->field, spec->source, &spec->defaults);
            continue;
        }
        UniformSpecs parts = {0};
        given->is_taken = true;
        ok &= uniform_specs_read(reader, given->field, spec->source, &parts);
        for (size_t part = 0; part < parts.count; part++)
            ok &= uniform_spec_keep_range(reader, &spec->uniforms, &parts.items[part]);
        // An object leaves a struct's other members as they are.
        if (given->field.value->kind != VALUE_OBJECT)
            drop_uniform(&spec->uniforms, given->field.value->key);
        for (size_t part = 0; part < parts.count; part++) {
            drop_uniform(&spec->uniforms, parts.items[part].name);
            *LIST_PUSH(reader->arena, &spec->uniforms) = parts.items[part];
        }
    }
    return ok;
}

// The sampling that the job asked for stays.
static void feed(MaterialSpec *spec, const char *name, ShortForm *given, Arena *arena) {
    const UniformSpec *old = material_spec_find(spec, name);
    UniformSpec fed = uniform_spec_start(name, given->field, SPEC_PICTURE);
    fed.picture = picture_of_file(&given->picture);
    fed.wrap = old && old->wrap != SAMPLING_OF_HOST ? old->wrap : (int)spec->host->picture_wrap;
    if (old) {
        fed.filter = old->filter;
        fed.mipmaps = old->mipmaps;
        fed.flip_y = old->flip_y;
    }
    drop_uniform(&spec->uniforms, name);
    *LIST_PUSH(arena, &spec->uniforms) = fed;
    given->is_taken |= program_source_uses(spec->source, name);
}

static bool is_unfed(const MaterialSpec *spec, const UniformSpec *uniform) {
    return !uniform || uniform->is_empty ||
           (uniform->kind == SPEC_UNAVAILABLE && uniform->picture.shape == SHAPE_FLAT) ||
           (uniform->kind == SPEC_BUILTIN && !spec->has_texture);
}

// It replaces a picture of the job's, but not a pass, nor what -u gives.
static bool takes_host_picture(const MaterialSpec *spec, const Load *load, const char *name) {
    const UniformSpec *old = material_spec_find(spec, name);
    for (size_t i = 0; i < load->given_uniforms.count; i++) {
        if (string_equals(load->given_uniforms.items[i].field.value->key, name))
            return false;
    }
    // Of one file that is compiled for several passes, another pass may be the one that reads it.
    bool is_shared = (spec->has_passes || spec->is_layers_shader) &&
                     preprocessor_mentions(&spec->source->stages[STAGE_FRAGMENT].preprocessor,
                                           span_of(name), false);
    return (is_shared || program_source_uses(spec->source, name)) &&
           (is_unfed(spec, old) || old->kind == SPEC_BUILTIN ||
            (old->kind == SPEC_PICTURE && old->picture.shape == SHAPE_FLAT));
}

// In the order of their declarations.
static StringList unfed_samplers(const MaterialSpec *spec, const char *type, Arena *arena) {
    StringList names = {0};
    NameMap seen = {0};
    for (int stage = STAGE_FRAGMENT; stage >= STAGE_VERTEX; stage--) {
        const Code *code = &spec->source->stages[stage].code;
        for (size_t i = 0; i < code->declarations.count; i++) {
            const Declaration *uniform = &code->declarations.items[i];
            Span word = code_token(code, uniform->name);
            if (uniform->storage != STORAGE_UNIFORM || uniform->array_size != ARRAY_NONE ||
                !code_token_is(code, uniform->type, type) || name_map_find(&seen, word) ||
                span_starts_with(word, BUILTIN_PREFIX))
                continue;
            char *name = arena_copy(arena, word.text, word.length);
            name_map_set(arena, &seen, word, name);
            if (program_source_uses(spec->source, name) &&
                is_unfed(spec, material_spec_find(spec, name)))
                *LIST_PUSH(arena, &names) = name;
        }
    }
    return names;
}

// As through iCh0.sampler, or for its size alone.
static bool is_read_indirectly(const MaterialSpec *spec, const char *name, Arena *arena) {
    for (size_t i = 0; i < spec->defaults.count; i++) {
        const UniformSpec *other = &spec->defaults.items[i];
        if ((other->kind == SPEC_SIZE || other->kind == SPEC_SAMPLER) &&
            string_equals(other->text, name) &&
            program_source_uses(spec->source, uniform_root_name(arena, other->name)))
            return true;
    }
    return program_source_uses(spec->source, arena_format(arena, "%s" SIZE_SUFFIX, name));
}

// Every second flat card is upside down, so that a shader that mixes two shows it.
static void feed_test_cards(MaterialSpec *spec, Load *load) {
    static const struct {
        const char *type;
        int slices;
    } shapes[] = {[SHAPE_FLAT] = {"sampler2D", 1},
                  [SHAPE_CUBE] = {"samplerCube", 6},
                  [SHAPE_SLICES] = {"sampler3D", 1}};
    Arena *arena = load->reader->arena;
    ShortForm *card = ARENA_NEW(arena, ShortForm, 1);
    PictureFile *faces = ARENA_NEW(arena, PictureFile, 6);
    Value *name = ARENA_NEW(arena, Value, 1);
    *name = value_string(TEST_CARD, spec->field.value);
    card->field = (Field){name, name, spec->field.path};
    picture_file_read(load->reader, card->field, &card->picture);
    for (int i = 0; i < 6; i++)
        faces[i] = card->picture;
    size_t first = spec->uniforms.count;
    for (size_t i = 0; i < spec->host->pictures.count; i++) {
        const char *sampler = spec->host->pictures.items[i];
        if (is_unfed(spec, material_spec_find(spec, sampler)) &&
            (takes_host_picture(spec, load, sampler) || is_read_indirectly(spec, sampler, arena)))
            feed(spec, sampler, card, arena);
    }
    for (PictureShape shape = 0; shape < COUNT_OF(shapes); shape++) {
        StringList unfed = unfed_samplers(spec, shapes[shape].type, arena);
        for (size_t i = 0; i < unfed.count; i++) {
            feed(spec, unfed.items[i], card, arena);
            Picture *picture = &spec->uniforms.items[spec->uniforms.count - 1].picture;
            picture->files = faces;
            picture->shape = shape;
            picture->slices = shapes[shape].slices;
        }
    }
    for (size_t i = first + 1; i < spec->uniforms.count; i += 2)
        spec->uniforms.items[i].flip_y ^= spec->uniforms.items[i].picture.shape == SHAPE_FLAT;
}

void short_forms_take_pictures(MaterialSpec *spec, Load *load) {
    Arena *arena = load->reader->arena;
    ShortForms *given = &load->given_pictures;
    const Words *of_host = &spec->host->pictures;
    LIST(ShortForm *) left = {0};
    for (size_t i = 0; i < given->count && material_spec_is_users(spec); i++) {
        if (i < of_host->count && takes_host_picture(spec, load, of_host->items[i]))
            feed(spec, of_host->items[i], &given->items[i], arena);
        else
            *LIST_PUSH(arena, &left) = &given->items[i];
    }
    StringList unfed = left.count ? unfed_samplers(spec, "sampler2D", arena) : (StringList){0};
    for (size_t i = 0; i < unfed.count && (given->count == 1 || i < left.count); i++)
        feed(spec, unfed.items[i], left.items[given->count == 1 ? 0 : i], arena);
    for (size_t i = unfed.count; i < left.count; i++) {
        size_t position = (size_t)(left.items[i] - given->items);
        const char *name = position < of_host->count ? of_host->items[position] : NULL;
        if (name && is_unfed(spec, material_spec_find(spec, name)) &&
            is_read_indirectly(spec, name, arena)) {
            feed(spec, name, left.items[i], arena);
            left.items[i]->is_taken = true;
        }
    }
    if (load->feeds_test_card && material_spec_is_users(spec))
        feed_test_cards(spec, load);
}

bool short_forms_check_taken(const Load *load) {
    Reader *reader = load->reader;
    bool ok = true;
    for (size_t i = 0; i < load->given_uniforms.count; i++) {
        const ShortForm *given = &load->given_uniforms.items[i];
        if (!given->is_taken && !given->is_optional)
            ok = diag_error(reader->diag, value_place(given->field.value),
                            "no shader of the job mentions \"%s\"%s", given->field.value->key,
                            suggestion_phrase(&given->nearest, reader->arena));
    }
    for (size_t i = 0; i < load->given_pictures.count; i++) {
        const ShortForm *given = &load->given_pictures.items[i];
        if (!given->is_taken)
            ok = diag_error(reader->diag, value_place(given->field.value),
                            "no shader of the job has a sampler2D left to read it; -u NAME=FILE "
                            "replaces what one reads");
    }
    return ok;
}
