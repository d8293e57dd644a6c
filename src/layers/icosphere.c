#include "geometry/icosphere.h"
#include "base/limits.h"
#include "layers/light.h"
#include "layers/object3d.h"

#include <stdlib.h>

typedef enum Mapping { MAPPING_NET, MAPPING_EQUIRECT } Mapping;

typedef struct IcosphereLayer {
    Object3d object;
    Track subdivisions, radius, wireframe;
    Shading shading;
    Mapping mapping;
    Cull cull;
    Light light;
} IcosphereLayer;

typedef struct IcosphereRun {
    LayerRun run;
    GLuint buffer, tangents;
    size_t index_count;
    int built_subdivisions; // 0 until it is first built
    bool built_wireframe;
} IcosphereRun;

static const Param icosphere_params[] = {
    {PARAM(IcosphereLayer, subdivisions, INT, "4",
           "Each edge of the icosahedron is cut into this many arcs: 20 n² triangles."),
     .flags = PARAM_ANIMATED | PARAM_LIMIT, .min = 1, .max = LIMIT_SUBDIVISIONS},
    {PARAM(IcosphereLayer, radius, NUMBER, "1", "From the centre to each vertex."),
     .flags = PARAM_ANIMATED, .max = INFINITY},
    {PARAM(IcosphereLayer, shading, CHOICE, "\"smooth\"", "How it is lit."),
     .choices = shading_names},
    {PARAM(IcosphereLayer, light, OBJECT, NULL, "What lights it."), .table = &light_table},
    {PARAM(IcosphereLayer, wireframe, SWITCH, "false", "Draw only the edges, the far ones too."),
     .flags = PARAM_ANIMATED},
    {PARAM(IcosphereLayer, mapping, CHOICE, "\"net\"",
           "The texture is the unfolded icosahedron, or a planet map whose middle faces +z."),
     .choices = (const char *const[]){"net", "equirect", NULL}},
    {PARAM(IcosphereLayer, cull, CHOICE, "\"back\"",
           "The side that is not drawn. Use `front` to see it from inside."),
     .choices = cull_names},
    {0},
};

static bool check_icosphere(Reader *reader, Field object, void *out) {
    const IcosphereLayer *self = out;
    const Layer *layer = &self->object.layer;
    if (track_is_always(&self->wireframe, 0, 0))
        field_warn_idle(reader, object, "line_width", "without \"wireframe\"");
    if (track_is_always(&self->wireframe, 0, 1))
        field_warn_idle(reader, object, "cull", "on a \"wireframe\"");
    if (!self->object.texture.source && !layer_has_users_shaders(layer))
        field_warn_idle(reader, object, "mapping", "without a \"texture\"");
    return true;
}

static const ParamTable icosphere_table = {
    .name = "icosphere",
    .doc = "A sphere made by subdividing an icosahedron.",
    .params = icosphere_params,
    .base = &object3d_sampling_table,
    .check = check_icosphere,
};

static bool load_icosphere(Layer *layer, Load *load) {
    IcosphereLayer *self = (IcosphereLayer *)layer;
    MaterialSpec *shaders = &layer->shaders;
    layer_load_texture(layer, load, &self->object.texture, self->object.mipmaps);
    material_spec_define(shaders, "GLBAKE_HAS_TEXCOORD");
    material_spec_define(shaders, "GLBAKE_HAS_COLOR");
    material_spec_define(shaders, "GLBAKE_HAS_NORMAL");
    if (self->shading == SHADING_UNLIT)
        material_spec_define(shaders, "GLBAKE_UNLIT");
    bool has_direction =
        !shaders->vertex || material_spec_uses(shaders, STAGE_VERTEX, "v_direction");
    if (self->mapping == MAPPING_EQUIRECT && self->object.texture.source && has_direction)
        material_spec_define(shaders, "GLBAKE_EQUIRECT");
    return object3d_load_lines(&self->object, !track_is_always(&self->wireframe, 0, 0), load);
}

static bool prepare_icosphere(LayerRun *run, const Scene *scene, Diag *diag) {
    (void)scene;
    static const VertexAttribute layout[] = {VERTEX_ATTRIBUTE("a_position", VERTEX_FLOAT, 3),
                                             VERTEX_ATTRIBUTE("a_normal", VERTEX_FLOAT, 3),
                                             VERTEX_ATTRIBUTE("a_texCoord", VERTEX_FLOAT, 2)};
    const IcosphereLayer *self = (const IcosphereLayer *)run->layer;
    ((IcosphereRun *)run)->buffer =
        vertex_array_add_buffer(&run->vertices, layout, COUNT_OF(layout));
    static const VertexAttribute tangent = VERTEX_ATTRIBUTE("a_tangent", VERTEX_FLOAT, 4);
    ((IcosphereRun *)run)->tangents = vertex_array_add_buffer(&run->vertices, &tangent, 1);
    vertex_array_add_constant(&run->vertices, "a_color", run->color);
    Sampling sampling = {.filter = self->object.filter,
                         .wrap_x = self->mapping == MAPPING_EQUIRECT ? WRAP_REPEAT : WRAP_CLAMP,
                         .mipmaps = self->object.mipmaps};
    return layer_prepare_texture(run, &self->object.texture, sampling, diag);
}

static void shape_sphere(const IcosphereLayer *self, bool is_wireframe, Icosphere *sphere) {
    // The built-in shaders map a planet pixel by pixel; the user's need it in the vertices.
    const MaterialSpec *shaders = &self->object.layer.shaders;
    bool maps_vertices =
        self->mapping == MAPPING_EQUIRECT && (shaders->vertex || shaders->fragment);
    bool is_faceted = self->shading == SHADING_FLAT && !is_wireframe;
    if (is_faceted || maps_vertices)
        icosphere_separate(sphere);
    if (is_faceted)
        icosphere_use_face_normals(sphere);
    if (maps_vertices)
        icosphere_use_equirect(sphere);
}

static void fill_tangents(const IcosphereRun *state, const Icosphere *sphere) {
    const VertexArray *array = &state->run.vertices;
    bool is_read = false;
    for (size_t i = 0; i < array->links.count; i++)
        is_read |= array->links.items[i].feed.buffer == state->tangents;
    if (!is_read)
        return;
    float(*tangents)[4] = icosphere_tangents(sphere);
    vertex_buffer_fill(state->tangents, tangents, sphere->vertex_count * sizeof *tangents);
    free(tangents);
}

static void update_icosphere(LayerRun *run, const Scene *scene) {
    const IcosphereLayer *self = (const IcosphereLayer *)run->layer;
    IcosphereRun *state = (IcosphereRun *)run;
    int subdivisions = (int)lround(track_number(&self->subdivisions, scene->time));
    bool is_wireframe = track_switch(&self->wireframe, scene->time);
    if (subdivisions == state->built_subdivisions && is_wireframe == state->built_wireframe)
        return;
    Icosphere sphere;
    icosphere_init(&sphere, subdivisions);
    shape_sphere(self, is_wireframe, &sphere);
    fill_tangents(state, &sphere);
    if (is_wireframe)
        icosphere_to_edges(&sphere);
    vertex_buffer_fill(state->buffer, sphere.vertices, sphere.vertex_count * sizeof(SphereVertex));
    vertex_array_set_indices(&run->vertices, VERTEX_UINT, sphere.indices, sphere.index_count);
    state->index_count = sphere.index_count;
    state->built_subdivisions = subdivisions;
    state->built_wireframe = is_wireframe;
    icosphere_finish(&sphere);
}

static void add_icosphere_builtins(LayerRun *run, const Scene *scene, Builtins *builtins) {
    const IcosphereLayer *self = (const IcosphereLayer *)run->layer;
    mat4 matrix;
    object3d_matrix(&self->object, scene->time, matrix);
    glm_scale_uni(matrix, (float)track_number(&self->radius, scene->time));
    object3d_add_builtins(run, scene, matrix, builtins);
    builtins_set_track(builtins, "radius", &self->radius, scene->time);
    light_add_builtins(&self->light, scene, builtins);
}

static void draw_icosphere(LayerRun *run, const Scene *scene) {
    const IcosphereRun *state = (const IcosphereRun *)run;
    object3d_draw(run, scene, ((const IcosphereLayer *)run->layer)->cull,
                  state->built_wireframe ? GL_LINES : GL_TRIANGLES, state->index_count);
}

const LayerType icosphere_layer = {
    .table = &icosphere_table,
    .layer_size = sizeof(IcosphereLayer),
    .run_size = sizeof(IcosphereRun),
    .vertex_shader = "icosphere.vert",
    .fragment_shader = "icosphere.frag",
    .writes_depth = true,
    .gives_maps = true,
    .load = load_icosphere,
    .prepare = prepare_icosphere,
    .update = update_icosphere,
    .add_builtins = add_icosphere_builtins,
    .draw = draw_icosphere,
};
