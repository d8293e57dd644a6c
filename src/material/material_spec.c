#include "material/material_spec.h"

#include "host/recognise.h"
#include "material/parameters.h"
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

static bool choose_host(MaterialSpec *spec, Load *load) {
    Reader *reader = load->reader;
    Field dialect = load->dialect.value ? load->dialect : spec->dialect;
    if (spec->parent && spec->is_layers_shader && dialect.value == spec->parent->dialect.value) {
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
    Recognition found = host_recognise(spec->hosts, spec->source, reader->arena);
    spec->host = found.host;
    spec->host_reason = found.reason;
    return !found.refusal ||
           diag_error(reader->diag, IN_FILE((spec->fragment ? spec->fragment : spec->vertex)->path),
                      "%s: %s", found.reason, found.refusal);
}

static bool inspect_in_host(MaterialSpec *spec, Load *load, const char *defines) {
    Reader *reader = load->reader;
    spec->source = ARENA_NEW(reader->arena, ProgramSource, 1);
    ProgramRequest *request = &spec->source->request;
    *request =
        (ProgramRequest){.search = {.inputs = reader->inputs, .folders = &load->include_dirs},
                         .user = {spec->vertex, spec->fragment},
                         .common = spec->common,
                         .user_defines = defines,
                         .version = spec->glsl_version,
                         .layer_defines = "",
                         .is_pass = spec->parent != NULL,
                         .variation = load->variation};
    if (!material_spec_is_users(spec))
        request->version = (GlslVersion){0};
    if (!choose_host(spec, load))
        return false;
    if (load->open_alpha && !spec->parent && spec->host->divides_alpha)
        *load->open_alpha = ALPHA_STRAIGHT;
    request->keeps_stored = load->setup->alpha == ALPHA_STORED;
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

static bool take_vertex(MaterialSpec *spec, Load *load) {
    const char *phrase = spec->host->vertex_phrase;
    if (spec->vertex || !spec->fragment || !phrase)
        return spec->covers_target && short_forms_take_vertex(spec, load);
    if (preprocessor_mentions_phrase(&spec->source->stages[STAGE_FRAGMENT].preprocessor, phrase))
        spec->vertex = spec->fragment;
    return spec->vertex != NULL;
}

bool material_spec_inspect(MaterialSpec *spec, Load *load) {
    Reader *reader = load->reader;
    Text lines = {0};
    bool ok = collect_defines(spec, load, &lines);
    const char *defines = text_move(&lines, reader->arena);
    if (!inspect_in_host(spec, load, defines))
        return false;
    if (take_vertex(spec, load) && !inspect_in_host(spec, load, defines))
        return false;
    spec->has_faults = !ok | !read_uniforms(spec, spec->written_uniforms, reader);
    spec->has_faults |= !short_forms_take_uniforms(spec, load);
    spec->has_faults |= !parameters_apply(spec, reader);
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
    return preprocessor_has_word(&spec->source->stages[stage].preprocessor, word);
}

bool material_spec_premultiplies(const MaterialSpec *spec) {
    return spec->source->request.is_premultiplied && !spec->source->request.keeps_stored;
}

const UniformSpec *material_spec_find(const MaterialSpec *spec, const char *name) {
    const UniformSpec *given = uniform_specs_find(&spec->uniforms, name);
    return given ? given : uniform_specs_find(&spec->defaults, name);
}

const UniformSpec *material_spec_next_used(const MaterialSpec *spec, const ProgramSource *built,
                                           size_t *index) {
    while (*index < spec->uniforms.count + spec->defaults.count) {
        size_t at = (*index)++;
        bool is_default = at >= spec->uniforms.count;
        const UniformSpec *uniform = is_default ? &spec->defaults.items[at - spec->uniforms.count]
                                                : &spec->uniforms.items[at];
        if (uniform->kind == SPEC_NUMBERS || uniform->kind == SPEC_BUILTIN ||
            (is_default && material_spec_find(spec, uniform->name) != uniform))
            continue;
        Arena scratch = {0};
        bool is_used = program_source_uses(built, uniform_root_name(&scratch, uniform->name));
        // A sampler may also be read under another name.
        for (size_t i = 0; !is_used && i < spec->defaults.count; i++) {
            const UniformSpec *other = &spec->defaults.items[i];
            is_used = other->kind == SPEC_SAMPLER && string_equals(other->text, uniform->name) &&
                      program_source_uses(built, uniform_root_name(&scratch, other->name));
        }
        arena_finish(&scratch);
        if (is_used)
            return uniform;
    }
    return NULL;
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
