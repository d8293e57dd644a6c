#include "layers/passes.h"

#include "base/limits.h"
#include "layers/host_passes.h"
#include "param/expression.h"

#include <string.h>

static bool check_pass(Reader *reader, Field object, void *out) {
    Pass *pass = out;
    pass->shaders.field = object;
    pass->blend |= pass->over && !field_has(object, "blend");
    if (field_has(object, "size") && field_has(object, "scale"))
        return field_error(reader->diag, object, "give only one of \"size\" and \"scale\"");
    if (field_has(object, "size") && (pass->width.value || pass->height.value))
        return field_error(reader->diag, object, "a \"size\" takes no \"width\" or \"height\"");
    if (pass->width.value && pass->height.value)
        field_warn_idle(reader, object, "scale", "with both \"width\" and \"height\"");
    if (pass->cube && (pass->geometry || pass->over))
        return field_error(reader->diag, object, "a \"cube\" takes no \"geometry\" or \"over\"");
    return !pass->cube || (pass->size[0] > 0 && pass->size[0] == pass->size[1]) ||
           field_error(reader->diag, object, "a \"cube\" needs a \"size\", and a square one");
}

#define SIDE_SCHEMA "{\"anyOf\": [{\"type\": \"number\"}, {\"type\": \"string\"}]}"

static const Param pass_params[] = {
    {PARAM(Pass, name, TEXT, NULL, "What `{\"pass\": NAME}` calls it."), .flags = PARAM_REQUIRED},
    {PARAM(Pass, scale, NUMBER, "1", "Its size, as a share of the frame's."),
     .flags = PARAM_ABOVE_MIN, .max = INFINITY},
    {PARAM(Pass, size, NUMBER, NULL, "Or its size whatever the frame's is."), .width = 2,
     .unit = "texels", .flags = PARAM_WHOLE | PARAM_SPREAD | PARAM_LIMIT, .min = 1,
     .max = LIMIT_PICTURE_SIDE},
    {PARAM(Pass, width, FIELD, NULL,
           "Or its width alone, as a number or [an expression](shaders.md#sizes) such as "
           "`\"$WIDTH / 4\"`."),
     .schema = SIDE_SCHEMA},
    {PARAM(Pass, height, FIELD, NULL, "Its height, likewise."), .schema = SIDE_SCHEMA},
    {PARAM(Pass, format, CHOICE, "\"rgba32f\"",
           "Floats of 32 or 16 bits, or bytes from 0 to 1, which `srgba8` spaces as sRGB does."),
     .choices = (const char *const[]){"rgba32f", "rgba16f", "rgba8", "srgba8", NULL}},
    {PARAM(Pass, geometry, SWITCH, "false",
           "Draw the layer's own shape, with a depth of its own, and not the whole target.")},
    {PARAM(Pass, cube, SWITCH, "false", "Draw the six faces of a cube map.")},
    {PARAM(Pass, clear, SWITCH, NULL,
           "Each step starts from zero. If not, it has two targets that take turns and are never "
           "cleared. By default as the host does.")},
    {PARAM(Pass, over, TEXT, NULL, "An earlier pass whose picture each step starts from.")},
    {PARAM(Pass, blend, SWITCH, NULL,
           "Blend by alpha, and so give premultiplied colour. The default with `over`.")},
    {.key = "description", .type = PARAM_TEXT, .flags = PARAM_IGNORED, .doc = "Ignored."},
    {0},
};

const ParamTable pass_table = {
    .name = "pass",
    .doc = "Drawn before its layer, into a target that starts at zero. A pass that reads itself or "
           "a later one sees the previous frame. It takes its layer's `common`, `defines`, "
           "`dialect`, `glsl_version` and `mediump`; and with no `fragment` of its own, the "
           "layer's shaders and uniforms.",
    .params = pass_params,
    .base = &material_table,
    .check = check_pass,
};

bool pass_is_premultiplied(const Pass *pass) {
    return pass->blend || pass->drawn->shaders.source->request.is_premultiplied;
}

GLenum pass_gl_format(const Pass *pass) {
    return (const GLenum[]){GL_RGBA32F, GL_RGBA16F, GL_RGBA8, GL_SRGB8_ALPHA8}[pass->format];
}

static size_t find_pass(const Layer *layer, const char *name) {
    size_t i = 0;
    while (i < layer->passes.count && !string_equals(layer->passes.items[i].name, name))
        i++;
    return i;
}

static bool report_no_pass(const Layer *layer, Field field, const char *name, Reader *reader) {
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < layer->passes.count; i++)
        suggestion_offer(&suggestion, layer->passes.items[i].name);
    return field_error(reader->diag, field, "there is no pass \"%s\"%s", name,
                       layer->passes.count ? suggestion_phrase(&suggestion, reader->arena)
                                           : ": this layer has no \"passes\"");
}

// This comes before the shaders are built, as a host declares a sampler by what feeds it.
static bool find_passes_read(const Layer *layer, UniformSpecs *specs, Reader *reader) {
    bool ok = true;
    for (size_t i = 0; i < specs->count; i++) {
        UniformSpec *uniform = &specs->items[i];
        size_t index = uniform->kind == SPEC_PASS ? find_pass(layer, uniform->text) : 0;
        if (uniform->kind != SPEC_PASS)
            continue;
        if (index == layer->passes.count)
            ok = report_no_pass(layer, uniform->field, uniform->text, reader);
        else if (uniform->reads_depth && !layer->passes.items[index].geometry)
            ok = field_error(reader->diag, uniform->field, "only a \"geometry\" pass has a depth");
        else if (layer->passes.items[index].cube && uniform->flip_y)
            ok = field_error(reader->diag, uniform->field, "a \"cube\" pass cannot be flipped");
        else if (layer->passes.items[index].cube)
            uniform->picture.shape = SHAPE_CUBE;
    }
    return ok;
}

static bool build(const Layer *owner, Layer *drawn, Load *load) {
    MaterialSpec *shaders = &drawn->shaders;
    bool ok = find_passes_read(owner, &shaders->uniforms, load->reader);
    ok &= layer_build_shaders(drawn, load);
    return find_passes_read(owner, &shaders->defaults, load->reader) && ok;
}

static MaterialSpec inherit(const Pass *pass, const MaterialSpec *layer) {
    MaterialSpec own = pass->shaders;
    own.parent = layer;
    own.is_cube = pass->cube;
    own.is_layers_shader = !own.fragment;
    own.fragment = own.fragment ? own.fragment : layer->fragment;
    own.common = own.common ? own.common : layer->common;
    own.dialect = own.dialect.value ? own.dialect : layer->dialect;
    own.glsl_version = own.glsl_version.number ? own.glsl_version : layer->glsl_version;
    own.mediump = own.mediump ? own.mediump : layer->mediump;
    if (own.premultiplied == ALPHA_FORM_OF_HOST)
        own.premultiplied = own.is_layers_shader ? layer->premultiplied : ALPHA_FORM_STRAIGHT;
    if (pass->geometry && !own.vertex) {
        own.vertex = layer->vertex;
        own.attributes = own.attributes.value ? own.attributes : layer->attributes;
    }
    return own;
}

typedef struct Sizing {
    const Layer *layer;
    const Pass *pass;
    const Load *load;
} Sizing;

// NAME_WIDTH or NAME_HEIGHT, of a picture that the pass reads or of an earlier pass.
static bool look_up_side(const Sizing *sizing, const char *name, double *number) {
    const char *end = strrchr(name, '_');
    bool is_width = end && string_equals(end, "_WIDTH");
    if (!end || (!is_width && !string_equals(end, "_HEIGHT")))
        return false;
    name = arena_copy(sizing->load->reader->arena, name, (size_t)(end - name));
    const UniformSpec *uniform = material_spec_find(&sizing->pass->drawn->shaders, name);
    if (uniform && uniform->kind == SPEC_SAMPLER)
        uniform = material_spec_find(&sizing->pass->drawn->shaders, uniform->text);
    const Pass *other = sizing->layer->passes.items + find_pass(sizing->layer, name);
    if (uniform && uniform->kind == SPEC_PICTURE)
        *number = is_width ? uniform->picture.width : uniform->picture.height;
    else if (other < sizing->pass)
        *number = is_width ? other->setup.width : other->setup.height;
    else
        return false;
    return true;
}

static const char *look_up(void *context, const char *name, double *number) {
    const Sizing *sizing = context;
    const SceneSetup *setup = sizing->load->setup;
    Arena *arena = sizing->load->reader->arena;
    if (string_equals(name, "WIDTH") || string_equals(name, "HEIGHT")) {
        *number = *name == 'W' ? setup->width : setup->height;
        return NULL;
    }
    const UniformSpec *uniform = material_spec_find(&sizing->pass->drawn->shaders, name);
    if (!uniform && look_up_side(sizing, name, number))
        return NULL;
    if (!uniform || uniform->kind != SPEC_NUMBERS || uniform->track.width != 1)
        return arena_format(arena,
                            "$%s is not $WIDTH, $HEIGHT, a uniform set to one number, or the "
                            "_WIDTH or _HEIGHT of a picture or an earlier pass",
                            name);
    if (!track_is_constant(&uniform->track))
        return arena_format(arena, "$%s is animated, but a pass keeps one size", name);
    *number = uniform->track.values[0];
    return NULL;
}

// An absent field leaves `side` as it is.
static bool evaluate_side(Sizing sizing, Field field, double *side) {
    if (field.value && !expression_evaluate(sizing.load->reader, field, look_up, &sizing, side))
        return false;
    *side = fmax(floor(*side), 1);
    return true;
}

// This follows the building of its shaders, which finds their uniforms and pictures.
static bool size_pass(const Layer *layer, Pass *pass, Load *load) {
    const SceneSetup *setup = load->setup;
    double width = pass->size[0] > 0 ? pass->size[0] : fmax(round(setup->width * pass->scale), 1);
    double height = pass->size[1] > 0 ? pass->size[1] : fmax(round(setup->height * pass->scale), 1);
    pass->setup = *setup;
    // Bytes cannot hold what an inspection looks for.
    if ((load->variation & VARIATION_RAW) && pass->format >= PASS_RGBA8)
        pass->format = PASS_RGBA32F;
    if (!evaluate_side((Sizing){layer, pass, load}, pass->width, &width) ||
        !evaluate_side((Sizing){layer, pass, load}, pass->height, &height) ||
        !setup_check_frame_size(width, height, pass->shaders.field, load->reader->diag))
        return false;
    pass->setup.width = (int)width;
    pass->setup.height = (int)height;
    pass->setup.pixel_scale *= pass->geometry ? width / setup->width : 1;
    return true;
}

// The layer's type has not loaded it yet, so a copy starts as the layer did.
static bool load_pass(const Layer *layer, Pass *pass, Load *load) {
    Reader *reader = load->reader;
    Field field = pass->shaders.field;
    if (!pass->geometry && !pass->shaders.fragment && !layer->shaders.fragment)
        return field_error(reader->diag, field, "\"fragment\" is required, as the layer has none");
    pass->drawn = layer_create_cover(reader->arena);
    if (pass->geometry) {
        Track opacity = pass->drawn->opacity;
        pass->drawn = memcpy(arena_alloc(reader->arena, 1, layer->type->layer_size), layer,
                             layer->type->layer_size);
        pass->drawn->opacity = opacity;
    }
    pass->drawn->shaders = inherit(pass, &layer->shaders);
    pass->shaders.is_layers_shader = pass->drawn->shaders.is_layers_shader;
    if (!layer_inspect_shaders(pass->drawn, load))
        return false;
    MaterialSpec *shaders = &pass->drawn->shaders;
    if (pass->cube)
        material_spec_define(shaders, "GLBAKE_CUBE");
    for (size_t i = 0; shaders->is_layers_shader && i < layer->shaders.defaults.count; i++) {
        if (!material_spec_find(shaders, layer->shaders.defaults.items[i].name))
            *LIST_PUSH(reader->arena, &shaders->defaults) = layer->shaders.defaults.items[i];
    }
    bool ok = build(layer, pass->drawn, load);
    ok &= size_pass(layer, pass, load);
    bool clears =
        !pass->is_hosts && field_has(field, "clear") ? pass->clear : shaders->host->clear_passes;
    // A shader that draws every texel each time has nothing to keep.
    pass->keeps = !clears && material_spec_is_users(shaders) && !pass->over &&
                  (pass->geometry || pass->blend || shaders->vertex ||
                   program_source_uses(shaders->source, "discard"));
    return ok;
}

static bool check_order(const Layer *layer, size_t index, Reader *reader) {
    Pass *pass = &layer->passes.items[index];
    Field field = pass->shaders.field;
    if (find_pass(layer, pass->name) != index)
        return field_error(reader->diag, field, "another pass is named \"%s\"", pass->name);
    if (!pass->over)
        return true;
    Field over = field_member(reader->arena, field, "over");
    pass->over_index = find_pass(layer, pass->over);
    if (pass->over_index == layer->passes.count)
        return report_no_pass(layer, over, pass->over, reader);
    return (pass->over_index < index && !layer->passes.items[pass->over_index].cube) ||
           field_error(reader->diag, over, "it must be an earlier pass, and no cube");
}

// `reader` is the index of the pass that reads, or the count of passes for the layer itself.
static void note_reads(Layer *layer, const MaterialSpec *shaders, size_t reader, Load *load) {
    const UniformSpec *uniform = NULL;
    for (size_t next = 0; (uniform = material_spec_next_used(shaders, shaders->source, &next));) {
        layer->passes_read_under |= uniform->kind == SPEC_UNDER && reader < layer->passes.count;
        if (uniform->kind != SPEC_PASS)
            continue;
        size_t index = find_pass(layer, uniform->text);
        Pass *read = &layer->passes.items[index];
        layer->has_feedback |= index >= reader;
        read->swaps |= index == reader;
        read->has_mipmaps |= material_spec_sampling(shaders, uniform).mipmaps;
        // It may be read through a copy.
        if (uniform->reads_depth || uniform->flip_y || !shaders->covers_target ||
            shaders->host->origin != ORIGIN_BOTTOM_LEFT)
            load->gpu_bytes += 16.0 * read->setup.width * read->setup.height;
    }
}

static bool was_noted(const Layer *layer, const MaterialSpec *shaders, const UniformSpec *uniform,
                      size_t reader) {
    if (uniform->kind == SPEC_UNDER && reader < layer->passes.count)
        return layer->passes_read_under || !layer->has_feedback;
    if (uniform->kind != SPEC_PASS)
        return true;
    size_t index = find_pass(layer, uniform->text);
    const Pass *read = &layer->passes.items[index];
    return (index < reader || layer->has_feedback) && (index != reader || read->swaps) &&
           (read->has_mipmaps || !material_spec_sampling(shaders, uniform).mipmaps);
}

bool passes_check_linked(const Layer *layer, const MaterialSpec *shaders,
                         const ProgramSource *linked, size_t reader, Diag *diag) {
    if (linked->attempt == shaders->source->attempt)
        return true;
    const UniformSpec *uniform = NULL;
    for (size_t next = 0; (uniform = material_spec_next_used(shaders, linked, &next));) {
        if (!was_noted(layer, shaders, uniform, reader))
            return diag_error(
                diag, program_source_place(linked, uniform->name),
                "whether \"%s\" is read depends on the GLSL version, and the shader "
                "does not compile at its host's first; give the layer \"glsl_version\": "
                "\"%s\"",
                uniform->name,
                glsl_version_name(&diag->arena,
                                  linked->stages[STAGE_FRAGMENT].preprocessor.version));
    }
    return true;
}

static double count_bytes(const Pass *pass) {
    double colors = fmax((double)pass->drawn->shaders.source->outputs.count, 1) *
                    (const int[]){16, 8, 4, 4}[pass->format] * (pass->has_mipmaps ? 4.0 / 3 : 1);
    return (colors + 4 * pass->geometry) * pass->setup.width * pass->setup.height *
           (pass->cube ? 6 : 1) * (pass->swaps ? 2 : 1);
}

static bool add_up(Layer *layer, Load *load) {
    size_t count = layer->passes.count;
    note_reads(layer, layer->stand_in ? &layer->stand_in->shaders : &layer->shaders, count, load);
    for (size_t i = 0; i < count; i++)
        note_reads(layer, &layer->passes.items[i].drawn->shaders, i, load);
    for (size_t i = 0; i < count; i++) {
        Pass *pass = &layer->passes.items[i];
        layer->has_feedback |= pass->keeps;
        pass->swaps |= pass->keeps;
        load->gpu_bytes += count_bytes(pass);
    }
    double steps = setup_frame_number(load->setup, load->latest_time) + 1;
    return !layer->has_feedback || steps <= LIMIT_FRAMES ||
           field_error(load->reader->diag, layer->field,
                       "its feedback takes %.0f steps to reach %.15g seconds; the limit is %d",
                       steps, load->latest_time, LIMIT_FRAMES);
}

static bool load_stand_in(Layer *layer, Load *load) {
    Reader *reader = load->reader;
    size_t index = find_pass(layer, layer->output.pass);
    if (index == layer->passes.count)
        return report_no_pass(layer, layer->output.field, layer->output.pass, reader);
    const Pass *pass = &layer->passes.items[index];
    if (pass->cube)
        return field_error(reader->diag, layer->output.field,
                           "a \"cube\" pass cannot be drawn flat");
    Layer *stand_in = layer_create_cover(reader->arena);
    stand_in->opacity = layer->opacity;
    stand_in->shaders.field = layer->output.field;
    layer->stand_in = stand_in;
    if (!layer_inspect_shaders(stand_in, load))
        return false;
    UniformSpec shown = uniform_spec_start("glbake_shown", layer->output.field, SPEC_PASS);
    shown.text = pass->name;
    shown.output = layer->output.output;
    if (pass->setup.width == load->setup->width && pass->setup.height == load->setup->height)
        shown.filter = FILTER_NEAREST;
    *LIST_PUSH(reader->arena, &stand_in->shaders.defaults) = shown;
    if (pass_is_premultiplied(pass))
        material_spec_define(&stand_in->shaders, "GLBAKE_SHOWN_PREMULTIPLIED");
    return layer_build_shaders(stand_in, load);
}

bool passes_load(Layer *layer, Load *load) {
    bool ok = host_passes_add(layer, load);
    layer->shaders.has_passes = layer->passes.count > 0;
    for (size_t i = 0; i < layer->passes.count; i++) {
        ok &= check_order(layer, i, load->reader);
        ok &= load_pass(layer, &layer->passes.items[i], load);
    }
    ok &= build(layer, layer, load);
    return ok && (!layer->output.pass || load_stand_in(layer, load)) && add_up(layer, load);
}

const Pass *passes_find(const Layer *layer, const char *name) {
    size_t index = find_pass(layer, name);
    return index < layer->passes.count ? &layer->passes.items[index] : NULL;
}
