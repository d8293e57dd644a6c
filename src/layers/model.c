#include "layers/model.h"

#include "base/limits.h"
#include "image/decode.h"

static bool probe_pictures(ModelLayer *self, Reader *reader) {
    const Model *model = &self->model;
    self->pictures = arena_alloc(reader->arena, model->materials.count, sizeof *self->pictures);
    bool ok = true;
    for (size_t i = 0; i < model->materials.count; i++) {
        for (int map = 0; map < MAP_COUNT; map++) {
            PictureFile *file = &self->pictures[i][map];
            file->source = model->materials.items[i].maps[map].picture;
            if (map == MAP_COLOR && self->object.texture.source)
                *file = self->object.texture;
            else if (file->source)
                ok &= image_probe(file->source, &file->header, reader->diag);
        }
    }
    return ok;
}

static bool has_faces_of(const Model *model, int corners) {
    for (size_t i = 0; i < model->parts.count; i++) {
        if (model->parts.items[i].corners == corners)
            return true;
    }
    return false;
}

static void warn_of_idle_keys(Reader *reader, Field object, const Model *model) {
    if (!has_faces_of(model, 1))
        field_warn_idle(reader, object, "point_size", "on a model with no points");
    if (!has_faces_of(model, 2))
        field_warn_idle(reader, object, "line_width", "on a model with no lines");
}

static bool read_model(Reader *reader, Field object, void *out) {
    ModelLayer *self = out;
    self->sets_cull = field_has(object, "cull");
    self->sets_filter = field_has(object, "filter");
    self->sets_mipmaps = field_has(object, "mipmaps");
    bool is_smooth = field_has(object, "shading") && self->shading == SHADING_SMOOTH;
    ModelOptions options = {.normals = self->shading == SHADING_FLAT ? NORMALS_FLAT
                                       : is_smooth                   ? NORMALS_OWN_OR_SMOOTH
                                                                     : NORMALS_OWN_OR_FLAT,
                            .skips_materials = !self->materials,
                            .texture = self->object.texture.source,
                            .is_lit = self->shading != SHADING_UNLIT &&
                                      !self->object.layer.shaders.fragment};
    const Source *file = field_read_file(reader, self->file, LIMIT_MODEL_BYTES);
    if (!file || !model_read(reader, file, options, &self->model))
        return false;
    warn_of_idle_keys(reader, object, &self->model);
    return probe_pictures(self, reader);
}

#define OBJECT_KEY(member, kind, description)                                                      \
    .key = #member, .type = PARAM_##kind, .offset = offsetof(ModelLayer, object.member),           \
    .doc = (description)

static const Param model_params[] = {
    {PARAM(ModelLayer, file, FIELD, NULL, "A `.glb`, `.gltf`, `.obj`, `.ply` or `.stl` file."),
     .flags = PARAM_REQUIRED, .schema = "{\"type\": \"string\"}"},
    {PARAM(ModelLayer, fit, SWITCH, "false",
           "Centres it on the camera's target, as large as stays in view however it turns.")},
    {PARAM(
        ModelLayer, materials, SWITCH, "true",
        "Whether its materials are read. Without them it is white, but for its vertex colours.")},
    {PARAM(ModelLayer, shading, CHOICE, NULL,
           "How it is lit. By default by its own normals, and flat where it has none."),
     .choices = shading_names},
    {PARAM(ModelLayer, light, OBJECT, NULL, "What lights it."), .table = &light_table},
    {PARAM(ModelLayer, cull, CHOICE, NULL,
           "The side that is not drawn. By default as each material says."),
     .choices = cull_names},
    {OBJECT_KEY(filter, CHOICE,
                "How its textures' texels are blended. By default as the file says, or `linear`."),
     .choices = texture_filter_names},
    {OBJECT_KEY(mipmaps, SWITCH,
                "Smooths textures that are shrunk. By default as the file says, or true.")},
    {POINT_SIZE_PARAM(ModelLayer)},
    {0},
};

static const ParamTable model_table = {
    .name = "model",
    .doc = "A [3D model](models.md) from a file, in its own units, with its base colours and "
           "textures.",
    .params = model_params,
    .base = &object3d_table,
    .check = read_model,
};

// Bytes where they will do, as a model's textures are many and large.
TextureForm model_texture_form(const ModelLayer *self, size_t material, int map) {
    const ModelMaterial *own = &self->model.materials.items[material];
    bool premultiply = map == MAP_COLOR && own->coverage != COVERAGE_OPAQUE &&
                       material_spec_premultiplies(&self->object.layer.shaders);
    return (TextureForm){
        .target = GL_TEXTURE_2D,
        .format =
            premultiply || self->pictures[material][map].header.depth > 8 ? GL_RGBA32F : GL_RGBA8,
        .has_mipmaps = self->sets_mipmaps ? self->object.mipmaps : !own->maps[map].lacks_mipmaps,
        .premultiply = premultiply};
}

static void count_pictures(ModelLayer *self, Load *load) {
    for (size_t i = 0; i < self->model.materials.count; i++) {
        for (int map = 0; map < MAP_COUNT; map++) {
            if (!self->pictures[i][map].source)
                continue;
            Picture picture = picture_of_file(&self->pictures[i][map]);
            TextureForm form = model_texture_form(self, i, map);
            load_count_picture(load, &picture, form.format == GL_RGBA32F, form.has_mipmaps);
            self->object.layer.shaders.has_texture |= map == MAP_COLOR;
        }
    }
}

static bool load_model(Layer *layer, Load *load) {
    ModelLayer *self = (ModelLayer *)layer;
    MaterialSpec *shaders = &layer->shaders;
    count_pictures(self, load);
    load->gpu_bytes += (double)self->model.vertex_count * sizeof(ModelVertex) +
                       (double)self->model.index_count * sizeof(uint32_t);
    self->view = load->setup;
    material_spec_define(shaders, "GLBAKE_HAS_TEXCOORD");
    material_spec_define(shaders, "GLBAKE_HAS_COLOR");
    material_spec_define(shaders, "GLBAKE_HAS_NORMAL");
    if (shaders->has_texture)
        material_spec_define(shaders, "GLBAKE_TEXTURED");
    if (self->shading == SHADING_UNLIT)
        material_spec_define(shaders, "GLBAKE_UNLIT");
    if (self->model.is_linear)
        material_spec_define(shaders, "GLBAKE_LINEAR");
    if (!shaders->vertex || material_spec_uses(shaders, STAGE_VERTEX, "v_surface"))
        material_spec_define(shaders, "GLBAKE_HAS_SURFACE");
    return object3d_load_lines(&self->object, has_faces_of(&self->model, 2), load) &&
           object3d_load_points(&self->object, &self->point_size, has_faces_of(&self->model, 1),
                                load);
}

const LayerType model_layer = {
    .table = &model_table,
    .layer_size = sizeof(ModelLayer),
    .run_size = sizeof(ModelRun),
    .vertex_shader = "model.vert",
    .fragment_shader = "model.frag",
    .writes_depth = true,
    .gives_maps = true,
    .load = load_model,
    .prepare = model_prepare,
    .update = model_update,
    .add_builtins = model_add_builtins,
    .draw = model_draw,
};
