// Draws a particles layer that has any of the richer keys.
#include "base/machine.h"
#include "geometry/smoke_noise.h"
#include "layers/particles_motion.h"

#include <stdlib.h>

enum { HEAT_STEPS = 256 };

static bool uses_smoke_noise(const ParticlesLayer *self) {
    return self->shape == PARTICLE_PUFF || self->shape == PARTICLE_RING ||
           self->shape == PARTICLE_STAR || self->ribbon.is_on;
}

void effect_load(ParticlesLayer *self, Load *load) {
    MaterialSpec *shaders = &self->layer.shaders;
    ProgramRequest *request = &shaders->source->request;
    request->built_in[STAGE_VERTEX] = "particles_effect.vert";
    request->built_in[STAGE_FRAGMENT] = "particles_effect.frag";
    material_spec_define(
        shaders, arena_format(load->reader->arena, "GLBAKE_SHAPE_%s",
                              self->ribbon.is_on ? "ribbon" : particle_shape_names[self->shape]));
    if (!self->spec.size.key_count)
        material_spec_define(shaders, "GLBAKE_POINTS");
    layer_load_texture(&self->layer, load, &self->texture, false);
}

static Texture float_texture(Gpu *gpu, int width, int height, const void *texels) {
    Texture texture = {.target = GL_TEXTURE_2D,
                       .format = GL_RGBA32F,
                       .width = width,
                       .height = height,
                       .slices = 1};
    texture_allocate(&texture, gpu);
    gl.BindTexture(GL_TEXTURE_2D, texture.id);
    gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_RGBA, GL_FLOAT, texels);
    return texture;
}

static void make_tables(ParticlesRun *state, const ParticlesLayer *self) {
    Gpu *gpu = &state->run.canvas->gpu;
    Texture *smoke_noise = &state->run.canvas->smoke_noise;
    if (!smoke_noise->id)
        *smoke_noise = float_texture(gpu, SMOKE_NOISE_SIDE, SMOKE_NOISE_SIDE, smoke_noise_get());
    float colors[HEAT_STEPS][4];
    for (int i = 0; i < HEAT_STEPS; i++)
        track_floats(&self->heat_colors, i / (HEAT_STEPS - 1.0), colors[i]);
    state->heat_colors = float_texture(gpu, HEAT_STEPS, 1, colors);
    state->table_sampler = sampler_create(gpu, (Sampling){0});
}

bool effect_prepare(ParticlesRun *state, const Scene *scene, Diag *diag) {
    static const VertexAttribute layout[] = {VERTEX_ATTRIBUTE("a_clip", VERTEX_FLOAT, 4),
                                             VERTEX_ATTRIBUTE("a_position", VERTEX_FLOAT, 3),
                                             VERTEX_ATTRIBUTE("a_color", VERTEX_FLOAT, 4),
                                             VERTEX_ATTRIBUTE("a_cell", VERTEX_FLOAT, 2),
                                             VERTEX_ATTRIBUTE("a_life", VERTEX_FLOAT, 4),
                                             VERTEX_ATTRIBUTE("a_look", VERTEX_FLOAT, 4),
                                             VERTEX_ATTRIBUTE("a_pattern", VERTEX_FLOAT, 4),
                                             VERTEX_ATTRIBUTE("a_light", VERTEX_FLOAT, 4),
                                             VERTEX_ATTRIBUTE("a_bulge", VERTEX_FLOAT, 2)};
    LayerRun *run = &state->run;
    const ParticlesLayer *self = (const ParticlesLayer *)run->layer;
    state->buffer = vertex_array_add_buffer(&run->vertices, layout, COUNT_OF(layout));
    state->batch = ARENA_NEW(&run->canvas->gpu.arena, EffectVertex, state->batch_size * CORNERS);
    if (self->ribbon.is_on)
        state->joints =
            ARENA_NEW(&run->canvas->gpu.arena, RibbonJoint, (size_t)self->ribbon.segments + 1);
    particle_system_init(&state->system, &self->spec, setup_random_key(scene->setup),
                         &run->canvas->gpu.arena);
    if (scene->setup->maps)
        state->ahead = lookahead_create(state, scene);
    if (uses_smoke_noise(self))
        make_tables(state, self);
    return layer_prepare_texture(run, &self->texture, (Sampling){.filter = self->filter}, diag);
}

void effect_add_builtins(const ParticlesRun *state, const Scene *scene, Builtins *builtins) {
    const ParticlesLayer *self = (const ParticlesLayer *)state->run.layer;
    const Image *picture = &self->texture.header;
    float columns = (float)self->flipbook[0];
    float rows = (float)self->flipbook[1];
    const float flipbook[4] = {columns, rows, (float)picture->width / columns,
                               (float)picture->height / rows};
    builtins_set(builtins, "flipbook", flipbook, 4);
    builtins_set_number(builtins, "detail", self->detail);
    if (scene->setup->maps)
        builtins_set_number(builtins, "next_roll",
                            scene->next ? (scene->next->time - scene->time) * self->roll : 0);
    if (!uses_smoke_noise(self))
        return;
    builtins_set_texture(builtins, "billows", &state->run.canvas->smoke_noise,
                         state->table_sampler);
    builtins_set_texture(builtins, "heat_colors", &state->heat_colors, state->table_sampler);
}

typedef struct Batch {
    ParticlesRun *state;
    EffectFrame frame;
    size_t quads;     // waiting to be drawn
    Lookahead *ahead; // only while motion is drawn
} Batch;

// `slots` is what seeking the system gave.
static void step_on_every_core(ParticlesRun *state, size_t slots) {
    if (state->system.lives && slots > FEW_STEPPED_PARTICLES && machine_cores() > 1)
        particle_system_step_all(&state->system, canvas_parallel(state->run.canvas));
}

// Gives the number of slots.
static size_t batch_init(Batch *batch, ParticlesRun *state, const Scene *scene) {
    *batch = (Batch){.state = state, .ahead = scene->next ? state->ahead : NULL};
    size_t slots = particle_system_seek(&state->system, scene->time);
    effect_frame_init(&batch->frame, (const ParticlesLayer *)state->run.layer, &state->system,
                      scene);
    if (batch->ahead)
        lookahead_begin(batch->ahead, batch->frame.layer, scene->next);
    return slots;
}

static void flush(Batch *batch) {
    ParticlesRun *state = batch->state;
    if (!batch->quads)
        return;
    vertex_buffer_fill(state->buffer, state->batch, batch->quads * CORNERS * sizeof(EffectVertex));
    if (state->ahead)
        vertex_buffer_fill(state->ahead->buffer, state->ahead->clips,
                           batch->quads * CORNERS * sizeof(vec4));
    vertex_array_draw(&state->run.vertices, GL_TRIANGLES, batch->quads * INDICES);
    batch->quads = 0;
}

// Where the next quad's corners go. It is drawn only if `quads` is then raised.
static EffectVertex *next_quad(Batch *batch) {
    if (batch->quads == batch->state->batch_size)
        flush(batch);
    return batch->state->batch + batch->quads * CORNERS;
}

// The trunk is last, so that it covers the roots of its forks.
static void add_ribbon(Batch *batch, const ParticleState *particle) {
    RibbonJoint *joints = batch->state->joints;
    for (int strand = batch->frame.layer->ribbon.forks; strand >= 0; strand--) {
        size_t count = ribbon_joints(&batch->frame, particle, strand, particle->age, joints);
        if (batch->ahead)
            lookahead_strand(batch->ahead, particle, strand, count);
        for (size_t i = count; i-- > 1;) {
            EffectVertex *corners = next_quad(batch);
            for (int k = 0; k < CORNERS; k++)
                corners[k] = joints[i - 1 + k / 2].edges[k % 2];
            if (batch->ahead)
                lookahead_segment(batch->ahead, particle, i - 1, corners, batch->quads);
            batch->quads++;
        }
    }
}

static void add_particle(Batch *batch, size_t slot) {
    const ParticlesLayer *layer = batch->frame.layer;
    ParticleState particle;
    if (!particle_system_state(&batch->state->system, slot, &particle))
        return;
    if (batch->ahead)
        lookahead_follow(batch->ahead, &batch->frame, slot, &particle);
    if (layer->ribbon.is_on) {
        add_ribbon(batch, &particle);
        return;
    }
    Step walks[2];
    walks[0].is_begun = walks[1].is_begun = false;
    for (int copy = layer->trail; copy >= 0; copy--) {
        EffectVertex *corners = next_quad(batch);
        if (!effect_quad(&batch->frame, &particle, copy, walks, corners))
            continue;
        if (batch->ahead)
            lookahead_quad(batch->ahead, &particle, copy, corners, batch->quads);
        batch->quads++;
    }
}

static int compare_nearness(const void *left, const void *right) {
    const ListedParticle *a = left;
    const ListedParticle *b = right;
    if (a->nearness != b->nearness)
        return a->nearness < b->nearness ? -1 : 1;
    return a->slot < b->slot ? -1 : a->slot > b->slot;
}

static float nearness_of(const Scene *scene, const double at[3]) {
    const vec4 *view = scene->view;
    double nearness = view[0][2] * at[0] + view[1][2] * at[1] + view[2][2] * at[2];
    return isnan(nearness) ? 0 : (float)nearness;
}

ListedParticle *effect_list(ParticlesRun *state, const Scene *scene, size_t *count) {
    ParticleSystem *system = &state->system;
    size_t slots = particle_system_seek(system, scene->time);
    step_on_every_core(state, slots);
    ListedParticle *listed = memory_zeroed(slots + 1, sizeof *listed);
    *count = 0;
    for (size_t slot = 0; slot < slots; slot++) {
        ParticleState particle;
        double at[3];
        if (!particle_system_state(system, slot, &particle))
            continue;
        particle_sorting_place(system, &particle, at);
        listed[(*count)++] = (ListedParticle){nearness_of(scene, at), (uint32_t)slot};
    }
    qsort(listed, *count, sizeof *listed, compare_nearness);
    // Added after the sort, where its rounding cannot make two particles swap as the emitter moves.
    const double origin[3] = {system->origin[0], system->origin[1], system->origin[2]};
    for (size_t i = 0; i < *count; i++)
        listed[i].nearness += nearness_of(scene, origin) + scene->view[3][2];
    return listed;
}

static void effect_draw_listed(ParticlesRun *state, const Scene *scene,
                               const ListedParticle *listed, size_t count) {
    Batch batch;
    batch_init(&batch, state, scene);
    for (size_t i = 0; i < count; i++)
        add_particle(&batch, listed[i].slot);
    flush(&batch);
}

void effect_draw(ParticlesRun *state, const Scene *scene) {
    if (state->part) {
        effect_draw_listed(state, scene, state->part, state->part_count);
        return;
    }
    if (((const ParticlesLayer *)state->run.layer)->order == ORDER_DEPTH) {
        size_t count = 0;
        ListedParticle *listed = effect_list(state, scene, &count);
        effect_draw_listed(state, scene, listed, count);
        free(listed);
        return;
    }
    Batch batch;
    size_t slots = batch_init(&batch, state, scene);
    step_on_every_core(state, slots);
    for (size_t slot = 0; slot < slots; slot++)
        add_particle(&batch, slot);
    flush(&batch);
}
