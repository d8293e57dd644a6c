#include "material/material_spec.h"

#include "host/recognise.h"
#include "material/builtins.h"
#include "material/short_forms.h"
#include "param/numbers.h"

#include <string.h>

static bool read_alpha_form(Reader *reader, Field field, void *out) {
    double is_on = 0;
    bool ok = numbers_read(reader, field, &(Param){.type = PARAM_SWITCH}, &is_on);
    *(AlphaForm *)out = is_on != 0 ? ALPHA_FORM_PREMULTIPLIED : ALPHA_FORM_STRAIGHT;
    return ok;
}

static const Param material_params[] = {
    {PARAM(MaterialSpec, vertex, CUSTOM, NULL,
           "Your own vertex shader: a path, or `{\"code\": TEXT}`."),
     SHADER_SOURCE_PARAM},
    {PARAM(MaterialSpec, fragment, CUSTOM, NULL, "Your own fragment shader, likewise."),
     SHADER_SOURCE_PARAM},
    {PARAM(MaterialSpec, common, CUSTOM, NULL,
           "Code put before your fragment shader and before each pass, like Shadertoy's Common."),
     SHADER_SOURCE_PARAM},
    {.key = "uniforms",
     .type = PARAM_FIELD,
     .offset = offsetof(MaterialSpec, written_uniforms),
     .doc = "Values for your shaders' uniforms, by name.",
     UNIFORMS_PARAM},
    {PARAM(MaterialSpec, attributes, FIELD, NULL,
           "Maps your vertex shader's inputs to the layer's attributes."),
     .schema = SHADER_NAMES_SCHEMA},
    {PARAM(MaterialSpec, defines, FIELD, NULL,
           "Macros for your shaders. A value keeps its spelling; false and null define nothing."),
     .schema = SHADER_DEFINES_SCHEMA},
    {PARAM(MaterialSpec, dialect, FIELD, NULL,
           "The [host](hosts.md) that your shaders were written for: its name, its `.json` file, "
           "or a list to choose from. The default, `auto`, chooses among those built in."),
     .table = &host_table,
     .schema = "{\"anyOf\": [{\"type\": \"string\"}, {\"type\": \"array\", \"items\": {\"type\": "
               "\"string\"}}]}"},
    {PARAM(MaterialSpec, glsl_version, CUSTOM, NULL,
           "Such as 120 or `\"300 es\"`. It wins over the host's, and over `#version`."),
     SHADER_VERSION_PARAM},
    {PARAM(MaterialSpec, mediump, CUSTOM, NULL,
           "32 computes `mediump` and `lowp` as `highp`. 16 leaves them to the driver, as GLSL ES. "
           "By default as the host does."),
     SHADER_MEDIUMP_PARAM},
    {PARAM(MaterialSpec, premultiplied, CUSTOM, NULL,
           "Your fragment shader reads and writes premultiplied colour. By default as the host "
           "does."),
     .read = read_alpha_form, .schema = "{\"type\": \"boolean\"}"},
    {0},
};

const ParamTable material_table = {.name = "shaders", .params = material_params};

bool material_spec_is_users(const MaterialSpec *spec) {
    return spec->vertex || spec->fragment;
}

static bool collect_defines(const MaterialSpec *spec, const Load *load, Text *lines) {
    Reader *reader = load->reader;
    bool ok = !spec->parent || shader_defines_read(reader, spec->parent->defines, lines);
    ok &= shader_defines_read(reader, spec->defines, lines);
    if (spec->pass_macro)
        shader_define(lines, span_of(spec->pass_macro), "");
    for (size_t i = 0; i < load->defines.count; i++) {
        const char *option = load->defines.items[i];
        Span name = {option, strcspn(option, "=")};
        const char *fault =
            shader_define(lines, name, option[name.length] ? option + name.length + 1 : "1");
        if (fault)
            ok = diag_error(reader->diag, NOWHERE, "-D: \"%.*s\" %s", SPAN_ARGS(name), fault);
    }
    return ok;
}

static bool defines_entry(const ProgramSource *source, ShaderStage stage, const char *entry) {
    return code_find(&source->stages[stage].code, STORAGE_FUNCTION, span_of(entry)) ||
           unit_has_word(&source->stages[stage].unit, entry);
}

static bool choose_host(MaterialSpec *spec, Load *load) {
    Reader *reader = load->reader;
    Field dialect = load->dialect.value ? load->dialect : spec->dialect;
    if (spec->is_layers_shader && dialect.value == spec->parent->dialect.value) {
        spec->host = spec->parent->host;
        return true;
    }
    static const Host no_host = {0};
    spec->host = &no_host;
    spec->hosts.count = 0;
    if ((material_spec_is_users(spec) || dialect.value) &&
        !hosts_read(&load->hosts, reader, dialect, &spec->hosts))
        return false;
    if (!material_spec_is_users(spec))
        return true;
    if (spec->hosts.count == 1) {
        spec->host = spec->hosts.items[0];
        spec->host_reason = load->dialect.value ? "--dialect names it" : "\"dialect\" names it";
        return true;
    }
    if (!program_source_inspect(spec->source, reader->diag))
        return false;
    spec->host = host_recognise(spec->hosts, spec->source, reader->arena, &spec->host_reason);
    return true;
}

static bool inspect_in_host(MaterialSpec *spec, Load *load, const char *defines) {
    Reader *reader = load->reader;
    spec->source = ARENA_NEW(reader->arena, ProgramSource, 1);
    ProgramRequest *request = &spec->source->request;
    *request = (ProgramRequest){.search = {reader->inputs, &load->include_dirs},
                                .user = {spec->vertex, spec->fragment},
                                .common = spec->common,
                                .user_defines = defines,
                                .version = spec->glsl_version,
                                .layer_defines = "",
                                .is_pass = spec->parent != NULL,
                                .variation = load->variation,
                                .keeps_stored = load->stage->alpha == ALPHA_STORED};
    if (!material_spec_is_users(spec))
        request->version = (GlslVersion){0};
    if (!choose_host(spec, load))
        return false;
    request->language = spec->host->language;
    request->language.mediump = spec->mediump ? spec->mediump : request->language.mediump;
    request->host_defines = spec->host->defines;
    request->is_premultiplied =
        !spec->fragment || spec->premultiplied == ALPHA_FORM_PREMULTIPLIED ||
        (spec->premultiplied == ALPHA_FORM_OF_HOST && spec->host->premultiplied);
    return program_source_inspect(spec->source, reader->diag);
}

static bool read_uniforms(MaterialSpec *spec, Field uniforms, Reader *reader) {
    if (uniforms.value && uniforms.value->kind != VALUE_OBJECT)
        return field_expected(reader->diag, uniforms, "an object of names and values");
    bool ok = true;
    for (uint32_t i = 0; uniforms.value && i < uniforms.value->count; i++)
        ok &= uniform_specs_read(reader, field_item(reader->arena, uniforms, i), spec->source,
                                 &spec->uniforms);
    return ok;
}

bool material_spec_inspect(MaterialSpec *spec, Load *load) {
    Reader *reader = load->reader;
    Text lines = {0};
    bool ok = collect_defines(spec, load, &lines);
    const char *defines = text_move(&lines, reader->arena);
    if (!inspect_in_host(spec, load, defines))
        return false;
    if (spec->covers_target && short_forms_take_vertex(spec, load) &&
        !inspect_in_host(spec, load, defines))
        return false;
    spec->has_faults = !ok | !read_uniforms(spec, spec->written_uniforms, reader);
    spec->has_faults |= !short_forms_take_uniforms(spec, load);
    for (size_t i = 0; spec->is_layers_shader && i < spec->parent->uniforms.count; i++)
        *LIST_PUSH(reader->arena, &spec->defaults) = spec->parent->uniforms.items[i];
    return true;
}

void material_spec_define(MaterialSpec *spec, const char *definition) {
    ProgramRequest *request = &spec->source->request;
    request->layer_defines = arena_format(request->search.inputs->arena, "%s#define %s\n",
                                          request->layer_defines, definition);
}

bool material_spec_uses(const MaterialSpec *spec, ShaderStage stage, const char *word) {
    return unit_has_word(&spec->source->stages[stage].unit, word);
}

bool material_spec_premultiplies(const MaterialSpec *spec) {
    return spec->source->request.is_premultiplied && !spec->source->request.keeps_stored;
}

const UniformSpec *material_spec_find(const MaterialSpec *spec, const char *name) {
    const UniformSpec *given = uniform_specs_find(&spec->uniforms, name);
    return given ? given : uniform_specs_find(&spec->defaults, name);
}

const UniformSpec *material_spec_next_used(const MaterialSpec *spec, size_t *index) {
    while (*index < spec->uniforms.count + spec->defaults.count) {
        size_t at = (*index)++;
        bool is_default = at >= spec->uniforms.count;
        const UniformSpec *uniform = is_default ? &spec->defaults.items[at - spec->uniforms.count]
                                                : &spec->uniforms.items[at];
        if (uniform->kind == SPEC_NUMBERS || uniform->kind == SPEC_BUILTIN ||
            (is_default && material_spec_find(spec, uniform->name) != uniform))
            continue;
        Arena scratch = {0};
        bool is_used =
            program_source_uses(spec->source, uniform_root_name(&scratch, uniform->name));
        // A sampler may also be read under another name.
        for (size_t i = 0; !is_used && i < spec->defaults.count; i++) {
            const UniformSpec *other = &spec->defaults.items[i];
            is_used = other->kind == SPEC_SAMPLER && string_equals(other->text, uniform->name) &&
                      program_source_uses(spec->source, uniform_root_name(&scratch, other->name));
        }
        arena_finish(&scratch);
        if (is_used)
            return uniform;
    }
    return NULL;
}

static bool check_mentioned(const MaterialSpec *spec, Reader *reader, Field field, Storage storage,
                            const char *name) {
    Span rest = span_of(name);
    for (Span token; (token = span_take_token(&rest)).length;) {
        if (token.text != name && !span_is_word(token))
            continue;
        Suggestion suggestion = {.typed = arena_copy(reader->arena, token.text, token.length)};
        if (program_source_mentions(spec->source, storage, &suggestion))
            continue;
        if (!spec->vertex && (storage == STORAGE_IN || !spec->fragment))
            return field_key_error(reader->diag, field,
                                   "the layer has no %sshader of yours to read it",
                                   storage == STORAGE_IN ? "vertex " : "");
        return field_key_error(reader->diag, field, "the shader never mentions \"%s\"%s",
                               suggestion.typed, suggestion_phrase(&suggestion, reader->arena));
    }
    return *name || field_key_error(reader->diag, field, "the name is empty");
}

static bool check_names(const MaterialSpec *spec, Reader *reader) {
    const Value *attributes = spec->attributes.value;
    bool ok =
        shader_names_check(reader, spec->attributes, "the name of one of the layer's attributes");
    for (uint32_t i = 0; attributes && attributes->kind == VALUE_OBJECT && i < attributes->count;
         i++) {
        Field entry = field_item(reader->arena, spec->attributes, i);
        if (entry.value->kind == VALUE_STRING)
            ok &= check_mentioned(spec, reader, entry, STORAGE_IN, entry.value->key);
    }
    for (size_t i = 0; i < spec->uniforms.count && (ok || !diag_is_full(reader->diag)); i++) {
        const UniformSpec *uniform = &spec->uniforms.items[i];
        ok &= check_mentioned(spec, reader, uniform->field, STORAGE_UNIFORM, uniform->name);
    }
    return ok;
}

static bool check_entry(const MaterialSpec *spec, ShaderStage stage, Reader *reader) {
    const Host *host = spec->host;
    const Source *file = spec->source->request.user[stage];
    const char *entry = stage == STAGE_VERTEX               ? host->vertex_entry
                        : spec->is_cube && host->cube_entry ? host->cube_entry
                                                            : host->entry;
    if (!file || defines_entry(spec->source, stage, entry))
        return true;
    Text others = {0};
    for (size_t i = 0; stage == STAGE_FRAGMENT && i < spec->hosts.count; i++) {
        const Host *other = spec->hosts.items[i];
        if (other != host && !string_equals(other->entry, entry))
            text_format(&others, ", nor %s() for %s", other->entry, other->name);
    }
    return diag_error(reader->diag, source_place(file, 0), "the shader defines no %s()%s", entry,
                      text_move(&others, reader->arena));
}

// A host may declare a sampler with the type of whatever is plugged into it.
static void define_sampler_types(MaterialSpec *spec, const UniformSpecs *specs, Arena *arena) {
    for (size_t i = 0; i < specs->count; i++) {
        const UniformSpec *uniform = &specs->items[i];
        Span name = span_of(uniform->name);
        if (uniform->picture.shape != SHAPE_FLAT && span_is_word(span_take_token(&name)) &&
            !name.length && material_spec_find(spec, uniform->name) == uniform)
            material_spec_define(
                spec,
                arena_format(arena, "GLBAKE_SAMPLER_%s %s", uniform->name,
                             uniform->picture.shape == SHAPE_CUBE ? "samplerCube" : "sampler3D"));
    }
}

static bool may_have_uniform(const MaterialSpec *spec, const char *name) {
    return program_source_uniform(spec->source, name, NULL) ||
           (spec->source->asks_driver && program_source_uses(spec->source, name));
}

// They go before the other defaults, which win. A built-in host's are known to be sound, so only
// those that are wanted are read.
static bool add_host_defaults(MaterialSpec *spec, Reader *reader) {
    UniformSpecs all = {0};
    Field uniforms = spec->host->uniforms;
    bool ok = true;
    for (uint32_t i = 0; uniforms.value && i < uniforms.value->count; i++) {
        const char *root = uniform_root_name(reader->arena, uniforms.value->items[i].key);
        bool is_wanted =
            may_have_uniform(spec, root) ||
            may_have_uniform(spec, arena_format(reader->arena, "%s" SIZE_SUFFIX, root));
        UniformSpecs unwanted = {0};
        if (is_wanted || !spec->host->is_built_in)
            ok &= uniform_specs_read(reader, field_item(reader->arena, uniforms, i), spec->source,
                                     is_wanted ? &all : &unwanted);
    }
    for (const char *const *builtin = special_builtin_names; *builtin; builtin++) {
        UniformSpec unasked = uniform_spec_start(
            arena_format(reader->arena, BUILTIN_PREFIX "%s", *builtin), spec->field, SPEC_BUILTIN);
        uniform_spec_use_builtin(&unasked, *builtin);
        if (unasked.kind < SPEC_SIZE && may_have_uniform(spec, unasked.name))
            *LIST_PUSH(reader->arena, &all) = unasked;
    }
    for (size_t i = 0; i < spec->defaults.count; i++)
        *LIST_PUSH(reader->arena, &all) = spec->defaults.items[i];
    spec->defaults = all;
    return ok;
}

static void count_textures(MaterialSpec *spec, Load *load) {
    for (size_t i = 0; i < spec->uniforms.count + spec->defaults.count; i++) {
        const UniformSpec *uniform = i < spec->uniforms.count
                                         ? &spec->uniforms.items[i]
                                         : &spec->defaults.items[i - spec->uniforms.count];
        if (uniform->kind == SPEC_PICTURE)
            load_count_picture(load, &uniform->picture,
                               uniform->picture.depth == 16 || material_spec_premultiplies(spec),
                               material_spec_sampling(spec, uniform).mipmaps);
        if (uniform->kind == SPEC_UNDER) {
            load->gpu_bytes += 16.0 * load->stage->width * load->stage->height;
            load->needs_depth |= uniform->reads_depth;
        }
    }
}

Sampling material_spec_sampling(const MaterialSpec *spec, const UniformSpec *uniform) {
    const Host *host = spec->host;
    bool is_picture = uniform->kind == SPEC_PICTURE;
    TextureWrap wrap = uniform->wrap != SAMPLING_OF_HOST        ? (TextureWrap)uniform->wrap
                       : !is_picture                            ? WRAP_CLAMP
                       : uniform->picture.kind == PICTURE_NOISE ? WRAP_REPEAT
                                                                : host->wrap;
    return (Sampling){.filter = uniform->filter != SAMPLING_OF_HOST ? (TextureFilter)uniform->filter
                                : uniform->kind == SPEC_KEYBOARD    ? FILTER_NEAREST
                                                                    : host->filter,
                      .wrap_x = wrap,
                      .wrap_y = wrap,
                      .mipmaps = uniform->mipmaps != SAMPLING_OF_HOST
                                     ? uniform->mipmaps
                                     : is_picture && host->mipmaps};
}

static void warn_of_idle_keys(const MaterialSpec *spec, Reader *reader) {
    const char *key = field_has(spec->field, "mediump") ? "mediump" : "glsl_version";
    if (field_has(spec->field, key) && !material_spec_is_users(spec) &&
        !field_has(spec->field, "passes"))
        field_warning(reader->diag, field_member(reader->arena, spec->field, key),
                      "has no effect without a shader of yours");
    else if (spec->mediump == MEDIUMP_16 && field_has(spec->field, "mediump") &&
             program_source_desktop_need(spec->source) == DESKTOP_REQUIRED)
        field_warning(reader->diag, field_member(reader->arena, spec->field, "mediump"),
                      "has no effect, as desktop GLSL always computes in 32 bits");
}

bool material_spec_build(MaterialSpec *spec, Load *load) {
    Reader *reader = load->reader;
    define_sampler_types(spec, &spec->uniforms, reader->arena);
    define_sampler_types(spec, &spec->defaults, reader->arena);
    if (!program_source_build(spec->source, reader->diag))
        return false;
    bool ok = check_entry(spec, STAGE_VERTEX, reader);
    ok &= check_entry(spec, STAGE_FRAGMENT, reader);
    *LIST_PUSH(reader->arena, &load->materials) = spec;
    ok = ok && check_names(spec, reader);
    ok &= add_host_defaults(spec, reader);
    short_forms_take_pictures(spec, load);
    count_textures(spec, load);
    warn_of_idle_keys(spec, reader);
    return ok && !spec->has_faults;
}
