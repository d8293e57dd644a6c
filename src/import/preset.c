// Picture 0 is the source, and picture n + 1 is what shader n draws. As in RetroArch, all but the
// frame are drawn top row first, which gl_FragCoord shows.
#include "import/preset.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/suggest.h"
#include "import/preset_chain.h"

#define SOURCE "source"

enum { EARLIER_FRAMES = 7 };

typedef struct Import {
    Arena *arena;
    PresetChain chain;
    const Value *origin, *given; // the preset's file, and the job's uniforms or NULL
} Import;

// One shader, as it is being given what it reads.
typedef struct Step {
    const Import *import;
    const PresetPass *pass;
    Value uniforms, attributes;
} Step;

bool preset_is(const char *path) {
    return path_has_extension(path, ".glslp");
}

static void add_text(const Import *import, Value *object, const char *key, const char *text) {
    value_append(import->arena, object, key, value_string(text, object));
}

static void add_number(const Import *import, Value *object, const char *key, double number) {
    add_text(import, object, key, arena_format(import->arena, "%.17g", number));
}

static Value object_of(const Import *import, const char *key, const char *text) {
    Value object = value_empty(VALUE_OBJECT, import->origin);
    add_text(import, &object, key, text);
    return object;
}

static const char *picture_name(const Import *import, size_t picture) {
    return picture ? arena_format(import->arena, "shader%zu", picture - 1) : "original";
}

static void add_sampling(const Import *import, Value *uniform, PresetSampling sampling) {
    add_text(import, uniform, "filter", sampling.is_linear ? "linear" : "nearest");
    add_text(import, uniform, "wrap", sampling.wrap);
    value_append(import->arena, uniform, "mipmaps", value_bool(sampling.has_mipmaps, uniform));
}

// The source as it was `earlier` frames ago has a pass of its own.
static const char *earlier_name(const Import *import, int earlier) {
    return arena_format(import->arena, "earlier%d", earlier);
}

static const char *earlier_prefix(const Import *import, int earlier) {
    return earlier > 1 ? arena_format(import->arena, "Prev%d", earlier - 1) : "Prev";
}

static Value read_pass(const Import *import, const char *name, size_t picture) {
    Value uniform = object_of(import, "pass", name);
    add_sampling(import, &uniform,
                 picture < import->chain.passes.count ? import->chain.passes.items[picture].input
                                                      : (PresetSampling){.wrap = "clamp"});
    value_append(import->arena, &uniform, "flip_y", value_bool(true, &uniform));
    return uniform;
}

static Value read_picture(const Import *import, size_t picture) {
    return read_pass(import, picture_name(import, picture), picture);
}

// A name that the shader lacks would be an error, and so would one that is given twice.
static void offer(const Step *step, Value *names, const char *prefix, const char *end,
                  Value value) {
    const char *name = arena_format(step->import->arena, "%s%s", prefix, end);
    if (name_map_find(&step->pass->words, span_of(name)) && !value_named(names, name))
        value_append(step->import->arena, names, name, value);
}

static void offer_picture(Step *step, const char *prefix, size_t picture) {
    const Import *import = step->import;
    Value size = object_of(import, "builtin", "size");
    add_text(import, &size, "of", picture_name(import, picture));
    offer(step, &step->uniforms, prefix, "Texture", read_picture(import, picture));
    offer(step, &step->uniforms, prefix, "TextureSize", size);
    offer(step, &step->uniforms, prefix, "InputSize", size);
    offer(step, &step->attributes, prefix, "TexCoord", value_string("a_fraction", import->origin));
}

static void offer_pictures(Step *step, size_t index) {
    const PresetChain *chain = &step->import->chain;
    Arena *arena = step->import->arena;
    // Any sampler that nothing else feeds reads this too.
    value_append(arena, &step->uniforms, "Texture", read_picture(step->import, index));
    offer_picture(step, "", index);
    offer_picture(step, "Orig", 0);
    for (int earlier = 1; earlier <= EARLIER_FRAMES; earlier++) {
        const char *prefix = earlier_prefix(step->import, earlier);
        offer(step, &step->uniforms, prefix, "Texture",
              read_pass(step->import, earlier_name(step->import, earlier), 0));
        offer_picture(step, prefix, 0);
    }
    for (size_t picture = 0; picture <= index; picture++) {
        offer_picture(step, arena_format(arena, "PassPrev%zu", index + 1 - picture), picture);
        if (picture)
            offer_picture(step, arena_format(arena, "Pass%zu", picture), picture);
        if (picture && chain->passes.items[picture - 1].alias)
            offer_picture(step, chain->passes.items[picture - 1].alias, picture);
    }
    // Only a pass that has not been drawn yet still holds its previous frame.
    if (chain->feedback_pass >= (int)index)
        offer_picture(step, "Feedback", (size_t)chain->feedback_pass + 1);
}

static void offer_settings(Step *step) {
    const Import *import = step->import;
    for (size_t i = 0; i < import->chain.textures.count; i++) {
        const PresetTexture *texture = &import->chain.textures.items[i];
        const Value *given = value_named(import->given, texture->name);
        Value uniform = value_empty(VALUE_OBJECT, &texture->path);
        value_append(import->arena, &uniform, "texture", given ? *given : texture->path);
        add_sampling(import, &uniform, texture->sampling);
        offer(step, &step->uniforms, texture->name, "",
              given && given->kind != VALUE_STRING ? *given : uniform);
    }
    for (size_t i = 0; i < import->chain.parameters.count; i++) {
        const Parameter *parameter = &import->chain.parameters.items[i];
        if (!name_map_find(&step->pass->words, span_of(parameter->name)))
            continue;
        const Value *given = value_named(import->given, parameter->name);
        Value uniform = value_empty(VALUE_OBJECT, import->origin);
        add_number(import, &uniform, "default", parameter->initial);
        add_number(import, &uniform, "min", fmin(parameter->min, parameter->max));
        add_number(import, &uniform, "max", fmax(parameter->min, parameter->max));
        if (given)
            value_append(import->arena, &uniform, "value", *given);
        offer(step, &step->uniforms, parameter->name, "", uniform);
    }
    Value frame = object_of(import, "builtin", "frame");
    add_number(import, &frame, "modulo", step->pass->frame_modulo);
    if (step->pass->frame_modulo > 0)
        offer(step, &step->uniforms, "FrameCount", "", frame);
}

static void add_shader(const Import *import, size_t index, bool is_frame, Value *owner) {
    Step step = {import, &import->chain.passes.items[index],
                 value_empty(VALUE_OBJECT, import->origin),
                 value_empty(VALUE_OBJECT, import->origin)};
    offer_pictures(&step, index);
    offer_settings(&step);
    if (!is_frame)
        offer(&step, &step.attributes, "VertexCoord", "", value_string("a_fraction", owner));
    value_append(import->arena, owner, "fragment", step.pass->path);
    value_append(import->arena, owner, "uniforms", step.uniforms);
    value_append(import->arena, owner, "attributes", step.attributes);
}

// `picture` is for the sampler `given`, and may be NULL.
static void add_copy(const Import *import, const char *given, const char *read, const char *place,
                     const Value *picture, Value *owner) {
    Value uniforms = value_empty(VALUE_OBJECT, import->origin);
    if (picture)
        value_append(import->arena, &uniforms, given, *picture);
    value_append(import->arena, owner, "uniforms", uniforms);
    const char *code = arena_format(import->arena,
                                    "uniform sampler2D %s; varying vec2 v_texcoord;"
                                    "void main() { gl_FragColor = texture2D(%s, %s); }",
                                    read, read, place);
    value_append(import->arena, owner, "fragment", object_of(import, "code", code));
}

// The host supplies the earlier frames of `Texture`.
static Value make_source_pass(const Import *import, int earlier) {
    Value pass = object_of(import, "name",
                           earlier ? earlier_name(import, earlier) : picture_name(import, 0));
    add_text(import, &pass, "format", "rgba8");
    add_text(import, &pass, "width", earlier ? "$original_WIDTH" : "$" SOURCE "_WIDTH");
    add_text(import, &pass, "height", earlier ? "$original_HEIGHT" : "$" SOURCE "_HEIGHT");
    add_copy(import, earlier ? "Texture" : SOURCE,
             earlier ? arena_format(import->arena, "%sTexture", earlier_prefix(import, earlier))
                     : SOURCE,
             "vec2(v_texcoord.x, 1.0 - v_texcoord.y)", value_named(import->given, SOURCE), &pass);
    return pass;
}

static bool reads_earlier_frame(const Import *import, int earlier) {
    const char *name = arena_format(import->arena, "%sTexture", earlier_prefix(import, earlier));
    for (size_t i = 0; i < import->chain.passes.count; i++) {
        if (name_map_find(&import->chain.passes.items[i].words, span_of(name)))
            return true;
    }
    return false;
}

static Value make_passes(const Import *import, size_t count) {
    Arena *arena = import->arena;
    Value passes = value_empty(VALUE_LIST, import->origin);
    for (int earlier = 0; earlier <= EARLIER_FRAMES; earlier++) {
        if (!earlier || reads_earlier_frame(import, earlier))
            value_append(arena, &passes, NULL, make_source_pass(import, earlier));
    }
    for (size_t i = 0; i < count; i++) {
        const PresetPass *given = &import->chain.passes.items[i];
        Value pass = value_empty(VALUE_OBJECT, &given->path);
        add_text(import, &pass, "name", picture_name(import, i + 1));
        add_text(import, &pass, "format", given->format);
        for (int axis = 0; axis < 2; axis++) {
            const char *side = axis ? "HEIGHT" : "WIDTH";
            ScaleType type = given->scale_type[axis];
            // RetroArch multiplies in floats, where a third of 768 is 256.
            add_text(
                import, &pass, axis ? "height" : "width",
                arena_format(arena, "%.9f * %s", given->scale[axis] * (1 + 0x1p-24) + 1e-9,
                             type == SCALE_ABSOLUTE ? "1"
                             : type == SCALE_VIEWPORT
                                 ? arena_format(arena, "$%s", side)
                                 : arena_format(arena, "$%s_%s", picture_name(import, i), side)));
        }
        add_shader(import, i, false, &pass);
        value_append(arena, &passes, NULL, pass);
    }
    return passes;
}

static bool check_given(const Import *import, Field layer, bool has_short_forms, Diag *diag) {
    Field uniforms = field_member(import->arena, layer, "uniforms");
    if (uniforms.value && uniforms.value->kind != VALUE_OBJECT)
        return field_expected(diag, uniforms, "an object of names and values");
    StringList names = {0};
    *LIST_PUSH(import->arena, &names) = SOURCE;
    for (size_t k = 0; k < import->chain.parameters.count; k++)
        *LIST_PUSH(import->arena, &names) = import->chain.parameters.items[k].name;
    for (size_t k = 0; k < import->chain.textures.count; k++)
        *LIST_PUSH(import->arena, &names) = import->chain.textures.items[k].name;
    for (uint32_t i = 0; uniforms.value && i < uniforms.value->count; i++) {
        Suggestion suggestion = {.typed = uniforms.value->items[i].key};
        size_t known = 0;
        while (known < names.count && !string_equals(names.items[known], suggestion.typed))
            known++;
        if (known < names.count)
            continue;
        for (size_t k = 0; k < names.count; k++)
            suggestion_offer(&suggestion, names.items[k]);
        return field_key_error(diag, field_item(import->arena, uniforms, i),
                               "this is not \"" SOURCE
                               "\", nor a parameter or a texture of the preset%s",
                               suggestion_phrase(&suggestion, import->arena));
    }
    return has_short_forms || value_named(import->given, SOURCE) ||
           field_error(diag, layer,
                       "a preset needs a picture; give it with -i FILE, or with --set "
                       "%s.uniforms." SOURCE "=FILE",
                       layer.path);
}

// Keeps the keys that the preset does not give.
static bool keep_own_keys(const Import *import, Field field, Diag *diag, Value *layer) {
    static const char *const refused[] = {"passes", "vertex", "attributes", NULL};
    static const char *const replaced[] = {"fragment", "uniforms", NULL};
    *layer = value_empty(VALUE_OBJECT, field.value);
    for (uint32_t i = 0; i < field.value->count; i++) {
        const Value *member = &field.value->items[i];
        if (value_is_absent(member) || param_find_choice(replaced, member->key) >= 0)
            continue;
        if (param_find_choice(refused, member->key) >= 0)
            return field_key_error(diag, field_item(import->arena, field, i),
                                   "the preset gives this");
        value_append(import->arena, layer, member->key, *member);
    }
    if (!field_has(field, "dialect"))
        add_text(import, layer, "dialect", "libretro");
    return true;
}

bool preset_is_in(Reader *reader, Field owner, const char *dialect) {
    (void)reader, (void)dialect;
    const char *path = value_member_string(owner.value, "fragment");
    return path && preset_is(path);
}

bool preset_import(Reader *reader, Field field, bool has_short_forms, Value *layer) {
    Arena *arena = reader->arena;
    const Source *file =
        field_read_file(reader, field_member(arena, field, "fragment"), LIMIT_PRESET_BYTES);
    Import import = {.arena = arena,
                     .origin = &(Value){.source = file},
                     .given = field_member(arena, field, "uniforms").value};
    if (!file || !preset_chain_read(reader, file, &import.chain) ||
        !check_given(&import, field, has_short_forms, reader->diag) ||
        !keep_own_keys(&import, field, reader->diag, layer))
        return false;
    // A last shader with a size of its own is stretched to the frame.
    size_t count = import.chain.passes.count;
    bool is_stretched = import.chain.passes.items[count - 1].is_scaled ||
                        import.chain.feedback_pass == (int)count - 1;
    value_append(arena, layer, "passes", make_passes(&import, count - !is_stretched));
    Value last = read_picture(&import, count);
    if (is_stretched)
        add_copy(&import, "Texture", "Texture", "v_texcoord", &last, layer);
    else
        add_shader(&import, count - 1, true, layer);
    return true;
}
