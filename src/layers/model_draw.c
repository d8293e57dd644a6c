#include "layers/layer_run.h"
#include "layers/model.h"

#include <stdlib.h>
#include <string.h>

// The share of the view that a fitted model may take, so that it never touches the edge.
#define FITTED_SHARE 0.95

// Faces that show what lies behind them are drawn last, from the farthest to the nearest.
typedef struct BlendedFace {
    const ModelPart *part;
    uint32_t first;
    float distance;
} BlendedFace;

// Neighbouring indices that look alike are drawn in one call.
typedef struct Batch {
    const ModelPart *part;
    size_t first, count;
} Batch;

static const ModelLayer *layer_of(const ModelRun *state) {
    return (const ModelLayer *)state->run.layer;
}

static bool is_blended(const Model *model, const ModelPart *part) {
    return model->materials.items[part->material].coverage == COVERAGE_BLEND;
}

// A material with no such map gets a white one, as engines give it.
static bool prepare_maps(ModelRun *state, Diag *diag) {
    static const Picture white = {.kind = PICTURE_SOLID,
                                  .width = 1,
                                  .height = 1,
                                  .slices = 1,
                                  .depth = 16,
                                  .color = {1, 1, 1, 1}};
    static const TextureWrap wraps[] = {
        [MODEL_REPEAT] = WRAP_REPEAT, [MODEL_CLAMP] = WRAP_CLAMP, [MODEL_MIRROR] = WRAP_MIRROR};
    const ModelLayer *self = layer_of(state);
    Canvas *canvas = state->run.canvas;
    state->maps = arena_alloc(&canvas->gpu.arena, self->model.materials.count, sizeof *state->maps);
    for (size_t i = 0; i < self->model.materials.count; i++) {
        for (int which = 0; which < MAP_COUNT; which++) {
            const ModelMap *map = &self->model.materials.items[i].maps[which];
            Picture picture = map->picture ? picture_of_file(&self->pictures[i][which]) : white;
            picture.clock = self->object.layer.group;
            TextureForm form = model_texture_form(self, i, which);
            TextureFilter own_filter = map->is_nearest ? FILTER_NEAREST : FILTER_LINEAR;
            Sampling sampling = {.filter = self->sets_filter ? self->object.filter : own_filter,
                                 .wrap_x = wraps[map->wrap[0]],
                                 .wrap_y = wraps[map->wrap[1]],
                                 .mipmaps = form.has_mipmaps};
            const Texture *texture = texture_cache_get(&canvas->textures, &picture, form, diag);
            if (!texture)
                return false;
            state->maps[i][which] = (BoundMap){texture, sampler_create(&canvas->gpu, sampling)};
        }
    }
    return true;
}

static void prepare_indices(ModelRun *state) {
    const Model *model = &layer_of(state)->model;
    Arena *arena = &state->run.canvas->gpu.arena;
    const ModelPart *end = model->parts.items + model->parts.count;
    size_t faces = 0;
    for (const ModelPart *part = model->parts.items; part < end; part++)
        faces += is_blended(model, part) ? part->count / (size_t)part->corners : 0;
    state->blended = ARENA_NEW(arena, BlendedFace, faces);
    state->indices = ARENA_NEW(arena, uint32_t, model->index_count);
    uint32_t *next = state->indices;
    for (const ModelPart *part = model->parts.items; part < end; part++) {
        for (size_t i = 0; is_blended(model, part) && i < part->count; i += (size_t)part->corners)
            state->blended[state->blended_count++] =
                (BlendedFace){part, (uint32_t)(part->first + i), 0};
        if (!is_blended(model, part))
            next = mempcpy(next, model->indices + part->first, part->count * sizeof *next);
    }
    vertex_array_set_indices(&state->run.vertices, VERTEX_UINT, state->indices, model->index_count);
}

bool model_prepare(LayerRun *run, const Scene *scene, Diag *diag) {
    (void)scene;
    static const VertexAttribute layout[] = {VERTEX_ATTRIBUTE("a_position", VERTEX_FLOAT, 3),
                                             VERTEX_ATTRIBUTE("a_normal", VERTEX_FLOAT, 3),
                                             VERTEX_ATTRIBUTE("a_texCoord", VERTEX_FLOAT, 2),
                                             VERTEX_ATTRIBUTE("a_color", VERTEX_FLOAT, 4),
                                             VERTEX_ATTRIBUTE("a_tangent", VERTEX_FLOAT, 4)};
    ModelRun *state = (ModelRun *)run;
    const Model *model = &layer_of(state)->model;
    vertex_buffer_fill(vertex_array_add_buffer(&run->vertices, layout, COUNT_OF(layout)),
                       model->vertices, model->vertex_count * sizeof(ModelVertex));
    prepare_indices(state);
    state->part = model->parts.items;
    return prepare_maps(state, diag);
}

// The job's own `texture` may be a sequence.
void model_update(LayerRun *run, const Scene *scene) {
    const ModelRun *state = (const ModelRun *)run;
    const ModelLayer *self = layer_of(state);
    for (size_t i = 0; self->object.texture.sequence && i < self->model.materials.count; i++)
        texture_cache_refresh(&run->canvas->textures, state->maps[i][MAP_COLOR].texture, scene);
}

// It is fitted to the camera as that is at time 0, so that a camera that moves still seems to.
static void place_model(const ModelLayer *self, double time, mat4 matrix) {
    object3d_matrix(&self->object, time, matrix);
    if (!self->fit)
        return;
    const SceneSetup *view = self->view;
    double radius = camera_visible_radius(&view->camera, 0, (double)view->size[0] / view->size[1]);
    if (isnormal(self->model.radius))
        glm_scale_uni(matrix, (float)(FITTED_SHARE * radius / self->model.radius));
    vec3 offset;
    glm_vec3_negate_to((float *)self->model.center, offset);
    glm_translate(matrix, offset);
    track_floats(&view->camera.target, 0, offset);
    glm_vec3_add(matrix[3], offset, matrix[3]);
}

void model_add_builtins(LayerRun *run, const Scene *scene, Builtins *builtins) {
    static const char *const map_names[] = {
        [MAP_COLOR] = "texture", [MAP_EMISSION] = "emission_texture"};
    const ModelRun *state = (const ModelRun *)run;
    const ModelLayer *self = layer_of(state);
    mat4 matrix;
    place_model(self, scene->time, matrix);
    object3d_add_builtins(run, scene, matrix, builtins);
    light_add_builtins(&self->light, scene, builtins);
    builtins_set_number(builtins, "point_size",
                        track_number(&self->point_size, scene->time) * scene->setup->pixel_scale);

    const ModelMaterial *material = &self->model.materials.items[state->part->material];
    const BoundMap *maps = state->maps[state->part->material];
    for (int i = 0; i < MAP_COUNT; i++)
        builtins_set_texture(builtins, map_names[i], maps[i].texture, maps[i].sampler);
    builtins_set(builtins, "emission", material->emission, 3);
    builtins_set_number(builtins, "coverage", material->coverage);
    builtins_set_number(builtins, "alpha_cutoff",
                        material->coverage == COVERAGE_MASK ? material->cutoff : 0);
    builtins_set_number(builtins, "is_lit", state->part->has_normals && !material->is_unlit);
    if (scene->setup->maps)
        builtins_set_number(builtins, "has_normals", state->part->has_normals);
}

static void draw_batch(ModelRun *state, const Scene *scene, Batch batch) {
    static const GLenum primitives[] = {0, GL_POINTS, GL_LINES, GL_TRIANGLES};
    const ModelLayer *self = layer_of(state);
    const ModelMaterial *material = &self->model.materials.items[batch.part->material];
    Cull own_cull = material->is_one_sided ? CULL_BACK : CULL_NONE;
    state->part = batch.part;
    layer_run_apply_builtins(&state->run, scene);
    object3d_begin_draw(&self->object, scene, self->sets_cull ? self->cull : own_cull);
    if (material->coverage == COVERAGE_BLEND)
        gl.DepthMask(GL_FALSE);
    object3d_draw_range(&state->run, scene, primitives[batch.part->corners], batch.first,
                        batch.count);
    object3d_end_draw();
}

// Takes the next `count` indices into the batch, which is drawn first if they look different.
static void add_to_batch(ModelRun *state, const Scene *scene, Batch *batch, const ModelPart *part,
                         size_t count) {
    const ModelPart *last = batch->part;
    if (last && (last->material != part->material || last->corners != part->corners ||
                 last->has_normals != part->has_normals)) {
        draw_batch(state, scene, *batch);
        *batch = (Batch){.first = batch->first + batch->count};
    }
    batch->part = part;
    batch->count += count;
}

static int compare_faces(const void *a, const void *b) {
    const BlendedFace *first = a;
    const BlendedFace *second = b;
    int order = (first->distance < second->distance) - (first->distance > second->distance);
    return order ? order : (first->first > second->first) - (first->first < second->first);
}

static void sort_blended(ModelRun *state, const Scene *scene) {
    const Model *model = &layer_of(state)->model;
    mat4 matrix;
    place_model(layer_of(state), scene->time, matrix);
    glm_mat4_mul((vec4 *)scene->view, matrix, matrix);
    vec3 away = {-matrix[0][2], -matrix[1][2], -matrix[2][2]};
    BlendedFace *end = state->blended + state->blended_count;
    for (BlendedFace *face = state->blended; face < end; face++) {
        float sum = 0;
        for (int i = 0; i < face->part->corners; i++)
            sum += glm_vec3_dot(away,
                                model->vertices[model->indices[face->first + (size_t)i]].position);
        face->distance = isnan(sum) ? 0 : sum / (float)face->part->corners;
    }
    qsort(state->blended, state->blended_count, sizeof *end, compare_faces);
    uint32_t *next = state->indices + model->index_count;
    for (const BlendedFace *face = end; face > state->blended;) {
        face--;
        next -= face->part->corners;
        memcpy(next, model->indices + face->first, (size_t)face->part->corners * sizeof *next);
    }
    vertex_array_set_indices(&state->run.vertices, VERTEX_UINT, state->indices, model->index_count);
}

void model_draw(LayerRun *run, const Scene *scene) {
    ModelRun *state = (ModelRun *)run;
    const Model *model = &layer_of(state)->model;
    if (state->blended_count)
        sort_blended(state, scene);
    Batch batch = {0};
    for (size_t i = 0; i < model->parts.count; i++) {
        const ModelPart *part = &model->parts.items[i];
        if (!is_blended(model, part))
            add_to_batch(state, scene, &batch, part, part->count);
    }
    for (size_t i = 0; i < state->blended_count; i++) {
        const ModelPart *part = state->blended[i].part;
        add_to_batch(state, scene, &batch, part, (size_t)part->corners);
    }
    if (batch.part)
        draw_batch(state, scene, batch);
}
