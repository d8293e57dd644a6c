#include "layers/particles.h"

#include "layers/group.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

// A user's vertex shader draws points, places its own corners, or has a square put round its
// result.
static void fit_user_shaders(ParticlesLayer *self) {
    MaterialSpec *shaders = &self->layer.shaders;
    ProgramRequest *request = &shaders->source->request;
    bool makes_squares = material_spec_uses(shaders, STAGE_VERTEX, "glbake_square_corner");
    bool places_corners = material_spec_uses(shaders, STAGE_VERTEX, "a_corner");
    const Value *map = shaders->attributes.value;
    for (uint32_t i = 0; map && map->kind == VALUE_OBJECT && i < map->count; i++)
        places_corners |=
            map->items[i].kind == VALUE_STRING && strcasestr(map->items[i].string, "corner");
    self->draws_points = material_spec_uses(shaders, STAGE_VERTEX, "gl_PointSize");
    if (self->draws_points && material_spec_uses(shaders, STAGE_VERTEX, "glbake_point_size"))
        track_bounds(&self->point_size, 0, &(double){0}, &request->point_size);
    if (self->draws_points || (places_corners && !makes_squares))
        return;
    if (!makes_squares) {
        request->before[STAGE_VERTEX] = "point_square.glsl";
        request->after_vertex = "gl_Position=glbake_square_corner(gl_Position);";
    }
    if (material_spec_uses(shaders, STAGE_FRAGMENT, "gl_PointCoord"))
        request->before[STAGE_FRAGMENT] = "point_coord.glsl";
}

// Mesa's software drivers draw a point in two thirds of the time of two triangles. A point this
// small, on whole pixels of a picture this small, covers exactly what they would.
enum { LARGEST_POINT = 64, LARGEST_SIDE_FOR_POINTS = 8192 };

static void allow_points(ParticlesLayer *self, const SceneSetup *setup) {
    double largest = 0;
    track_bounds(&self->point_size, 0, &(double){0}, &largest);
    // An ease may overshoot its keys.
    largest *= setup->pixel_scale * (track_is_constant(&self->point_size) ? 1 : 2);
    self->may_be_points = !self->is_effect && !material_spec_is_users(&self->layer.shaders) &&
                          !self->layer.passes.count && largest <= LARGEST_POINT &&
                          MAX(setup->width, setup->height) <= LARGEST_SIDE_FOR_POINTS;
    if (self->may_be_points)
        material_spec_define(&self->layer.shaders, "GLBAKE_MAY_BE_POINT");
}

static int viewport_margin(const LayerRun *run) {
    bool is_points = ((const ParticlesLayer *)run->layer)->may_be_points &&
                     run->canvas->gpu.driver->is_mesa_software;
    return is_points ? LARGEST_POINT : 0;
}

static double quads_each(const ParticlesLayer *self) {
    const Ribbon *ribbon = &self->ribbon;
    return ribbon->is_on ? ribbon->segments * (ribbon->forks + 1) : self->trail + 1;
}

void particles_count_cost(const ParticleSpec *spec, double quads, Load *load) {
    ParticleCost cost = spec_cost(spec);
    load->particles += cost.particles * quads;
    load->stepped_particles += cost.stepped;
    load->particle_steps += cost.steps;
}

// Only an effect knows where each of its particles is.
static bool join_sorting(ParticlesLayer *self, Diag *diag) {
    const Layer *layer = &self->layer;
    const Group *group = group_that_sorts(layer);
    if (!group)
        return true;
    const char *why = layer->shaders.vertex ? "your own vertex shader moves them"
                      : layer->output.pass  ? "its \"output\" is a pass"
                                            : NULL;
    self->is_effect |= !why;
    return !why || field_error(diag, layer->field, "%s.order cannot sort these particles, since %s",
                               group->layer.field.path, why);
}

static bool load_particles(Layer *layer, Load *load) {
    ParticlesLayer *self = (ParticlesLayer *)layer;
    if (!join_sorting(self, load->reader->diag))
        return false;
    bool is_linked = particles_link_family(self, load->reader);
    if (is_linked) {
        particles_count_cost(&self->spec, quads_each(self), load);
        particles_warn_if_never_born(self, load->reader);
    }
    // Only an effect knows where each particle goes next, by following a second copy of them.
    self->is_effect |= load->setup->maps && !material_spec_is_users(&layer->shaders);
    if (is_linked && load->setup->maps & 1U << CHANNEL_MOTION)
        particles_count_cost(&self->spec, 0, load);
    if (!field_has(layer->field, "seed"))
        self->spec.seed = layer->ordinal;
    fit_user_shaders(self);
    allow_points(self, load->setup);
    if (self->is_effect)
        effect_load(self, load);
    return is_linked;
}

static void add_squares(VertexArray *vertices, size_t count) {
    static const VertexAttribute corner = VERTEX_ATTRIBUTE("a_corner", VERTEX_FLOAT, 2);
    static const float corners[CORNERS][2] = {{0, 0}, {0, 1}, {1, 0}, {1, 1}};
    static const uint16_t order[INDICES] = {0, 1, 2, 2, 1, 3};
    float(*all_corners)[CORNERS][2] = memory_zeroed(count, sizeof corners);
    uint16_t *indices = memory_zeroed(count, sizeof order);
    for (size_t i = 0; i < count; i++) {
        memcpy(all_corners[i], corners, sizeof corners);
        for (size_t k = 0; k < INDICES; k++)
            indices[i * INDICES + k] = (uint16_t)(i * CORNERS + order[k]);
    }
    vertex_buffer_fill(vertex_array_add_buffer(vertices, &corner, 1), all_corners,
                       count * sizeof corners);
    vertex_array_set_indices(vertices, VERTEX_USHORT, indices, count * INDICES);
    free(indices);
    free(all_corners);
}

static size_t vertices_each(const LayerRun *run) {
    return ((const ParticlesLayer *)run->layer)->draws_points || viewport_margin(run) ? 1 : CORNERS;
}

static bool prepare_particles(LayerRun *run, const Scene *scene, Diag *diag) {
    static const VertexAttribute velocity = VERTEX_ATTRIBUTE("a_velocity", VERTEX_FLOAT, 3);
    static const float origin[4] = {0, 0, 0, 1};
    static const float middle[4] = {0.5F, 0.5F, 0, 1};
    const ParticlesLayer *self = (const ParticlesLayer *)run->layer;
    ParticlesRun *state = (ParticlesRun *)run;
    state->batch_size = (size_t)fmin(spec_cost(&self->spec).particles * quads_each(self), BATCH);
    if (self->is_effect) {
        add_squares(&run->vertices, state->batch_size);
        return effect_prepare(state, scene, diag);
    }
    state->buffer = vertex_array_add_buffer(&run->vertices, &velocity, 1);
    vertex_buffer_fill(state->buffer, NULL, self->spec.most * vertices_each(run) * sizeof(vec3));
    vertex_array_add_constant(&run->vertices, "a_position", origin);
    vertex_array_add_constant(&run->vertices, "a_color", run->color);
    if (viewport_margin(run))
        vertex_array_add_constant(&run->vertices, "a_corner", middle);
    else if (!self->draws_points)
        add_squares(&run->vertices, state->batch_size);
    return true;
}

static void write_velocities(const ParticlesLayer *self, const ParticlesRun *state) {
    size_t each = vertices_each(&state->run);
    vec3 *batch = memory_zeroed(MIN(self->spec.most, BATCH) * each, sizeof(vec3));
    for (size_t first = 0; first < self->spec.most; first += BATCH) {
        size_t count = MIN(self->spec.most - first, BATCH);
        for (size_t i = 0; i < count; i++) {
            burst_velocity(&state->built, first + i, batch[i * each]);
            for (size_t corner = 1; corner < each; corner++)
                glm_vec3_copy(batch[i * each], batch[i * each + corner]);
        }
        vertex_buffer_write(state->buffer, first * each * sizeof(vec3), batch,
                            count * each * sizeof(vec3));
    }
    free(batch);
}

static void update_particles(LayerRun *run, const Scene *scene) {
    const ParticlesLayer *self = (const ParticlesLayer *)run->layer;
    ParticlesRun *state = (ParticlesRun *)run;
    Burst burst = spec_burst(&self->spec, setup_random_key(scene->setup), scene->time);
    if (self->is_effect || (state->is_built && burst_equals(&burst, &state->built)))
        return;
    state->built = burst;
    state->is_built = true;
    write_velocities(self, state);
}

static void add_particles_builtins(LayerRun *run, const Scene *scene, Builtins *builtins) {
    const ParticlesLayer *self = (const ParticlesLayer *)run->layer;
    double time = scene->time;
    vec3 position;
    mat4 model;
    track_floats(&self->spec.position, time, position);
    glm_translate_make(model, position);
    builtins_set_model(builtins, scene, model);
    double period = track_number(&self->spec.period, time);
    builtins_set_number(builtins, "time", period > 0 ? time_wrap(time, period) : time);
    builtins_set_number(builtins, "period", period);
    builtins_set_track(builtins, "gravity", &self->spec.gravity, time);
    builtins_set_number(builtins, "point_size",
                        track_number(&self->point_size, time) * scene->setup->pixel_scale);
    if (self->may_be_points)
        builtins_set_number(builtins, "viewport_margin", viewport_margin(run));
    track_floats(&self->spec.color, time, run->color);
    if (self->is_effect)
        effect_add_builtins((ParticlesRun *)run, scene, builtins);
}

static void draw_particles(LayerRun *run, const Scene *scene) {
    const ParticlesLayer *self = (const ParticlesLayer *)run->layer;
    size_t count = spec_count(&self->spec, scene->time);
    gl.Enable(GL_DEPTH_TEST);
    gl.DepthMask(GL_FALSE);
    if (self->draws_points) {
        vertex_array_draw(&run->vertices, GL_POINTS, count);
        return;
    }
    if (track_number(&self->point_size, scene->time) == 0)
        return;
    if (self->is_effect) {
        effect_draw((ParticlesRun *)run, scene);
        return;
    }
    int margin = viewport_margin(run);
    if (margin) {
        const SceneSetup *setup = scene->setup;
        gl.Viewport(-margin, -margin, setup->width + 2 * margin, setup->height + 2 * margin);
        vertex_array_draw(&run->vertices, GL_POINTS, count);
        gl.Viewport(0, 0, setup->width, setup->height);
        return;
    }
    for (size_t first = 0; first < count; first += BATCH) {
        vertex_array_seek(&run->vertices, ((ParticlesRun *)run)->buffer, first * CORNERS);
        vertex_array_draw(&run->vertices, GL_TRIANGLES, MIN(count - first, BATCH) * INDICES);
    }
}

const LayerType particles_layer = {
    .table = &particles_table,
    .layer_size = sizeof(ParticlesLayer),
    .run_size = sizeof(ParticlesRun),
    .vertex_shader = "particles.vert",
    .fragment_shader = "particles.frag",
    .gives_maps = true,
    .load = load_particles,
    .prepare = prepare_particles,
    .update = update_particles,
    .add_builtins = add_particles_builtins,
    .draw = draw_particles,
};
