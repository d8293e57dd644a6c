#include "material/slot.h"

#include <stdlib.h>
#include <string.h>

#define RESOLUTION_SUFFIX "Resolution"

typedef struct Binding {
    Material *material;
    const MaterialSetup *setup;
    Arena *arena;
    Diag *diag;
} Binding;

static const char *root_name(Arena *arena, const char *name) {
    return arena_copy(arena, name, strcspn(name, ".["));
}

static Place place_of(const Binding *binding, const char *name) {
    return program_source_place(binding->setup->spec->source, root_name(binding->arena, name));
}

static bool feed_builtin(const Binding *binding, Slot *slot, size_t element,
                         const UniformSpec *spec) {
    const Supplies *supplies = binding->setup->supplies;
    const Supply *supply = supplies_find(supplies, spec->text);
    if (slot_feed_supply(slot, element, supply, binding->setup))
        return true;
    return field_error(binding->diag, spec->field,
                       "the shader's \"%s\" is of type %s, but the builtin \"%s\" is %s",
                       spec->name, slot_type_name(slot, binding->arena), supply->name,
                       supply->texture ? "a sampler2D"
                                       : arena_format(binding->arena, "%zu number%s", supply->count,
                                                      plural(supply->count)));
}

static bool report_unavailable(const UniformSpec *spec, Diag *diag) {
    static const char *const stand_ins[] = {
        [SHAPE_FLAT] = ".texture=FILE', or .noise=rgba for noise",
        [SHAPE_CUBE] = ".cube=[\"+X\", \"-X\", \"+Y\", \"-Y\", \"+Z\", \"-Z\"]', naming six files",
        [SHAPE_SLICES] = "={\"noise\": \"rgba\", \"volume\": true}', or give \"slices\"",
    };
    return field_error(diag, spec->field, "%s; bind something in its place with --set '%s%s",
                       spec->text, spec->field.path, stand_ins[spec->picture.shape]);
}

static bool feed_slot(const Binding *binding, Slot *slot, size_t element, bool is_whole,
                      const UniformSpec *spec) {
    switch (spec->kind) {
    case SPEC_NUMBERS:
        return slot_feed_numbers(slot, element, is_whole, spec, binding->setup, binding->diag);
    case SPEC_BUILTIN:
        return feed_builtin(binding, slot, element, spec);
    case SPEC_UNAVAILABLE:
        return report_unavailable(spec, binding->diag);
    default:
        return slot_feed_texture(slot, element, spec, binding->setup, binding->diag);
    }
}

static bool check_builtin_name(const Binding *binding, const UniformSpec *spec) {
    const Supplies *supplies = binding->setup->supplies;
    if (spec->kind != SPEC_BUILTIN || supplies_find(supplies, spec->text))
        return true;
    Suggestion suggestion = {.typed = spec->text};
    Text names = {0};
    for (size_t i = 0; i < supplies->count; i++) {
        suggestion_offer(&suggestion, supplies->items[i].name);
        text_format(&names, "%s%s", i ? ", " : "; it has ", supplies->items[i].name);
    }
    const char *all = text_move(&names, binding->arena);
    return field_error(binding->diag, spec->field, "this layer supplies no builtin \"%s\"%s",
                       spec->text,
                       suggestion.nearest ? suggestion_phrase(&suggestion, binding->arena) : all);
}

// `rest` is what the job's name has beyond the uniform's, such as "[2]".
static bool feed_part(const Binding *binding, Slot *slot, const char *rest,
                      const UniformSpec *spec) {
    const Uniform *uniform = slot->uniform;
    char *end = NULL;
    size_t element = strtoul(rest + 1, &end, 10);
    if (!uniform->is_array || *rest != '[' || end == rest + 1 || !string_equals(end, "]"))
        return field_key_error(binding->diag, spec->field,
                               "the shader's \"%s\" is of type %s, which has no part \"%s\"",
                               uniform->name, slot_type_name(slot, binding->arena), rest);
    if (element < uniform->length)
        return feed_slot(binding, slot, element, false, spec);
    const Declaration *declared =
        program_source_uniform(binding->setup->spec->source, uniform->name);
    return !declared || declared->array_size <= 0 || element < (size_t)declared->array_size ||
           field_key_error(binding->diag, spec->field, "the shader's \"%s\" has only %d elements",
                           uniform->name, declared->array_size);
}

static const char *part_after(const char *name, const char *start) {
    const char *rest = string_starts_with(name, start) ? name + strlen(start) : "";
    return *rest == '.' || *rest == '[' ? rest : NULL;
}

// A value for a uniform that the compiler dropped is no fault.
static bool bind_spec(const Binding *binding, const UniformSpec *spec) {
    if (!check_builtin_name(binding, spec))
        return false;
    const Program *program = &binding->material->program;
    for (size_t i = 0; i < program->uniforms.count; i++) {
        Slot *slot = &binding->material->slots[i];
        const char *name = slot->uniform->name;
        if (string_equals(spec->name, name))
            return feed_slot(binding, slot, 0, true, spec);
        if (part_after(spec->name, name))
            return feed_part(binding, slot, part_after(spec->name, name), spec);
        if (part_after(name, spec->name))
            return field_error(
                binding->diag, spec->field,
                "the shader's \"%s\" has members, such as \"%s\"; give each its value", spec->name,
                name);
    }
    return true;
}

static bool texture_dimensions(const Texture *texture, double size[3]) {
    size[0] = texture->width;
    size[1] = texture->height;
    size[2] = 1;
    return true;
}

// The sampler itself may have been dropped, so the size comes from the job if it can.
static bool texture_size(const Binding *binding, const char *name, double size[3]) {
    const MaterialSetup *setup = binding->setup;
    const Supply *supply = supplies_find(setup->supplies, supply_for_uniform(name));
    for (size_t i = 0; i < setup->spec->uniforms.count; i++) {
        const UniformSpec *spec = &setup->spec->uniforms.items[i];
        if (!string_equals(spec->name, name))
            continue;
        if (spec->kind == SPEC_PICTURE) {
            const Picture *picture = &spec->picture;
            size[0] = picture->width;
            size[1] = picture->height;
            size[2] = picture->shape == SHAPE_SLICES ? picture->slices : 1;
            return true;
        }
        if (spec->kind == SPEC_PASS)
            return texture_dimensions(material_setup_pass(setup, spec->text)->latest, size);
        supply = spec->kind == SPEC_BUILTIN ? supplies_find(setup->supplies, spec->text) : NULL;
    }
    return supply && supply->texture && texture_dimensions(supply->texture, size);
}

// glslViewer's u_tex0Resolution, for any sampler, and Shadertoy's iChannelResolution.
static bool feed_resolution(const Binding *binding, Slot *slot) {
    const char *name = slot->uniform->name;
    size_t width = glsl_type_width(slot->uniform->type);
    size_t stem = strlen(name) - strlen(RESOLUTION_SUFFIX);
    if (stem >= strlen(name) || !string_equals(name + stem, RESOLUTION_SUFFIX) || width < 2 ||
        width > 3)
        return false;
    bool is_channels = string_equals(name, "iChannelResolution");
    for (size_t i = 0; i < slot->uniform->length; i++) {
        double size[3] = {0};
        const char *sampler = is_channels ? arena_format(binding->arena, "iChannel%zu", i)
                                          : arena_copy(binding->arena, name, stem);
        if (!texture_size(binding, sampler, size) && !is_channels)
            return false;
        memcpy(slot->values + i * width, size, width * sizeof *size);
    }
    return true;
}

static bool feed_comment_default(const Binding *binding, Slot *slot) {
    const ProgramSource *source = binding->setup->spec->source;
    const GlslType *type = slot->uniform->type;
    size_t width = glsl_type_width(type);
    UniformDefault found;
    if (source->dialect != DIALECT_TRANSITION || type->texture_target ||
        !dialect_comment_default(&source->stages[STAGE_FRAGMENT].outline,
                                 span_of(slot->uniform->name), &found) ||
        (found.count != 1 && found.count != width))
        return false;
    for (size_t i = 0; i < width; i++) {
        bool is_off_diagonal = type->columns > 1 && i / type->rows != i % type->rows;
        slot->values[i] = found.count > 1   ? found.numbers[i]
                          : is_off_diagonal ? 0
                                            : found.numbers[0];
    }
    return true;
}

static bool report_unfed(const Binding *binding, const Slot *slot, size_t element) {
    const Uniform *uniform = slot->uniform;
    const char *name = uniform->is_array
                           ? arena_format(binding->arena, "%s[%zu]", uniform->name, element)
                           : uniform->name;
    const MaterialSpec *spec = binding->setup->spec;
    Place place = place_of(binding, name);
    if (uniform->type->texture_target)
        return diag_error(binding->diag, place,
                          "nothing feeds the %s \"%s\"; give it a picture under \"uniforms\", or "
                          "with --set %s.uniforms.%s.texture=FILE",
                          uniform->type->name, name, spec->field.path, name);
    if (uniform->type->columns > 1)
        return diag_error(binding->diag, place,
                          "nothing feeds the %s \"%s\"; under \"uniforms\", give it numbers or a "
                          "builtin such as {\"builtin\": \"mvp\"}",
                          uniform->type->name, name);
    diag_warning(binding->diag, place,
                 "the uniform \"%s\" is not set, so it is 0; set it under \"uniforms\", or with "
                 "--set %s.uniforms.%s=VALUE",
                 name, spec->field.path, name);
    return true;
}

static const Supply *supply_by_name(const Binding *binding, const char *name) {
    bool is_ratio =
        binding->setup->spec->source->dialect == DIALECT_TRANSITION && string_equals(name, "ratio");
    return supplies_find(binding->setup->supplies, is_ratio ? name : supply_for_uniform(name));
}

static bool complete_slot(const Binding *binding, Slot *slot) {
    const Uniform *uniform = slot->uniform;
    size_t unfed = 0;
    while (unfed < uniform->length && slot->is_fed[unfed])
        unfed++;
    if (unfed == uniform->length)
        return true;
    if (unfed || slot->numbers.count)
        return report_unfed(binding, slot, unfed);

    const Supply *supply = supply_by_name(binding, uniform->name);
    if (supply && !(supply->texture && uniform->is_array))
        return slot_feed_supply(slot, 0, supply, binding->setup) ||
               diag_error(binding->diag, place_of(binding, uniform->name),
                          "\"%s\" gets the builtin \"%s\", which does not fit the type %s",
                          uniform->name, supply->name, slot_type_name(slot, binding->arena));
    const Declaration *declared =
        program_source_uniform(binding->setup->spec->source, uniform->name);
    if (declared && declared->equals) {
        slot->values = NULL;
        return true;
    }
    return feed_resolution(binding, slot) || feed_comment_default(binding, slot) ||
           report_unfed(binding, slot, 0);
}

bool material_init(Material *material, const MaterialSetup *setup, Diag *diag) {
    Gpu *gpu = setup->textures->gpu;
    if (!program_init(&material->program, gpu, setup->spec->source, diag))
        return false;
    size_t count = material->program.uniforms.count;
    material->slots = ARENA_NEW(&gpu->arena, Slot, count);
    for (size_t i = 0; i < count; i++) {
        const Uniform *uniform = &material->program.uniforms.items[i];
        material->slots[i] =
            (Slot){.uniform = uniform,
                   .values = ARENA_NEW(&gpu->arena, double,
                                       uniform->length *glsl_type_width(uniform->type)),
                   .is_fed = ARENA_NEW(&gpu->arena, bool, uniform->length),
                   .textures = ARENA_NEW(&gpu->arena, TextureFeed, uniform->length)};
    }
    Binding binding = {material, setup, &gpu->arena, diag};
    bool specs_fit = true;
    for (size_t i = 0; i < setup->spec->uniforms.count; i++)
        specs_fit &= bind_spec(&binding, &setup->spec->uniforms.items[i]);
    // A uniform whose value was refused would be reported again, as unfed.
    bool ok = specs_fit;
    for (size_t i = 0; specs_fit && i < count; i++)
        ok &= complete_slot(&binding, &material->slots[i]);
    return ok;
}

void material_apply(const Material *material, const Supplies *supplies, double time) {
    program_use(&material->program);
    int unit = 0;
    for (size_t i = 0; i < material->program.uniforms.count; i++)
        slot_apply(&material->slots[i], &material->program, supplies, time, &unit);
}
