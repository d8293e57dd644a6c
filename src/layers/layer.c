#include "layers/passes.h"

#include "base/limits.h"
#include "layers/bare_3d.h"
#include "layers/maps.h"

static const char *const blend_mode_names[] = {"normal", "add",     "multiply",
                                               "screen", "replace", NULL};

bool layer_check_name(Reader *reader, Field object, void *out) {
    const Layer *layer = out;
    double number = 0;
    if (layer->name && (!*layer->name || string_to_number(layer->name, &number)))
        return field_error(reader->diag, field_member(reader->arena, object, "name"),
                           "a name cannot be empty or a number, since --set takes a number as an "
                           "index");
    return true;
}

static const ParamTable output_table = {
    .name = "output",
    .doc = "A pass that is drawn in the place of its layer.",
    .params =
        (const Param[]){
            {PARAM(LayerOutput, pass, TEXT, NULL, "Its name."), .flags = PARAM_REQUIRED},
            {PARAM(LayerOutput, output, CUSTOM, NULL,
                   "Which of its outputs, by name or by location. By default the first."),
             .read = output_choice_read, .schema = "{\"anyOf\": [" OUTPUT_CHOICE_SCHEMA "]}"},
            {0}},
};

static bool read_output(Reader *reader, Field field, void *out) {
    LayerOutput *output = out;
    output->field = field;
    return field.value->kind == VALUE_OBJECT ? param_read_table(reader, field, &output_table, out)
                                             : output_choice_read(reader, field, &output->output);
}

static const Param layer_params[] = {
    LAYER_IDENTITY_PARAMS,
    {PARAM(Layer, visible, SWITCH, "true", "Whether it is drawn."), .flags = PARAM_ANIMATED},
    {PARAM(Layer, opacity, NUMBER, "1", "Multiplies all that it draws."), .flags = PARAM_ANIMATED,
     .max = 1},
    {PARAM(Layer, blend_mode, CHOICE, "\"normal\"", "How it combines with what is under it."),
     .choices = blend_mode_names},
    {PARAM(Layer, passes, LIST, NULL, "Pictures drawn first, in order, for uniforms to read."),
     PARAM_OF_OBJECTS(Pass, &pass_table), .max = LIMIT_PASSES},
    {PARAM(Layer, output, CUSTOM, NULL,
           "What it draws: an output of its fragment shader, by name or by location, or a pass. "
           "By default the first output."),
     .read = read_output, .table = &output_table,
     .schema = "{\"anyOf\": [" OUTPUT_CHOICE_SCHEMA ", {\"$ref\": \"#/$defs/output\"}]}"},
    {0},
};

const ParamTable layer_table = {
    .name = "layer", .params = layer_params, .base = &material_table, .check = layer_check_name};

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
    Layer *layer = arena_alloc(reader->arena, 1, bare_3d_layer_size(type));
    layer->type = type;
    layer->field = layer->shaders.field = field;
    if (!param_read_table(reader, field, type->table, layer))
        return false;
    *(Layer **)out = layer;
    return true;
}

const Param layer_item = {
    .type = PARAM_CUSTOM, .read = layer_read, .schema = "{\"$ref\": \"#/$defs/layer\"}"};

bool layer_has_users_shaders(const Layer *layer) {
    return material_spec_is_users(&layer->shaders) || layer->passes.count;
}

Layer *layer_create_cover(Arena *arena) {
    static const double zero = 0;
    static const double one = 1;
    const Track always_one = {1, 1, &zero, &one, .max = 1};
    Layer *layer = arena_alloc(arena, 1, shader_layer.layer_size);
    *layer = (Layer){.type = &shader_layer, .visible = always_one, .opacity = always_one};
    return layer;
}

bool layer_inspect_shaders(Layer *layer, Load *load) {
    MaterialSpec *shaders = &layer->shaders;
    shaders->covers_target = layer->type->covers_target;
    if (!material_spec_inspect(shaders, load))
        return false;
    shaders->source->request.built_in[STAGE_VERTEX] = layer->type->vertex_shader;
    shaders->source->request.built_in[STAGE_FRAGMENT] = layer->type->fragment_shader;
    return true;
}

bool layer_build_shaders(Layer *layer, Load *load) {
    bool ok = layer->type->load(layer, load);
    return material_spec_build(&layer->shaders, load) && ok;
}

bool layer_load(Layer *layer, Load *load) {
    if (!layer_inspect_shaders(layer, load))
        return false;
    if (bare_3d_is_wanted(layer, load) &&
        !(bare_3d_make_icosphere(layer, load) && layer_inspect_shaders(layer, load)))
        return false;
    layer->shaders.source->request.output = layer->output.pass ? NULL : layer->output.output;
    return layer_load_maps(layer, load) && passes_load(layer, load);
}

bool layer_is_bottom_first(const Layer *layer) {
    return layer->type->covers_target && layer->shaders.host->origin == ORIGIN_BOTTOM_LEFT;
}

void layer_load_texture(Layer *layer, Load *load, const PictureFile *file, bool has_mipmaps) {
    if (!file->source)
        return;
    Picture picture = picture_of_file(file);
    load_count_picture(load, &picture, true, has_mipmaps);
    layer->shaders.has_texture = true;
    material_spec_define(&layer->shaders, "GLBAKE_TEXTURED");
}
