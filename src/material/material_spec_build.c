// The second step of loading a material: its program's text, the checks of it, and its defaults.
#include "glsl/varyings.h"
#include "material/material_spec.h"
#include "material/short_forms.h"

#include <string.h>

static bool defines_entry(const ProgramSource *source, ShaderStage stage, const char *entry) {
    return code_find(&source->stages[stage].code, STORAGE_FUNCTION, span_of(entry)) ||
           preprocessor_has_word(&source->stages[stage].preprocessor, entry);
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
        if (!spec->host->default_sampler ||
            !string_equals(uniform->name, spec->host->default_sampler))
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

static bool is_vertex_shader(const MaterialSpec *spec) {
    return spec->vertex != spec->fragment &&
           material_spec_uses(spec, STAGE_FRAGMENT, "gl_Position");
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

static void add_default_samplers(MaterialSpec *spec, Arena *arena) {
    const char *shared = spec->host->default_sampler;
    const Code *code = &spec->source->stages[STAGE_FRAGMENT].code;
    for (size_t i = 0; shared && i < code->declarations.count; i++) {
        const Declaration *declared = &code->declarations.items[i];
        if (declared->storage != STORAGE_UNIFORM ||
            !code_token_is(code, declared->type, "sampler2D"))
            continue;
        Span name = code_token(code, declared->name);
        UniformSpec same = uniform_spec_start(arena_copy(arena, name.text, name.length),
                                              spec->field, SPEC_SAMPLER);
        same.text = shared;
        if (!span_is(name, shared) && !material_spec_find(spec, same.name))
            *LIST_PUSH(arena, &spec->defaults) = same;
    }
}

static void count_textures(MaterialSpec *spec, Load *load) {
    for (size_t i = 0; i < spec->uniforms.count + spec->defaults.count; i++) {
        const UniformSpec *uniform = i < spec->uniforms.count
                                         ? &spec->uniforms.items[i]
                                         : &spec->defaults.items[i - spec->uniforms.count];
        if (uniform->kind == SPEC_PICTURE)
            load_count_picture(load, &uniform->picture,
                               uniform->picture.depth > 8 || material_spec_premultiplies(spec),
                               material_spec_sampling(spec, uniform).mipmaps);
        if (uniform->kind == SPEC_UNDER) {
            load->gpu_bytes += 16.0 * load->setup->width * load->setup->height;
            load->needs_depth |= uniform->reads_depth;
        }
    }
}

static void warn_of_idle_keys(const MaterialSpec *spec, Reader *reader) {
    // Passes take these keys from their layer.
    bool is_alone = !field_has(spec->field, "passes");
    if (is_alone && !material_spec_is_users(spec))
        field_warn_idle(reader, spec->field, "mediump glsl_version dialect defines",
                        "without a shader of yours");
    else if (spec->mediump == MEDIUMP_16 && field_has(spec->field, "mediump") &&
             program_source_desktop_need(spec->source) == DESKTOP_REQUIRED)
        field_warning(reader->diag, field_member(reader->arena, spec->field, "mediump"),
                      "has no effect, as desktop GLSL always computes in 32 bits");
    if (is_alone && !spec->fragment && !spec->parent)
        field_warn_idle(reader, spec->field, "common premultiplied",
                        "without a fragment shader of yours");
}

static void warn_of_unset_varying(const MaterialSpec *spec, Diag *diag) {
    const Code *vertex = &spec->source->stages[STAGE_VERTEX].code;
    const Code *fragment = &spec->source->stages[STAGE_FRAGMENT].code;
    if (!spec->host->language.allows_unset_varyings || !spec->source->request.user[STAGE_VERTEX] ||
        varyings_find_unwritten(vertex, fragment, NULL, true))
        return;
    size_t unset = varyings_find_unwritten(vertex, fragment, NULL, false);
    if (unset)
        diag_warning(diag, code_place(fragment, unset),
                     "nothing writes the varying \"%.*s\", so it is 0",
                     SPAN_ARGS(code_token(fragment, unset)));
}

bool material_spec_build(MaterialSpec *spec, Load *load) {
    Reader *reader = load->reader;
    define_sampler_types(spec, &spec->uniforms, reader->arena);
    define_sampler_types(spec, &spec->defaults, reader->arena);
    if (!program_source_build(spec->source, reader->diag))
        return false;
    bool ok = check_entry(spec, STAGE_VERTEX, reader);
    bool has_entry = check_entry(spec, STAGE_FRAGMENT, reader);
    ok &= has_entry;
    if (load->has_entry && spec->fragment && *load->has_entry != TRUTH_YES)
        *load->has_entry = has_entry && !is_vertex_shader(spec) ? TRUTH_YES : TRUTH_NO;
    *LIST_PUSH(reader->arena, &load->materials) = spec;
    ok = ok && check_names(spec, reader);
    ok &= add_host_defaults(spec, reader);
    add_default_samplers(spec, reader->arena);
    short_forms_take_pictures(spec, load);
    count_textures(spec, load);
    warn_of_idle_keys(spec, reader);
    warn_of_unset_varying(spec, reader->diag);
    return ok && !spec->has_faults;
}
