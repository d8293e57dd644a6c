#include "binding/uniform_binding.h"

#include "glsl/comments.h"

#include <stdlib.h>
#include <string.h>

typedef struct Binder {
    Material *material;
    const MaterialSetup *setup;
    Arena *arena;
    Diag *diag;
} Binder;

bool material_weigh_faults(Need need, Diag *faults, Diag *diag) {
    bool counts = need == NEED_FULL || faults->machine_fault;
    bool ok = !counts || !faults->errors;
    if (counts)
        diag_merge(diag, faults);
    for (size_t i = 0; !counts && need == NEED_DROPPED && i < faults->entries.count; i++) {
        DiagEntry entry = faults->entries.items[i];
        if (entry.kind != DIAG_WARNING)
            diag_warning(diag, entry.place,
                         "this driver optimises it away, but another will refuse the job: %s",
                         entry.message);
    }
    diag_finish(faults);
    return ok;
}

static const Declaration *declaration_of(const Binder *binder, const Uniform *uniform,
                                         const Code **code) {
    return program_source_uniform(binder->material->program.source, uniform->name, code);
}

static bool check_builtin_name(const Binder *binder, const UniformSpec *spec) {
    const Builtins *builtins = binder->setup->builtins;
    if (spec->kind != SPEC_BUILTIN || builtins_find(builtins, spec->text))
        return true;
    Suggestion suggestion = {.typed = spec->text};
    Text names = {0};
    for (size_t i = 0; i < builtins->count; i++) {
        suggestion_offer(&suggestion, builtins->items[i].name);
        text_format(&names, "%s%s", i ? ", " : "; it has ", builtins->items[i].name);
    }
    for (const char *const *name = special_builtin_names; *name; name++) {
        suggestion_offer(&suggestion, *name);
        text_format(&names, ", %s", *name);
    }
    const char *all = text_move(&names, binder->arena);
    return field_error(binder->diag, spec->field, "this layer supplies no builtin \"%s\"%s",
                       spec->text,
                       suggestion.nearest ? suggestion_phrase(&suggestion, binder->arena) : all);
}

// `rest` is what the job's name has beyond the uniform's, such as "[2]".
static bool feed_part(const Binder *binder, UniformBinding *binding, const char *rest,
                      const UniformSpec *spec) {
    const Uniform *uniform = binding->uniform;
    char *end = NULL;
    size_t index = strtoul(rest + 1, &end, 10);
    bool is_component = !uniform->is_array && !uniform->type->texture_target &&
                        uniform->type->columns == 1 && uniform->type->rows > 1 &&
                        index < (size_t)uniform->type->rows;
    if (!(uniform->is_array || is_component) || *rest != '[' || end == rest + 1 ||
        !string_equals(end, "]"))
        return field_key_error(binder->diag, spec->field,
                               "the shader's \"%s\" is of type %s, which has no part \"%s\"",
                               uniform->name, binding_type_name(binding, binder->arena), rest);
    if (is_component || index < uniform->length)
        return binding_feed(binding,
                            (UniformPart){is_component ? PART_COMPONENT : PART_ELEMENT, index},
                            spec, binder->setup, binder->diag);
    const Declaration *declared = declaration_of(binder, uniform, NULL);
    return !declared || declared->array_size <= 0 || index < (size_t)declared->array_size ||
           field_key_error(binder->diag, spec->field, "the shader's \"%s\" has only %d elements",
                           uniform->name, declared->array_size);
}

// NULL if the compiler dropped the uniform, which is no fault.
static UniformBinding *find_binding(const Binder *binder, const char *name) {
    for (size_t i = 0; i < binder->material->program.uniforms.count; i++) {
        UniformBinding *binding = &binder->material->bindings[i];
        const char *own = binding->uniform->name;
        if (string_equals(name, own) || uniform_part_after(name, own) ||
            uniform_part_after(own, name))
            return binding;
    }
    return NULL;
}

static bool feed_spec(const Binder *binder, UniformBinding *binding, const UniformSpec *spec) {
    const char *name = binding->uniform->name;
    if (string_equals(spec->name, name))
        return binding_feed(binding, (UniformPart){PART_WHOLE, 0}, spec, binder->setup,
                            binder->diag);
    if (uniform_part_after(spec->name, name))
        return feed_part(binder, binding, uniform_part_after(spec->name, name), spec);
    return field_error(binder->diag, spec->field,
                       "the shader's \"%s\" has members, such as \"%s\"; give each its value",
                       spec->name, name);
}

static bool weigh(const Binder *binder, UniformBinding *binding, Diag *faults) {
    binding->has_fault |= faults->errors > 0;
    return material_weigh_faults(binding->uniform->need, faults, binder->diag);
}

static Binder reporting_to(const Binder *binder, Diag *faults) {
    Binder other = *binder;
    other.diag = faults;
    return other;
}

static bool bind_spec(const Binder *binder, const UniformSpec *spec) {
    if (!check_builtin_name(binder, spec))
        return false;
    UniformBinding *binding = find_binding(binder, spec->name);
    if (!binding)
        return true;
    Diag faults = {0};
    Binder quiet = reporting_to(binder, &faults);
    feed_spec(&quiet, binding, spec);
    return weigh(binder, binding, &faults);
}

// The user may have given a host's name to something else, so a default that does not fit is only a
// reason to give if the uniform stays unfed.
static bool bind_default(const Binder *binder, const UniformSpec *spec) {
    UniformBinding *binding = find_binding(binder, spec->name);
    bool is_texture = spec->kind == SPEC_BUILTIN && string_equals(spec->text, "texture");
    if (!binding || material_spec_find(binder->setup->spec, spec->name) != spec ||
        (is_texture && !builtins_find(binder->setup->builtins, spec->text)))
        return true;
    Diag faults = {0};
    Binder quiet = reporting_to(binder, &faults);
    bool fits = check_builtin_name(&quiet, spec) && feed_spec(&quiet, binding, spec);
    // What the layer gives its own shader holds in its passes too.
    bool is_fault =
        !fits && (faults.machine_fault || spec->kind == SPEC_PICTURE ||
                  spec->kind == SPEC_UNAVAILABLE || spec->kind == SPEC_PASS ||
                  (binder->setup->spec->is_layers_shader &&
                   uniform_specs_find(&binder->setup->spec->parent->uniforms, spec->name)));
    if (is_fault)
        return weigh(binder, binding, &faults);
    if (!fits)
        binding->why_unfed = arena_string(binder->arena, faults.entries.items[0].message);
    diag_finish(&faults);
    return true;
}

// NAMEResolution is the size of the sampler NAME.
static bool feed_resolution(const Binder *binder, UniformBinding *binding) {
    const char *name = binding->uniform->name;
    size_t width = glsl_type_width(binding->uniform->type);
    size_t stem = strlen(name) - strlen(SIZE_SUFFIX);
    double size[3];
    if (stem >= strlen(name) || !string_equals(name + stem, SIZE_SUFFIX) || width < 2 || width > 3)
        return false;
    const char *sampler = arena_copy(binder->arena, name, stem);
    UniformSpec unasked = uniform_spec_start(sampler, binder->setup->spec->field, SPEC_BUILTIN);
    const UniformSpec *spec = material_spec_find(binder->setup->spec, sampler);
    if (!spec && string_starts_with(sampler, BUILTIN_PREFIX)) {
        uniform_spec_use_builtin(&unasked, sampler + strlen(BUILTIN_PREFIX));
        spec = unasked.kind == SPEC_BUILTIN ? &unasked : NULL;
    }
    if (!texture_feed_size(spec, binder->setup, size))
        return false;
    for (size_t i = 0; i < binding->uniform->length; i++)
        memcpy(binding->values + i * width, size, width * sizeof *size);
    return true;
}

static bool feed_comment_default(const Binder *binder, UniformBinding *binding) {
    const GlslType *type = binding->uniform->type;
    size_t width = glsl_type_width(type);
    const Code *code = NULL;
    UniformDefault found;
    if (!binder->setup->spec->host->comment_defaults || type->texture_target ||
        !declaration_of(binder, binding->uniform, &code) ||
        !comment_default(code, span_of(binding->uniform->name), &found) ||
        (found.count != 1 && found.count != width))
        return false;
    for (size_t i = 0; i < width; i++) {
        bool is_off_diagonal = type->columns > 1 && i / type->rows != i % type->rows;
        binding->values[i] = found.count > 1   ? found.numbers[i]
                             : is_off_diagonal ? 0
                                               : found.numbers[0];
    }
    return true;
}

// `path` is the uniform's under --set.
static const char *sampler_advice(Arena *arena, const Uniform *uniform, const char *path) {
    if (uniform->type->texture_target == GL_TEXTURE_CUBE_MAP)
        return arena_format(
            arena,
            "with --set '%s.cube=[\"+X\", \"-X\", \"+Y\", \"-Y\", \"+Z\", \"-Z\"]', "
            "naming six files",
            path);
    if (uniform->type->texture_target != GL_TEXTURE_2D)
        return arena_format(arena, "with --set '%s.slices=[\"FILE\"]'", path);
    bool is_plain =
        uniform->type->id == GL_SAMPLER_2D && !strpbrk(uniform->name, ".[") && !uniform->is_array;
    const char *quote = strchr(path, '[') ? "'" : "";
    return arena_format(arena, "%swith --set %s%s.texture=FILE%s; FILE may be " TEST_CARD,
                        is_plain ? "with -i FILE, or " : "", quote, path, quote);
}

static bool report_unfed(const Binder *binder, const UniformBinding *binding, size_t element) {
    Arena *arena = binder->arena;
    const Uniform *uniform = binding->uniform;
    const GlslType *type = uniform->type;
    const char *name =
        uniform->is_array ? arena_format(arena, "%s[%zu]", uniform->name, element) : uniform->name;
    const char *path = arena_format(arena, "%s.uniforms.%s", binder->setup->spec->field.path, name);
    const char *why = binding->why_unfed
                          ? arena_format(arena, " (the default of the host %s does not do: %s)",
                                         binder->setup->spec->host->name, binding->why_unfed)
                          : "";
    Place place =
        program_source_place(binder->material->program.source, uniform_root_name(arena, name));
    if (type->texture_target)
        return diag_error(binder->diag, place,
                          "nothing feeds the %s \"%s\"%s; give it a picture under \"uniforms\", %s",
                          type->name, name, why, sampler_advice(arena, uniform, path));
    if (type->columns > 1)
        return diag_error(
            binder->diag, place,
            "nothing feeds the %s \"%s\"%s; under \"uniforms\", give it %zu numbers%s", type->name,
            name, why, glsl_type_width(type),
            type->id == GL_FLOAT_MAT4   ? " or a builtin such as {\"builtin\": \"mvp\"}"
            : type->id == GL_FLOAT_MAT3 ? " or {\"builtin\": \"normal_matrix\"}"
                                        : "");
    const char *quote = strchr(name, '[') ? "'" : "";
    if (uniform->need == NEED_FULL && element < uniform->kept_length)
        *LIST_PUSH(arena, &binder->setup->textures->gpu->uniform_use.unset) = name;
    diag_warning(binder->diag, place,
                 "the uniform \"%s\" is not set, so it is 0%s; set it under \"uniforms\", or with "
                 "-u %s%s=VALUE%s",
                 name, why, quote, name, quote);
    return true;
}

static bool feed_by_prefix(const Binder *binder, UniformBinding *binding) {
    const char *name = binding->uniform->name;
    UniformSpec spec = uniform_spec_start(name, binder->setup->spec->field, SPEC_BUILTIN);
    spec.text = name + strlen(BUILTIN_PREFIX);
    return binding_feed(binding, (UniformPart){PART_WHOLE, 0}, &spec, binder->setup, binder->diag);
}

static bool complete_binding(const Binder *binder, UniformBinding *binding) {
    const Uniform *uniform = binding->uniform;
    if (!binding->is_fed[0] && !binding->numbers.count) {
        const Declaration *declared = declaration_of(binder, uniform, NULL);
        if (string_starts_with(uniform->name, BUILTIN_PREFIX) &&
            builtins_find(binder->setup->builtins, uniform->name + strlen(BUILTIN_PREFIX))) {
            if (!feed_by_prefix(binder, binding))
                return false;
        } else if (declared && declared->equals) {
            binding->values = NULL;
            return true;
        } else if (feed_comment_default(binder, binding) || feed_resolution(binder, binding)) {
            return true;
        }
    }
    size_t unfed = 0;
    while (unfed < uniform->needed_length && binding->is_fed[unfed])
        unfed++;
    if (unfed == uniform->needed_length)
        return true;
    Diag faults = {0};
    Binder quiet = reporting_to(binder, &faults);
    report_unfed(&quiet, binding, unfed);
    return material_weigh_faults(unfed < uniform->kept_length ? uniform->need : NEED_DROPPED,
                                 &faults, binder->diag);
}

bool material_bind(Material *material, const MaterialSetup *setup, Diag *diag) {
    Arena *arena = &setup->textures->gpu->arena;
    const MaterialSpec *spec = setup->spec;
    size_t count = material->program.uniforms.count;
    material->bindings = ARENA_NEW(arena, UniformBinding, count);
    for (size_t i = 0; i < count; i++) {
        const Uniform *uniform = &material->program.uniforms.items[i];
        size_t numbers = uniform->length * glsl_type_width(uniform->type);
        material->bindings[i] = (UniformBinding){
            .uniform = uniform,
            .values = ARENA_NEW(arena, double, numbers),
            .is_fed = ARENA_NEW(arena, bool, uniform->length),
            .textures =
                ARENA_NEW(arena, TextureFeed, uniform->type->texture_target ? uniform->length : 0)};
    }
    Binder binder = {material, setup, arena, diag};
    bool specs_fit = true;
    for (size_t i = 0; i < spec->defaults.count; i++)
        specs_fit &= bind_default(&binder, &spec->defaults.items[i]);
    for (size_t i = 0; i < spec->uniforms.count; i++)
        specs_fit &= bind_spec(&binder, &spec->uniforms.items[i]);
    // A uniform whose value was refused would be reported again, as unfed.
    bool ok = specs_fit;
    for (size_t i = 0; specs_fit && i < count; i++)
        ok &= material->bindings[i].has_fault || complete_binding(&binder, &material->bindings[i]);
    return ok;
}

bool material_reads_builtin(const Material *material, const char *const *names) {
    for (size_t i = 0; i < material->program.uniforms.count; i++) {
        const UniformBinding *binding = &material->bindings[i];
        for (size_t k = 0; binding->uniform->need == NEED_FULL && k < binding->numbers.count; k++) {
            const char *name = binding->numbers.items[k].builtin_name;
            if (name && span_is_any(span_of(name), names))
                return true;
        }
    }
    return false;
}

void material_refresh(const Material *material, const Scene *scene) {
    for (size_t i = 0; i < material->program.uniforms.count; i++) {
        const UniformBinding *binding = &material->bindings[i];
        for (size_t k = 0; binding->uniform->type->texture_target && k < binding->uniform->length;
             k++)
            texture_feed_refresh(&binding->textures[k], scene);
    }
}

void material_apply(const Material *material, const Builtins *builtins, double time) {
    program_use(&material->program);
    int unit = 0;
    for (size_t i = 0; i < material->program.uniforms.count; i++)
        binding_apply(&material->bindings[i], &material->program, builtins, time, &unit);
}
