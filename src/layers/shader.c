#include "layers/canvas.h"

static bool check_shader(Reader *reader, Field object, void *out) {
    return ((Layer *)out)->shaders.fragment ||
           field_error(reader->diag, object, "\"fragment\" is required");
}

static const ParamTable shader_table = {
    .name = "shader",
    .doc = "Your `fragment` shader over the whole picture.",
    .params = (const Param[]){{0}},
    .base = &layer_table,
    .check = check_shader,
};

static bool load_shader(Layer *layer, Load *load) {
    (void)load;
    material_spec_define(&layer->shaders, "GLBAKE_HAS_TEXCOORD");
    material_spec_define(&layer->shaders, "GLBAKE_CANVAS");
    return true;
}

static bool prepare_shader(LayerRun *run, const Scene *scene, Diag *diag) {
    (void)scene;
    (void)diag;
    static const VertexAttribute layout[] = {VERTEX_ATTRIBUTE("a_position", VERTEX_FLOAT, 2),
                                             VERTEX_ATTRIBUTE("a_texCoord", VERTEX_FLOAT, 2),
                                             VERTEX_ATTRIBUTE("a_fraction", VERTEX_FLOAT, 2)};
    float bottom = layer_is_bottom_first(run->layer) ? 0 : 1;
    const float vertices[4][6] = {{-1, -1, 0, bottom, 0, 0},
                                  {1, -1, 1, bottom, 1, 0},
                                  {-1, 1, 0, 1 - bottom, 0, 1},
                                  {1, 1, 1, 1 - bottom, 1, 1}};
    vertex_buffer_fill(vertex_array_add_buffer(&run->vertices, layout, COUNT_OF(layout)), vertices,
                       sizeof vertices);
    static const float normal[4] = {0, 0, 1, 0};
    static const float tangent[4] = {1, 0, 0, 1};
    vertex_array_add_constant(&run->vertices, "a_color", run->color);
    vertex_array_add_constant(&run->vertices, "a_normal", normal);
    vertex_array_add_constant(&run->vertices, "a_tangent", tangent);
    return true;
}

static void draw_shader(LayerRun *run, const Scene *scene) {
    (void)scene;
    vertex_array_draw(&run->vertices, GL_TRIANGLE_STRIP, 4);
}

const LayerType shader_layer = {
    .table = &shader_table,
    .layer_size = sizeof(Layer),
    .run_size = sizeof(LayerRun),
    .vertex_shader = "quad.vert",
    .fragment_shader = "pass.frag",
    .covers_target = true,
    .load = load_shader,
    .prepare = prepare_shader,
    .draw = draw_shader,
};
