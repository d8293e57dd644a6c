#include "material/slot.h"

#include "param/ease.h"

#include <stdlib.h>
#include <sys/param.h>

static Arena *arena_of(const MaterialSetup *setup) {
    return &setup->textures->gpu->arena;
}

const PassResult *material_setup_pass(const MaterialSetup *setup, const char *name) {
    const PassResult *pass = setup->passes;
    while (!string_equals(pass->name, name))
        pass++;
    return pass;
}

const char *slot_type_name(const Slot *slot, Arena *arena) {
    const Uniform *uniform = slot->uniform;
    return uniform->is_array ? arena_format(arena, "%s[%zu]", uniform->type->name, uniform->length)
                             : uniform->type->name;
}

static bool wrong_type(const Slot *slot, const UniformSpec *spec, const char *why, Diag *diag) {
    return field_error(diag, spec->field, "the shader's \"%s\" is of type %s, %s",
                       slot->uniform->name, slot_type_name(slot, &diag->arena), why);
}

static void add_numbers(Slot *slot, size_t element, NumberFeed feed, Arena *arena) {
    size_t width = glsl_type_width(slot->uniform->type);
    feed.first = element * width;
    feed.count = MIN(feed.count, slot->uniform->length * width - feed.first);
    for (size_t i = 0; i < feed.count; i += width)
        slot->is_fed[element + i / width] = true;
    *LIST_PUSH(arena, &slot->numbers) = feed;
}

// Returns what is wrong with the job's numbers for this kind of scalar, or NULL.
static const char *check_scalars(Scalar scalar, const UniformSpec *spec) {
    if (spec->has_colors && scalar != SCALAR_FLOAT)
        return "which cannot hold a colour";
    if (spec->has_switches && scalar == SCALAR_FLOAT)
        return "which takes numbers, not true or false";
    for (size_t i = 0; i < spec->track.key_count * spec->track.width; i++) {
        double value = spec->track.values[i];
        bool is_whole = value == floor(value);
        if (scalar == SCALAR_BOOL && value != 0 && value != 1)
            return "which takes true or false";
        if (scalar == SCALAR_INT && (!is_whole || value < INT32_MIN || value > INT32_MAX))
            return "which takes whole numbers of 32 bits";
        if (scalar == SCALAR_UINT && (!is_whole || value < 0 || value > UINT32_MAX))
            return "which takes whole numbers from 0 to 4294967295";
    }
    return NULL;
}

// The driver may have dropped an array's unused tail, so the declaration is asked first.
static size_t most_elements(const Slot *slot, const MaterialSetup *setup) {
    if (!slot->uniform->is_array)
        return 1;
    const Declaration *declared = program_source_uniform(setup->spec->source, slot->uniform->name);
    return declared && declared->array_size > 0 ? (size_t)declared->array_size : SIZE_MAX;
}

bool slot_feed_numbers(Slot *slot, size_t element, bool is_whole, const UniformSpec *spec,
                       const MaterialSetup *setup, Diag *diag) {
    const GlslType *type = slot->uniform->type;
    if (type->texture_target)
        return wrong_type(slot, spec, "which takes {\"texture\": PATH} or the like", diag);
    const char *fault = check_scalars(type->scalar, spec);
    if (!fault && spec->has_colors && (type->columns > 1 || type->rows < 3))
        fault = "but a colour needs a vec3 or a vec4";
    if (fault)
        return wrong_type(slot, spec, fault, diag);

    size_t width = glsl_type_width(type);
    NumberFeed feed = {.track = spec->track, .drops_alpha = spec->has_colors && width == 3};
    size_t given_width = feed.drops_alpha ? 4 : width;
    size_t given = spec->track.width;
    if (given % given_width || given / given_width > (is_whole ? most_elements(slot, setup) : 1))
        return wrong_type(
            slot, spec,
            arena_format(arena_of(setup), "but this is %zu number%s", given, plural(given)), diag);
    feed.count = given / given_width * width;
    if (type->scalar == SCALAR_BOOL || spec->has_switches)
        feed.track.ease = EASE_STEP;
    add_numbers(slot, element, feed, arena_of(setup));
    return true;
}

static bool is_plain_sampler(const GlslType *type) {
    return type->id == GL_SAMPLER_2D;
}

bool slot_feed_supply(Slot *slot, size_t element, const Supply *supply,
                      const MaterialSetup *setup) {
    const GlslType *type = slot->uniform->type;
    size_t index = (size_t)(supply - setup->supplies->items);
    if (supply->texture || type->texture_target) {
        if (!supply->texture || !is_plain_sampler(type))
            return false;
        slot->textures[element] = (TextureFeed){.is_supplied = true, .supply = index};
        slot->is_fed[element] = true;
        return true;
    }
    // A vector may be cut short, as a vec3 from a colour; a float array takes its numbers in turn.
    size_t width = glsl_type_width(type);
    bool is_matrix = supply->count > 4;
    bool fits = is_matrix ? type->columns == type->rows && width == supply->count
                          : type->columns == 1 && width <= supply->count &&
                                (width > 1 || supply->count == 1 || slot->uniform->is_array);
    if (fits)
        add_numbers(slot, element,
                    (NumberFeed){.count = width > 1 ? width : supply->count, .supply = index},
                    arena_of(setup));
    return fits;
}

static Sampling sampling_of(const UniformSpec *spec, const GlslType *type,
                            const MaterialSpec *material) {
    bool repeats =
        spec->kind == SPEC_PICTURE && (spec->picture.kind == PICTURE_NOISE ||
                                       dialect_host(material->source->dialect)->repeats_textures);
    TextureWrap wrap = spec->wrap != WRAP_OF_HOST ? (TextureWrap)spec->wrap
                       : repeats                  ? WRAP_REPEAT
                                                  : WRAP_CLAMP;
    // GL cannot blend the texels of an integer texture.
    bool can_blend = type->scalar == SCALAR_FLOAT;
    return (Sampling){.filter = can_blend ? spec->filter : FILTER_NEAREST,
                      .wrap_x = wrap,
                      .wrap_y = wrap,
                      .mipmaps = spec->mipmaps && can_blend && !type->is_shadow,
                      .compares = type->is_shadow};
}

static TextureForm form_of(const UniformSpec *spec, const GlslType *type, Sampling sampling,
                           const MaterialSetup *setup) {
    const Picture *picture = &spec->picture;
    // GL defines a cube's faces top row first, and noise has no way up.
    bool has_way_up = picture->kind == PICTURE_FILES && picture->shape != SHAPE_CUBE;
    TextureForm form = {.target = type->texture_target,
                        .has_mipmaps = sampling.mipmaps,
                        .bottom_first = (has_way_up && setup->bottom_first) != spec->flip_y};
    if (type->is_shadow) {
        form.format = GL_DEPTH_COMPONENT32F;
    } else if (type->scalar != SCALAR_FLOAT) {
        form.format = type->scalar == SCALAR_INT ? GL_RGBA8I : GL_RGBA8UI;
    } else {
        form.premultiply =
            picture->kind != PICTURE_NOISE && material_spec_premultiplies(setup->spec);
        form.format = form.premultiply || picture->depth == 16 ? GL_RGBA32F : GL_RGBA8;
    }
    return form;
}

static const char *check_shape(const UniformSpec *spec, const GlslType *type) {
    if (!type->texture_target)
        return "but this is a texture";
    if (spec->kind == SPEC_PASS)
        return is_plain_sampler(type) ? NULL : "but a pass needs a sampler2D";
    PictureShape shape = spec->picture.shape;
    if (type->texture_target == GL_TEXTURE_2D)
        return shape == SHAPE_FLAT ? NULL : "which takes one picture";
    if (type->texture_target == GL_TEXTURE_CUBE_MAP)
        return shape == SHAPE_CUBE ? NULL : "which takes {\"cube\": [six paths]}";
    return shape == SHAPE_SLICES ? NULL : "which takes {\"slices\": [paths]} or a noise volume";
}

bool slot_feed_texture(Slot *slot, size_t element, const UniformSpec *spec,
                       const MaterialSetup *setup, Diag *diag) {
    const GlslType *type = slot->uniform->type;
    const char *fault = check_shape(spec, type);
    if (fault)
        return wrong_type(slot, spec, fault, diag);
    Sampling sampling = sampling_of(spec, type, setup->spec);
    TextureFeed *feed = &slot->textures[element];
    *feed = (TextureFeed){.sampler = sampler_create(setup->textures->gpu, sampling)};
    if (spec->kind == SPEC_PASS)
        feed->pass = material_setup_pass(setup, spec->text);
    else
        feed->texture = texture_cache_get(setup->textures, &spec->picture,
                                          form_of(spec, type, sampling, setup), diag);
    slot->is_fed[element] = true;
    return feed->pass || feed->texture;
}

static void apply_numbers(const NumberFeed *feed, const Supplies *supplies, double time,
                          double *values) {
    if (!feed->track.key_count) {
        for (size_t i = 0; i < feed->count; i++)
            values[i] = supplies->items[feed->supply].numbers[i];
        return;
    }
    double *sampled = memory_zeroed(feed->track.width, sizeof *sampled);
    track_sample(&feed->track, time, sampled);
    for (size_t i = 0; i < feed->count; i++)
        values[i] = sampled[feed->drops_alpha ? i / 3 * 4 + i % 3 : i];
    free(sampled);
}

static void apply_texture(const TextureFeed *feed, const Supplies *supplies, int unit) {
    const Supply *supply = &supplies->items[feed->supply];
    if (feed->is_supplied)
        texture_bind(supply->texture, supply->sampler, unit);
    else
        texture_bind(feed->pass ? feed->pass->latest : feed->texture, feed->sampler, unit);
}

void slot_apply(const Slot *slot, const Program *program, const Supplies *supplies, double time,
                int *unit) {
    if (!slot->values)
        return;
    for (size_t i = 0; i < slot->numbers.count; i++) {
        const NumberFeed *feed = &slot->numbers.items[i];
        apply_numbers(feed, supplies, time, slot->values + feed->first);
    }
    for (size_t i = 0; slot->uniform->type->texture_target && i < slot->uniform->length; i++) {
        apply_texture(&slot->textures[i], supplies, *unit);
        slot->values[i] = (*unit)++;
    }
    program_set_uniform(program, slot->uniform, slot->values);
}
