#include "binding/uniform_binding.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

typedef struct Feeding {
    UniformBinding *binding;
    UniformPart part;
    GlslType type; // of the part
    const UniformSpec *spec;
    const MaterialSetup *setup;
    Arena *arena;
    Diag *diag;
} Feeding;

const char *binding_type_name(const UniformBinding *binding, Arena *arena) {
    const Uniform *uniform = binding->uniform;
    return uniform->is_array ? arena_format(arena, "%s[%zu]", uniform->type->name, uniform->length)
                             : uniform->type->name;
}

static bool wrong_type(const Feeding *feeding, const char *why) {
    return field_error(feeding->diag, feeding->spec->field, "the shader's \"%s\" is of type %s, %s",
                       feeding->binding->uniform->name,
                       binding_type_name(feeding->binding, feeding->arena), why);
}

static void add_numbers(const Feeding *feeding, NumberFeed feed) {
    UniformBinding *binding = feeding->binding;
    size_t width = glsl_type_width(binding->uniform->type);
    feed.first = feeding->part.index * glsl_type_width(&feeding->type);
    feed.count = MIN(feed.count, binding->uniform->length * width - feed.first);
    for (size_t i = 0; i < feed.count; i += width)
        binding->is_fed[(feed.first + i) / width] = true;
    *LIST_PUSH(feeding->arena, &binding->numbers) = feed;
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
static size_t most_elements(const Feeding *feeding) {
    const Uniform *uniform = feeding->binding->uniform;
    if (!uniform->is_array || feeding->part.kind != PART_WHOLE)
        return 1;
    const Declaration *declared =
        program_source_uniform(feeding->setup->spec->source, uniform->name, NULL);
    return declared && declared->array_size > 0 ? (size_t)declared->array_size : SIZE_MAX;
}

static bool feed_numbers(const Feeding *feeding) {
    const GlslType *type = &feeding->type;
    const UniformSpec *spec = feeding->spec;
    if (type->texture_target)
        return wrong_type(feeding, "which takes {\"texture\": PATH} or the like");
    const char *fault = check_scalars(type->scalar, spec);
    if (!fault && spec->has_colors && (type->columns > 1 || type->rows < 3))
        fault = "but a colour needs a vec3 or a vec4";
    if (fault)
        return wrong_type(feeding, fault);

    size_t width = glsl_type_width(type);
    NumberFeed feed = {.track = spec->track, .drops_alpha = spec->has_colors && width == 3};
    size_t given_width = feed.drops_alpha ? 4 : width;
    size_t given = spec->track.width;
    if (given % given_width || given / given_width > most_elements(feeding))
        return wrong_type(feeding, arena_format(feeding->arena, "but this is %zu number%s", given,
                                                plural(given)));
    feed.count = given / given_width * width;
    if (type->scalar == SCALAR_BOOL || spec->has_switches)
        feed.track.is_stepwise = true;
    add_numbers(feeding, feed);
    return true;
}

// A vector may be cut short, as a vec3 from a colour; a float array takes its numbers in turn.
// Gives how many of the numbers are taken, or 0 if they do not fit.
static size_t fit_builtin(const Feeding *feeding, size_t count) {
    const GlslType *type = &feeding->type;
    size_t width = glsl_type_width(type);
    if (type->texture_target || width > count)
        return 0;
    if (count > 4)
        return type->columns == type->rows && width == count ? width : 0;
    if (type->columns > 1)
        return 0;
    return width > 1 ? width : count == 1 || feeding->binding->uniform->is_array ? count : 0;
}

static bool report_builtin_misfit(const Feeding *feeding, const char *name, size_t count) {
    return wrong_type(
        feeding, count
                     ? arena_format(feeding->arena, "but the builtin \"%s\" is %zu number%s", name,
                                    count, plural(count))
                     : arena_format(feeding->arena, "but the builtin \"%s\" is a sampler2D", name));
}

static bool feed_builtin(const Feeding *feeding) {
    const Builtins *builtins = feeding->setup->builtins;
    const Builtin *builtin = builtins_find(builtins, feeding->spec->text);
    size_t index = (size_t)(builtin - builtins->items);
    size_t count = fit_builtin(feeding, builtin->count);
    if (builtin->texture && feeding->type.id == GL_SAMPLER_2D) {
        feeding->binding->textures[feeding->part.index] =
            (TextureFeed){.kind = FEED_BUILTIN, .builtin = index};
        feeding->binding->is_fed[feeding->part.index] = true;
        return true;
    }
    if (!count)
        return report_builtin_misfit(feeding, builtin->name, builtin->count);
    feeding->setup->textures->gpu->uniform_use.reads_time |=
        feeding->binding->uniform->need == NEED_FULL && builtin_is_time(builtin->name);
    add_numbers(feeding, (NumberFeed){.count = count,
                                      .builtin = index,
                                      .builtin_name = builtin->name,
                                      .scale = feeding->spec->scale,
                                      .modulo = feeding->spec->modulo});
    return true;
}

// Seconds since the sequence last began. One with no rate of its own does not say when that was.
static bool feed_played(const Feeding *feeding, const Sequence *sequence) {
    UniformSpec clock = *feeding->spec;
    clock.text = "job_time";
    clock.modulo =
        sequence->fps > 0 ? (double)sequence->frame_count / sequence->fps * clock.scale : 0;
    Feeding changed = *feeding;
    changed.spec = &clock;
    return feed_builtin(&changed);
}

static bool feed_about_sampler(const Feeding *feeding) {
    static const double start = 0;
    const UniformSpec *spec = feeding->spec;
    double *numbers = ARENA_NEW(feeding->arena, double, 3);
    const UniformSpec *sampler = material_spec_find(feeding->setup->spec, spec->text);
    UniformSpec pass = {.kind = SPEC_PASS, .text = spec->text};
    if (!sampler && texture_feed_has_pass(feeding->setup, spec->text))
        sampler = &pass;
    if (spec->kind == SPEC_PLAYED && sampler && picture_sequence(&sampler->picture))
        return feed_played(feeding, picture_sequence(&sampler->picture));
    bool is_loaded = texture_feed_size(sampler, feeding->setup, numbers);
    size_t given = spec->kind == SPEC_SIZE ? 3 : 1;
    if (spec->kind != SPEC_SIZE)
        numbers[0] = spec->kind == SPEC_LOADED && is_loaded;
    for (size_t i = 0; i < given; i++)
        numbers[i] *= spec->scale;
    size_t count = fit_builtin(feeding, given);
    if (!count)
        return report_builtin_misfit(feeding, special_builtin_name(spec->kind), given);
    Track track = {given, 1, &start, numbers, .cycles = 1, .min = -INFINITY, .max = INFINITY};
    add_numbers(feeding, (NumberFeed){.count = count, .track = track});
    return true;
}

static bool feed_texture(const Feeding *feeding) {
    const char *fault = texture_feed_misfit(feeding->spec, &feeding->type);
    if (fault)
        return wrong_type(feeding, fault);
    size_t element = feeding->part.index;
    feeding->binding->is_fed[element] =
        element >= feeding->binding->uniform->kept_length ||
        texture_feed_init(&feeding->binding->textures[element], feeding->spec, &feeding->type,
                          feeding->setup, feeding->diag);
    return feeding->binding->is_fed[element];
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

// Where the other sampler has nothing, this one is empty.
static UniformSpec same_as_sampler(const Feeding *feeding, const UniformSpec *other) {
    UniformSpec empty = *feeding->spec;
    uniform_spec_use_builtin(&empty, "empty");
    double size[3];
    if (!other ||
        (other->kind != SPEC_UNAVAILABLE && !texture_feed_size(other, feeding->setup, size)))
        return empty;
    UniformSpec same = *other;
    same.picture.earlier = feeding->spec->earlier;
    return same;
}

// A host's default sampler is never empty, so without it this one is left to be reported as unfed.
static bool lacks_picture(const Feeding *feeding, const UniformSpec *other) {
    return string_equals(feeding->spec->text, feeding->setup->spec->host->default_sampler) &&
           (!other ||
            (other->kind == SPEC_BUILTIN && !builtins_find(feeding->setup->builtins, other->text)));
}

bool binding_feed(UniformBinding *binding, UniformPart part, const UniformSpec *spec,
                  const MaterialSetup *setup, Diag *diag) {
    Feeding feeding = {
        binding, part, *binding->uniform->type, spec, setup, &setup->textures->gpu->arena, diag};
    if (part.kind == PART_COMPONENT)
        feeding.type.rows = 1;
    UniformSpec other;
    if (spec->kind == SPEC_SAMPLER) {
        const UniformSpec *named = material_spec_find(setup->spec, spec->text);
        if (lacks_picture(&feeding, named))
            return true;
        other = same_as_sampler(&feeding, named);
        feeding.spec = &other;
    }
    switch (feeding.spec->kind) {
    case SPEC_NUMBERS:
        return feed_numbers(&feeding);
    case SPEC_BUILTIN:
        return feed_builtin(&feeding);
    case SPEC_SIZE:
    case SPEC_LOADED:
    case SPEC_PLAYED:
        return feed_about_sampler(&feeding);
    case SPEC_UNAVAILABLE:
        return report_unavailable(feeding.spec, diag);
    default:
        return feed_texture(&feeding);
    }
}

static void apply_numbers(const NumberFeed *feed, const Builtins *builtins, double time,
                          double *values) {
    if (!feed->track.key_count) {
        for (size_t i = 0; i < feed->count; i++) {
            values[i] = builtins->items[feed->builtin].numbers[i] * feed->scale;
            values[i] -= feed->modulo > 0 ? floor(values[i] / feed->modulo) * feed->modulo : 0;
        }
        return;
    }
    double *sampled = memory_zeroed(feed->track.width, sizeof *sampled);
    track_sample(&feed->track, time, sampled);
    for (size_t i = 0; i < feed->count; i++)
        values[i] = sampled[feed->drops_alpha ? i / 3 * 4 + i % 3 : i];
    free(sampled);
}

void binding_apply(const UniformBinding *binding, const Program *program, const Builtins *builtins,
                   double time, int *unit) {
    if (!binding->values || binding->uniform->need == NEED_DROPPED)
        return;
    for (size_t i = 0; i < binding->numbers.count; i++) {
        const NumberFeed *feed = &binding->numbers.items[i];
        apply_numbers(feed, builtins, time, binding->values + feed->first);
    }
    for (size_t i = 0; binding->uniform->type->texture_target && i < binding->uniform->kept_length;
         i++) {
        if (binding->is_fed[i])
            texture_feed_bind(&binding->textures[i], builtins, *unit);
        else // it is not needed, and reads as black
            texture_bind(&(Texture){.target = binding->uniform->type->texture_target}, 0, *unit);
        binding->values[i] = (*unit)++;
    }
    program_set_uniform(program, binding->uniform, binding->values);
}
