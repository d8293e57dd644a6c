// Draws a particles layer that has any of the richer keys.
#include "geometry/billows.h"
#include "layers/particles_quad.h"

#include <stdlib.h>
#include <sys/param.h>

enum { HEAT_STEPS = 256 };

static bool uses_billows(const ParticlesLayer *self) {
    return self->shape == PARTICLE_PUFF || self->shape == PARTICLE_RING ||
           self->shape == PARTICLE_STAR;
}

void effect_load(ParticlesLayer *self, Load *load) {
    MaterialSpec *shaders = &self->layer.shaders;
    ProgramRequest *request = &shaders->source->request;
    request->built_in[STAGE_VERTEX] = "particles_effect.vert";
    request->built_in[STAGE_FRAGMENT] = "particles_effect.frag";
    material_spec_define(shaders, arena_format(load->reader->arena, "GLBAKE_SHAPE_%s",
                                               particle_shape_names[self->shape]));
    if (!self->size.key_count)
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
    Billow *billows = billows_create();
    state->billows = float_texture(gpu, BILLOWS_SIDE, BILLOWS_SIDE, billows);
    free(billows);
    float colors[HEAT_STEPS][4];
    for (int i = 0; i < HEAT_STEPS; i++)
        track_floats(&self->heat_colors, i / (HEAT_STEPS - 1.0), colors[i]);
    state->heat_colors = float_texture(gpu, HEAT_STEPS, 1, colors);
    state->table_sampler = sampler_create(gpu, (Sampling){0});
}

bool effect_prepare(ParticlesRun *state, Diag *diag) {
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
    if (uses_billows(self))
        make_tables(state, self);
    return layer_prepare_texture(run, &self->texture, (Sampling){.filter = self->filter}, diag);
}

void effect_add_builtins(const ParticlesRun *state, Builtins *builtins) {
    const ParticlesLayer *self = (const ParticlesLayer *)state->run.layer;
    const Image *picture = &self->texture.header;
    float columns = (float)self->flipbook[0];
    float rows = (float)self->flipbook[1];
    const float flipbook[4] = {columns, rows, (float)picture->width / columns,
                               (float)picture->height / rows};
    builtins_set(builtins, "flipbook", flipbook, 4);
    builtins_set_number(builtins, "detail", self->detail);
    if (!uses_billows(self))
        return;
    builtins_set_texture(builtins, "billows", &state->billows, state->table_sampler);
    builtins_set_texture(builtins, "heat_colors", &state->heat_colors, state->table_sampler);
}

typedef struct Drawing {
    ParticlesRun *state;
    EffectFrame frame;
    double period;
    size_t quads; // waiting in the batch
} Drawing;

static void flush(Drawing *drawing) {
    ParticlesRun *state = drawing->state;
    if (!drawing->quads)
        return;
    vertex_buffer_fill(state->buffer, state->batch,
                       drawing->quads * CORNERS * sizeof(EffectVertex));
    vertex_array_draw(&state->run.vertices, GL_TRIANGLES, drawing->quads * INDICES);
    drawing->quads = 0;
}

// Of its youngest life; below 0 before it is born.
static double age_of(const Drawing *drawing, const Particle *particle) {
    double time = drawing->frame.scene->time;
    if (drawing->frame.layer->loop)
        return time_wrap(time - particle->birth, drawing->period);
    double age = (drawing->period > 0 ? time_wrap(time, drawing->period) : time) - particle->birth;
    return fabs(age) < TIME_EPSILON ? 0 : age;
}

static void draw_particle(Drawing *drawing, size_t index) {
    const EffectFrame *frame = &drawing->frame;
    Particle particle = emitter_schedule(&frame->emitter, index);
    double youngest = age_of(drawing, &particle);
    double end = particle.lifetime - TIME_EPSILON;
    if (youngest < 0 || youngest >= end)
        return;
    emitter_launch(&frame->emitter, index, &particle);
    for (size_t generation = frame->layer->generations; generation-- > 0;) {
        double age = youngest + (double)generation * drawing->period;
        for (int copy = frame->layer->trail; copy >= 0 && age < end; copy--) {
            EffectVertex *corners = drawing->state->batch + drawing->quads * CORNERS;
            drawing->quads += effect_quad(frame, &particle, age, copy, corners);
            if (drawing->quads == drawing->state->batch_size)
                flush(drawing);
        }
    }
}

typedef struct Ranked {
    float nearness;
    uint32_t index;
} Ranked;

static int compare_ranks(const void *left, const void *right) {
    const Ranked *a = left;
    const Ranked *b = right;
    if (a->nearness != b->nearness)
        return a->nearness < b->nearness ? -1 : 1;
    return a->index < b->index ? -1 : a->index > b->index;
}

static float nearness_at_half_life(const EffectFrame *frame, size_t index) {
    Particle particle = emitter_schedule(&frame->emitter, index);
    emitter_launch(&frame->emitter, index, &particle);
    double at[3];
    particle_position(&particle, &frame->emitter,
                      isfinite(particle.lifetime) ? particle.lifetime / 2 : 1, at);
    const vec4 *view = frame->scene->view;
    double nearness = view[0][2] * at[0] + view[1][2] * at[1] + view[2][2] * at[2];
    return isnan(nearness) ? 0 : (float)nearness;
}

static void draw_far_first(Drawing *drawing, size_t count) {
    Ranked *ranks = memory_zeroed(count, sizeof *ranks);
    for (size_t i = 0; i < count; i++)
        ranks[i] = (Ranked){nearness_at_half_life(&drawing->frame, i), (uint32_t)i};
    qsort(ranks, count, sizeof *ranks, compare_ranks);
    for (size_t i = 0; i < count; i++)
        draw_particle(drawing, ranks[i].index);
    free(ranks);
}

void effect_draw(ParticlesRun *state, const Scene *scene) {
    const ParticlesLayer *self = (const ParticlesLayer *)state->run.layer;
    Drawing drawing = {.state = state, .period = track_number(&self->period, scene->time)};
    effect_frame_init(&drawing.frame, self, scene);
    size_t count = particles_count(self, scene->time);
    if (self->order == ORDER_DEPTH && count)
        draw_far_first(&drawing, count);
    for (size_t i = 0; self->order == ORDER_INDEX && i < count; i++)
        draw_particle(&drawing, i);
    flush(&drawing);
}
