#include "base/limits.h"
#include "layers/mesh_data.h"
#include "layers/object3d.h"

#include <strings.h>

typedef struct MeshLayer {
    Object3d object;
    PARAM_ITEMS(MeshBuffer) buffers;
    Field indices;
    int primitive, instances;
    Cull cull;
    TextureWrap wrap;
    Track point_size;

    MeshIndices index_data;
    size_t draw_count;
} MeshLayer;

static const char *const primitive_names[] = {
    "triangles", "triangle_strip", "triangle_fan", "lines", "line_strip", "points", NULL};

static const struct {
    GLenum mode;
    size_t least, multiple;
} primitives[] = {{GL_TRIANGLES, 3, 3}, {GL_TRIANGLE_STRIP, 3, 1}, {GL_TRIANGLE_FAN, 3, 1},
                  {GL_LINES, 2, 2},     {GL_LINE_STRIP, 2, 1},     {GL_POINTS, 1, 1}};

// The built-in shader's inputs in order of location, and what each reads when the mesh lacks it.
static const struct {
    const char *name;
    float absent[4];
    const char *macro; // defined if the mesh has it
} built_in_inputs[] = {{"a_position", {0, 0, 0, 1}, NULL},
                       {"a_color", {1, 1, 1, 1}, "GLBAKE_HAS_COLOR"},
                       {"a_texCoord", {0, 0, 0, 1}, "GLBAKE_HAS_TEXCOORD"},
                       {"a_normal", {0, 0, 1, 0}, "GLBAKE_HAS_NORMAL"}};

static size_t count_attributes(const MeshLayer *mesh, const char *name, int location) {
    size_t count = 0;
    for (size_t b = 0; b < mesh->buffers.count; b++) {
        for (size_t i = 0; i < mesh->buffers.items[b].layout.count; i++) {
            const VertexAttribute *attribute = &mesh->buffers.items[b].layout.items[i];
            count += string_equals(attribute->name, name) ||
                     (location != LAYOUT_AUTO && attribute->location == location);
        }
    }
    return count;
}

static void name_for_built_in_shader(VertexAttribute *attribute) {
    for (int i = 0; i < (int)COUNT_OF(built_in_inputs); i++) {
        if (attribute->name ? strcasecmp(attribute->name, built_in_inputs[i].name) == 0
                            : attribute->location == i)
            attribute->name = built_in_inputs[i].name;
    }
}

// In the first buffer of that rate; 0 if there is none.
static size_t count_entries(const MeshLayer *mesh, BufferRate per) {
    for (size_t i = 0; i < mesh->buffers.count; i++) {
        if (mesh->buffers.items[i].per == per)
            return mesh->buffers.items[i].vertex_count;
    }
    return 0;
}

static bool check_buffer_fits(Reader *reader, Field field, const MeshLayer *mesh,
                              MeshBuffer *buffer) {
    for (size_t i = 0; i < buffer->layout.count; i++) {
        VertexAttribute *attribute = &buffer->layout.items[i];
        attribute->divisor =
            buffer->per == PER_MESH ? LIMIT_INSTANCES : buffer->per == PER_INSTANCE;
        if (!mesh->object.layer.shaders.vertex)
            name_for_built_in_shader(attribute);
        if (count_attributes(mesh, attribute->name, attribute->location) > 1)
            return field_error(reader->diag, field,
                               "layout entry %zu has the name or location of another attribute", i);
    }
    size_t count = buffer->vertex_count;
    if (buffer->per == PER_MESH)
        return count == 1 ||
               field_error(reader->diag, field, "a buffer per mesh has one entry, not %zu", count);
    if (buffer->per == PER_INSTANCE && count > LIMIT_INSTANCES)
        return field_error(reader->diag, field, "this buffer has %zu instances; the limit is %d",
                           count, LIMIT_INSTANCES);
    if (buffer->per == PER_INSTANCE && count < (size_t)mesh->instances)
        return field_error(reader->diag, field, "this buffer has %zu instances, but %d are drawn",
                           count, mesh->instances);
    size_t wanted = count_entries(mesh, buffer->per);
    return count == wanted ||
           field_error(reader->diag, field, "this buffer has %zu %s, but the first has %zu", count,
                       buffer->per == PER_VERTEX ? "vertices" : "instances", wanted);
}

static bool check_built_in_needs(Reader *reader, Field object, const MeshLayer *mesh) {
    if (mesh->object.layer.shaders.vertex)
        return true;
    if (!count_attributes(mesh, "a_position", LAYOUT_AUTO))
        return field_error(reader->diag, object,
                           "no buffer has an attribute named \"a_position\", which the built-in "
                           "vertex shader needs");
    return !mesh->object.texture.source || count_attributes(mesh, "a_texCoord", LAYOUT_AUTO) ||
           field_error(reader->diag, field_member(reader->arena, object, "texture"),
                       "a texture needs an attribute named \"a_texCoord\"");
}

static void warn_of_idle_keys(Reader *reader, Field object, const MeshLayer *mesh) {
    size_t corners = primitives[mesh->primitive].least;
    if (corners != 1)
        field_warn_idle(reader, object, "point_size", "unless \"primitive\" is points");
    if (corners != 2)
        field_warn_idle(reader, object, "line_width",
                        "unless \"primitive\" is lines or line_strip");
    if (corners != 3)
        field_warn_idle(reader, object, "cull", "on lines and points");
    if (!mesh->object.texture.source)
        field_warn_idle(reader, object, "wrap", "without a \"texture\"");
}

static bool check_mesh(Reader *reader, Field object, void *out) {
    MeshLayer *mesh = out;
    Field buffers = field_member(reader->arena, object, "buffers");
    bool ok = true;
    for (uint32_t i = 0; i < mesh->buffers.count; i++)
        ok &= check_buffer_fits(reader, field_item(reader->arena, buffers, i), mesh,
                                &mesh->buffers.items[i]);
    ok &= check_built_in_needs(reader, object, mesh);
    warn_of_idle_keys(reader, object, mesh);
    mesh->instances = mesh->instances ? mesh->instances : (int)count_entries(mesh, PER_INSTANCE);
    mesh->draw_count = count_entries(mesh, PER_VERTEX);
    if (!mesh->draw_count)
        return field_error(reader->diag, buffers, "no buffer is per vertex");
    if (mesh->indices.value) {
        if (!mesh_indices_read(reader, mesh->indices, mesh->draw_count, &mesh->index_data))
            return false;
        mesh->draw_count = mesh->index_data.count;
    }
    if (mesh->draw_count < primitives[mesh->primitive].least ||
        mesh->draw_count % primitives[mesh->primitive].multiple)
        return field_error(reader->diag, mesh->indices.value ? mesh->indices : buffers,
                           "%zu %s do not make whole %s", mesh->draw_count,
                           mesh->indices.value ? "indices" : "vertices",
                           primitive_names[mesh->primitive]);
    return ok;
}

static const Param mesh_params[] = {
    {PARAM(MeshLayer, buffers, LIST, NULL, "Its vertex buffers, all bound to one vertex array."),
     PARAM_OF_OBJECTS(MeshBuffer, &mesh_buffer_table), .flags = PARAM_REQUIRED, .min = 1,
     .max = 16},
    {PARAM(MeshLayer, indices, FIELD, NULL,
           "A list, or `{\"file\": PATH, \"type\": \"ubyte\", \"ushort\" or \"uint\"}`."),
     .schema = "{\"anyOf\": [{\"type\": \"array\", \"items\": {\"type\": \"integer\", \"minimum\": "
               "0}}, {\"type\": \"object\", \"required\": [\"file\", \"type\"]}]}"},
    {PARAM(MeshLayer, instances, INT, NULL,
           "How many times it is drawn. By default, once for each entry of a buffer per instance."),
     .flags = PARAM_LIMIT, .min = 1, .max = LIMIT_INSTANCES},
    {PARAM(MeshLayer, primitive, CHOICE, "\"triangles\"", "What the vertices make."),
     .choices = primitive_names},
    {PARAM(MeshLayer, cull, CHOICE, "\"none\"",
           "The side that is not drawn. The front winds counter-clockwise."),
     .choices = cull_names},
    {PARAM(MeshLayer, wrap, CHOICE, "\"clamp\"", "What lies past the texture's edges."),
     .choices = texture_wrap_names},
    {POINT_SIZE_PARAM(MeshLayer)},
    {0},
};

static const ParamTable mesh_table = {
    .name = "mesh",
    .doc = "Your own vertices. The built-in shader reads `a_position`, and `a_color` and "
           "`a_texCoord` if they are there.",
    .params = mesh_params,
    .base = &object3d_sampling_table,
    .check = check_mesh,
};

static bool load_mesh(Layer *layer, Load *load) {
    MeshLayer *mesh = (MeshLayer *)layer;
    for (size_t i = 1; i < COUNT_OF(built_in_inputs); i++) {
        if (count_attributes(mesh, built_in_inputs[i].name, LAYOUT_AUTO))
            material_spec_define(&layer->shaders, built_in_inputs[i].macro);
    }
    layer_load_texture(layer, load, &mesh->object.texture, mesh->object.mipmaps);
    size_t corners = primitives[mesh->primitive].least;
    return object3d_load_lines(&mesh->object, corners == 2, load) &&
           object3d_load_points(&mesh->object, &mesh->point_size, corners == 1, load);
}

static bool prepare_mesh(LayerRun *run, const Scene *scene, Diag *diag) {
    (void)scene;
    const MeshLayer *mesh = (const MeshLayer *)run->layer;
    for (size_t i = 0; i < mesh->buffers.count; i++) {
        const MeshBuffer *buffer = &mesh->buffers.items[i];
        GLuint id =
            vertex_array_add_buffer(&run->vertices, buffer->layout.items, buffer->layout.count);
        vertex_buffer_fill(id, buffer->bytes, buffer->size);
    }
    // A copy of the built-in shader, which knows glbake's names, gets the same stand-ins.
    const MaterialSpec *shaders = &run->layer->shaders;
    bool is_built_in = !shaders->vertex || material_spec_uses(shaders, STAGE_VERTEX, "glbake_mvp");
    for (size_t i = 1; i < COUNT_OF(built_in_inputs) && is_built_in; i++) {
        if (!count_attributes(mesh, built_in_inputs[i].name, LAYOUT_AUTO))
            vertex_array_add_constant(&run->vertices, built_in_inputs[i].name,
                                      built_in_inputs[i].absent);
    }
    run->vertices.instances = mesh->instances;
    const MeshIndices *indices = &mesh->index_data;
    if (indices->bytes)
        vertex_array_set_indices(&run->vertices, indices->type, indices->bytes, indices->count);
    Sampling sampling = {.filter = mesh->object.filter,
                         .wrap_x = mesh->wrap,
                         .wrap_y = mesh->wrap,
                         .mipmaps = mesh->object.mipmaps};
    return layer_prepare_texture(run, &mesh->object.texture, sampling, diag);
}

static void add_mesh_builtins(LayerRun *run, const Scene *scene, Builtins *builtins) {
    const MeshLayer *mesh = (const MeshLayer *)run->layer;
    mat4 matrix;
    object3d_matrix(&mesh->object, scene->time, matrix);
    object3d_add_builtins(run, scene, matrix, builtins);
    builtins_set_number(builtins, "point_size",
                        track_number(&mesh->point_size, scene->time) * scene->setup->pixel_scale);
}

static void draw_mesh(LayerRun *run, const Scene *scene) {
    const MeshLayer *mesh = (const MeshLayer *)run->layer;
    object3d_draw(run, scene, mesh->cull, primitives[mesh->primitive].mode, mesh->draw_count);
}

const LayerType mesh_layer = {
    .table = &mesh_table,
    .layer_size = sizeof(MeshLayer),
    .run_size = sizeof(LayerRun),
    .vertex_shader = "mesh.vert",
    .fragment_shader = "mesh.frag",
    .writes_depth = true,
    .gives_maps = true,
    .load = load_mesh,
    .prepare = prepare_mesh,
    .add_builtins = add_mesh_builtins,
    .draw = draw_mesh,
};
