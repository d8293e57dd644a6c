#include "material/material_spec.h"

#include "base/limits.h"
#include "param/numbers.h"

#include <string.h>

typedef struct InlineCode {
    const char *code, *name;
} InlineCode;

static const ParamTable inline_code_table = {
    .params = (const Param[]){{PARAM(InlineCode, code, TEXT, NULL, ""), .flags = PARAM_REQUIRED},
                              {PARAM(InlineCode, name, TEXT, NULL, "")},
                              {0}},
};

bool shader_source_read(Reader *reader, Field field, void *out) {
    const Source **source = out;
    if (field.value->kind != VALUE_OBJECT) {
        *source = field_read_file(reader, field, LIMIT_SHADER_BYTES);
        return *source != NULL;
    }
    InlineCode text = {0};
    if (!param_read_table(reader, field, &inline_code_table, &text))
        return false;
    const Source *job = field.value->source;
    const char *name =
        arena_format(reader->arena, "%s#%s", job->path, text.name ? text.name : field.path);
    Source *code = source_create(reader->arena, SOURCE_MEMORY, name, text.code);
    code->folder = job->folder;
    *source = code;
    return true;
}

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
    {PARAM(MaterialSpec, uniforms, CUSTOM, NULL, "Values for your shaders' uniforms, by name."),
     UNIFORMS_PARAM},
    {PARAM(MaterialSpec, attributes, FIELD, NULL,
           "Maps your vertex shader's inputs to the layer's attributes."),
     .schema =
         "{\"type\": \"object\", \"additionalProperties\": {\"type\": [\"string\", \"null\"]}}"},
    {PARAM(MaterialSpec, defines, FIELD, NULL,
           "Macros for your shaders. A value keeps its spelling; false and null define nothing."),
     .schema = "{\"type\": \"object\", \"additionalProperties\": {\"type\": [\"string\", "
               "\"number\", \"boolean\", \"null\"]}}"},
    {PARAM(MaterialSpec, dialect, CHOICE, "\"auto\"",
           "The host that your shaders were written for."),
     .choices = dialect_names},
    {PARAM(MaterialSpec, premultiplied, CUSTOM, NULL,
           "Your fragment shader reads and writes premultiplied colour. The default for cocos."),
     .read = read_alpha_form, .schema = "{\"type\": \"boolean\"}"},
    {0},
};

const ParamTable material_table = {.name = "shaders", .params = material_params};

void load_count_picture(Load *load, const Picture *picture, bool as_floats, bool has_mipmaps) {
    for (size_t i = 0; i < load->pictures.count; i++) {
        if (picture_equals(&load->pictures.items[i], picture))
            return;
    }
    *LIST_PUSH(load->reader->arena, &load->pictures) = *picture;
    load->gpu_bytes += (double)picture->width * picture->height * picture->slices *
                       (as_floats ? 16 : 4) * (has_mipmaps ? 4.0 / 3 : 1);
}

// A later definition replaces an earlier one, which GLSL would otherwise refuse.
static const char *add_define(Text *lines, Span name, const char *value) {
    Span rest = name;
    Span word = span_take_token(&rest);
    if (!span_is_word(word) || word.text != name.text || (rest.length && *rest.text != '('))
        return "is not a macro name";
    if (word.length > 3 && memcmp(word.text, "GL_", 3) == 0)
        return "starts with GL_, which GLSL keeps for itself";
    if (memchr(name.text, '\n', name.length) || strpbrk(value, "\r\n") || strstr(value, "/*") ||
        (*value && value[strlen(value) - 1] == '\\'))
        return "must stay on one line, with no comment";
    text_format(lines, "#undef %.*s\n#define %.*s %s\n", SPAN_ARGS(word), SPAN_ARGS(name), value);
    return NULL;
}

static bool add_job_define(Reader *reader, Field define, Text *lines) {
    const Value *value = define.value;
    if (value->kind == VALUE_LIST || value->kind == VALUE_OBJECT)
        return field_expected(reader->diag, define, "a number, text, true or false");
    if (value->kind == VALUE_NULL || (value->kind == VALUE_BOOL && value->number == 0))
        return true;
    const char *text = value->kind == VALUE_BOOL ? "1" : value_spelling(reader->arena, value);
    const char *fault = add_define(lines, span_of(value->key), text);
    return !fault || field_key_error(reader->diag, define, "\"%s\" %s", value->key, fault);
}

static bool collect_defines(const MaterialSpec *spec, const Load *load, Text *lines) {
    Reader *reader = load->reader;
    const Value *defines = spec->defines.value;
    if (defines && defines->kind != VALUE_OBJECT)
        return field_expected(reader->diag, spec->defines, "an object of names and values");
    bool ok = true;
    for (uint32_t i = 0; defines && i < defines->count; i++)
        ok &= add_job_define(reader, field_item(reader->arena, spec->defines, i), lines);
    for (size_t i = 0; i < load->defines.count; i++) {
        const char *option = load->defines.items[i];
        Span name = {option, strcspn(option, "=")};
        const char *fault =
            add_define(lines, name, option[name.length] ? option + name.length + 1 : "1");
        if (fault)
            ok = diag_error(reader->diag, NOWHERE, "-D: \"%.*s\" %s", SPAN_ARGS(name), fault);
    }
    return ok;
}

bool material_spec_inspect(MaterialSpec *spec, Load *load) {
    Reader *reader = load->reader;
    Text defines = {0};
    bool ok = collect_defines(spec, load, &defines);
    spec->source = ARENA_NEW(reader->arena, ProgramSource, 1);
    spec->source->request = (ProgramRequest){.search = {reader->inputs, &load->include_dirs},
                                             .user = {spec->vertex, spec->fragment},
                                             .common = spec->common,
                                             .user_defines = text_move(&defines, reader->arena),
                                             .dialect = spec->dialect,
                                             .alpha_form = spec->premultiplied,
                                             .layer_defines = "",
                                             .variation = load->variation,
                                             .keeps_stored = load->stage->alpha == ALPHA_STORED};
    return program_source_inspect(spec->source, reader->diag) && ok;
}

void material_spec_define(MaterialSpec *spec, const char *definition) {
    ProgramRequest *request = &spec->source->request;
    request->layer_defines = arena_format(request->search.inputs->arena, "%s#define %s\n",
                                          request->layer_defines, definition);
}

bool material_spec_uses(const MaterialSpec *spec, ShaderStage stage, const char *word) {
    return outline_uses(&spec->source->stages[stage].outline, word);
}

bool material_spec_premultiplies(const MaterialSpec *spec) {
    return spec->source->is_premultiplied && !spec->source->request.keeps_stored;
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

static bool check_attributes(const MaterialSpec *spec, Reader *reader) {
    const Value *attributes = spec->attributes.value;
    if (attributes && attributes->kind != VALUE_OBJECT)
        return field_expected(reader->diag, spec->attributes, "an object of names");
    bool ok = true;
    for (uint32_t i = 0; attributes && i < attributes->count; i++) {
        Field entry = field_item(reader->arena, spec->attributes, i);
        if (entry.value->kind == VALUE_STRING)
            ok &= check_mentioned(spec, reader, entry, STORAGE_IN, entry.value->key);
        else if (entry.value->kind != VALUE_NULL)
            ok = field_expected(reader->diag, entry, "the name of one of the layer's attributes");
    }
    return ok;
}

// Shadertoy declares each channel with the type of what is plugged into it.
static void declare_channel(MaterialSpec *spec, Arena *arena, const UniformSpec *uniform) {
    Span name = span_of(uniform->name);
    if (uniform->picture.shape != SHAPE_FLAT &&
        span_is_any(
            name, (const char *const[]){"iChannel0", "iChannel1", "iChannel2", "iChannel3", NULL}))
        material_spec_define(
            spec, arena_format(arena, "GLBAKE_SAMPLER_%s %s", uniform->name,
                               uniform->picture.shape == SHAPE_CUBE ? "samplerCube" : "sampler3D"));
}

bool material_spec_build(MaterialSpec *spec, Load *load) {
    Reader *reader = load->reader;
    for (size_t i = 0; i < spec->uniforms.count; i++) {
        const UniformSpec *uniform = &spec->uniforms.items[i];
        declare_channel(spec, reader->arena, uniform);
        if (uniform->kind == SPEC_PICTURE)
            load_count_picture(load, &uniform->picture,
                               uniform->picture.depth == 16 || material_spec_premultiplies(spec),
                               uniform->mipmaps);
    }
    if (!program_source_build(spec->source, reader->diag))
        return false;
    *LIST_PUSH(reader->arena, &load->programs) = spec->source;
    bool ok = check_attributes(spec, reader);
    for (size_t i = 0; i < spec->uniforms.count && (ok || !diag_is_full(reader->diag)); i++) {
        const UniformSpec *uniform = &spec->uniforms.items[i];
        ok &= check_mentioned(spec, reader, uniform->field, STORAGE_UNIFORM, uniform->name);
    }
    return ok;
}
