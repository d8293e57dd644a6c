#include "layers/layer.h"

static const char *const blend_mode_names[] = {"normal", "add",     "multiply",
                                               "screen", "replace", NULL};

static bool check_layer(Reader *reader, Field object, void *out) {
    const Layer *layer = out;
    double number = 0;
    if (layer->name && (!*layer->name || string_to_number(layer->name, &number)))
        return field_error(reader->diag, field_member(reader->arena, object, "name"),
                           "a name cannot be empty or a number, since --set takes a number as an "
                           "index");
    return true;
}

static const Param layer_params[] = {
    {.key = "type",
     .type = PARAM_TEXT,
     .flags = PARAM_REQUIRED | PARAM_IGNORED,
     .doc = "Which kind of layer this is."},
    {PARAM(Layer, name, TEXT, NULL, "For `--set layers.NAME.KEY`. Unique, and not a number.")},
    {.key = "description", .type = PARAM_TEXT, .flags = PARAM_IGNORED, .doc = "Ignored."},
    {PARAM(Layer, visible, SWITCH, "true", "Whether it is drawn."), .flags = PARAM_ANIMATED},
    {PARAM(Layer, opacity, NUMBER, "1", "Multiplies all that it draws."), .flags = PARAM_ANIMATED,
     .max = 1},
    {PARAM(Layer, blend_mode, CHOICE, "\"normal\"", "How it combines with what is under it."),
     .choices = blend_mode_names},
    {0},
};

const ParamTable layer_table = {
    .name = "layer", .params = layer_params, .base = &material_table, .check = check_layer};

static const LayerType *read_type(Reader *reader, Field layer) {
    StringList names = {0};
    for (size_t i = 0; layer_types[i]; i++)
        *LIST_PUSH(reader->arena, &names) = layer_types[i]->table->name;
    *LIST_PUSH(reader->arena, &names) = NULL;

    Field type = field_member(reader->arena, layer, "type");
    int index = 0;
    if (layer.value->kind != VALUE_OBJECT)
        field_expected(reader->diag, layer, "a layer, such as {\"type\": \"particles\"}");
    else if (!type.value)
        field_error(reader->diag, layer, "\"type\" is required: %s",
                    param_list_choices(reader->arena, names.items));
    else if (param_read(reader, type, &(Param){.type = PARAM_CHOICE, .choices = names.items},
                        &index))
        return layer_types[index];
    return NULL;
}

bool layer_read(Reader *reader, Field field, void *out) {
    const LayerType *type = read_type(reader, field);
    if (!type)
        return false;
    Layer *layer = arena_alloc(reader->arena, 1, type->layer_size);
    layer->type = type;
    layer->shaders.field = field;
    if (!param_read_table(reader, field, type->table, layer))
        return false;
    *(Layer **)out = layer;
    return true;
}

static bool check_reads_no_pass(const Layer *layer, Diag *diag) {
    const MaterialSpec *shaders = &layer->shaders;
    bool ok = true;
    for (size_t i = 0; i < shaders->uniforms.count && !field_has(shaders->field, "passes"); i++) {
        const UniformSpec *uniform = &shaders->uniforms.items[i];
        if (uniform->kind == SPEC_PASS)
            ok =
                field_error(diag, uniform->field,
                            "there is no pass \"%s\": this layer has no \"passes\"", uniform->text);
    }
    return ok;
}

bool layer_load(Layer *layer, Load *load) {
    MaterialSpec *shaders = &layer->shaders;
    if (!material_spec_inspect(shaders, load))
        return false;
    shaders->source->request.built_in[STAGE_VERTEX] = layer->type->vertex_shader;
    shaders->source->request.built_in[STAGE_FRAGMENT] = layer->type->fragment_shader;
    bool ok = check_reads_no_pass(layer, load->reader->diag);
    ok &= layer->type->load(layer, load);
    return material_spec_build(shaders, load) && ok;
}

void layer_load_texture(Layer *layer, Load *load, const PictureFile *file, bool has_mipmaps) {
    if (!file->source)
        return;
    Picture picture = picture_of_file(file);
    load_count_picture(load, &picture, true, has_mipmaps);
    material_spec_define(&layer->shaders, "GLBAKE_TEXTURED");
}

// Floats, since drivers filter bytes each in their own way, and bytes cannot be premultiplied.
bool layer_prepare_texture(LayerRun *run, const PictureFile *file, Sampling sampling, Diag *diag) {
    if (!file->source)
        return true;
    Picture picture = picture_of_file(file);
    TextureForm form = {.target = GL_TEXTURE_2D,
                        .format = GL_RGBA32F,
                        .has_mipmaps = sampling.mipmaps,
                        .premultiply = material_spec_premultiplies(&run->layer->shaders)};
    run->texture = texture_cache_get(&run->canvas->textures, &picture, form, diag);
    run->sampler = sampler_create(&run->canvas->gpu, sampling);
    return run->texture != NULL;
}

static void gather_supplies(LayerRun *run, const Scene *scene, Supplies *supplies) {
    supplies_init(supplies, scene, scene->stage->width, scene->stage->height);
    supplies_set_track(supplies, "opacity", &run->layer->opacity, scene->time);
    if (run->texture)
        supplies_set_texture(supplies, "texture", run->texture, run->sampler);
    if (run->layer->type->supply)
        run->layer->type->supply(run, scene, supplies);
    supplies_set(supplies, "color", run->color, 4);
}

LayerRun *layer_prepare(const Layer *layer, Canvas *canvas, const Scene *scene, Diag *diag) {
    LayerRun *run = arena_alloc(&canvas->gpu.arena, 1, layer->type->run_size);
    *run = (LayerRun){.layer = layer, .canvas = canvas, .color = {1, 1, 1, 1}};
    vertex_array_init(&run->vertices, &canvas->gpu);
    if (!layer->type->prepare(run, scene, diag))
        return NULL;
    Supplies supplies;
    gather_supplies(run, scene, &supplies);
    // cocos measures every texture from its top.
    MaterialSetup setup = {.spec = &layer->shaders,
                           .textures = &canvas->textures,
                           .supplies = &supplies,
                           .passes = run->passes,
                           .bottom_first = layer->type->bottom_first &&
                                           layer->shaders.source->dialect != DIALECT_COCOS};
    bool ok = material_init(&run->material, &setup, diag);
    ok &= material_link_attributes(&run->material, &layer->shaders, &run->vertices, diag);
    const char *doing = arena_format(&canvas->gpu.arena, "preparing %s", layer->shaders.field.path);
    return gl_check(diag, doing) && ok ? run : NULL;
}

static void set_blending(BlendMode mode) {
    static const GLenum factors[][4] = {
        [BLEND_NORMAL] = {GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        [BLEND_ADD] = {GL_ONE, GL_ONE, GL_ZERO, GL_ONE},
        [BLEND_MULTIPLY] = {GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE},
        [BLEND_SCREEN] = {GL_ONE, GL_ONE_MINUS_SRC_COLOR, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        [BLEND_REPLACE] = {GL_ONE, GL_ZERO, GL_ONE, GL_ZERO},
    };
    gl_switch(GL_BLEND, mode != BLEND_REPLACE);
    gl.BlendFuncSeparate(factors[mode][0], factors[mode][1], factors[mode][2], factors[mode][3]);
}

// Plain sums keep every NaN and infinity, in alpha too, and make none.
static void draw_inspected(LayerRun *run, const Scene *scene) {
    Canvas *canvas = run->canvas;
    gl.ClearColor(0, 0, 0, 0);
    gl.Clear(GL_COLOR_BUFFER_BIT);
    gl.Enable(GL_BLEND);
    gl.BlendFuncSeparate(GL_ONE, GL_ONE, GL_ONE, GL_ONE);
    run->layer->type->draw(run, scene);
    canvas->inspector.look(canvas->inspector.context, &run->layer->shaders, &canvas->target);
}

void layer_draw(LayerRun *run, const Scene *scene) {
    const Layer *layer = run->layer;
    if (!track_switch(&layer->visible, scene->time))
        return;
    gl.Disable(GL_BLEND);
    gl.Disable(GL_DEPTH_TEST);
    gl.Disable(GL_CULL_FACE);
    gl.FrontFace(GL_CCW);
    if (layer->type->update)
        layer->type->update(run, scene);

    Supplies supplies;
    gather_supplies(run, scene, &supplies);
    target_bind(&run->canvas->target);
    set_blending(run->canvas->can_blend ? layer->blend_mode : BLEND_REPLACE);
    material_apply(&run->material, &supplies, scene->time);
    (run->canvas->inspector.look ? draw_inspected : layer->type->draw)(run, scene);
}
