#include "layers/gas.h"

#include "base/limits.h"
#include "layers/particles.h"

// The flow and the detail each follow the particles to both ends of a step.
enum { SYSTEMS_EACH = 4 };

static bool link_particles(const GasLayer *self, GasSource *source, Field field, Load *load) {
    Reader *reader = load->reader;
    Field name = field_member(reader->arena, field, "particles");
    ParticlesLayer *layer = particles_find(&self->layer, name, reader);
    // A fault in its family is reported when that layer is loaded.
    Diag unheard = {0};
    bool is_linked =
        layer && particles_link_family(layer, &(Reader){reader->arena, &unheard, reader->inputs});
    diag_finish(&unheard);
    if (!is_linked)
        return false;
    source->particle_spec = &layer->spec;
    double count = spec_cost(&layer->spec).particles;
    if (count > LIMIT_GAS_PARTICLES)
        return field_error(reader->diag, name,
                           "\"%s\" has %.0f particles; the limit for a source of gas is %d",
                           source->particles, count, LIMIT_GAS_PARTICLES);
    for (int i = 0; i < SYSTEMS_EACH * (self->spec.loop > 0 ? 2 : 1); i++)
        particles_count_cost(&layer->spec, 0, load);
    return true;
}

// Such a source would give nothing, with no sign of why.
static void warn_if_idle(const GasSpec *spec, const GasSource *source, Field field, Diag *diag) {
    bool is_outside = false;
    double radius = 0;
    track_bounds(&source->radius, 0, &(double){0}, &radius);
    for (size_t axis = 0; axis < 3 && !source->particles; axis++) {
        double least = 0;
        double most = 0;
        track_bounds(&source->position, axis, &least, &most);
        double reach = spec->size[axis] / 2 + radius;
        is_outside |= least > spec->position[axis] + reach || most < spec->position[axis] - reach;
    }
    if (is_outside)
        field_warning(diag, field,
                      "it lies outside the layer's box, which \"size\" and \"position\" set");
    if (spec->loop > 0 && source->delay >= spec->loop)
        field_warning(diag, field, "its \"delay\" is past the end of the loop, so it never starts");
}

static bool load_gas(Layer *layer, Load *load) {
    GasLayer *self = (GasLayer *)layer;
    GasSpec *spec = &self->spec;
    Reader *reader = load->reader;
    if (!field_has(layer->field, "seed"))
        spec->seed = layer->ordinal;
    material_spec_define(&layer->shaders, "GLBAKE_HAS_TEXCOORD");
    layer->shaders.has_texture = true;
    load->grid_bytes += gas_bytes(spec);
    // The picture, its texture and one side of a six-way map; the depths and their copy.
    load->gpu_bytes += 5.0 * sizeof(Cell) * load->setup->width * load->setup->height;
    bool ok = true;
    Field list = field_member(reader->arena, layer->field, "sources");
    for (uint32_t i = 0; i < spec->sources.count; i++) {
        GasSource *source = &spec->sources.items[i];
        Field field = list.value ? field_item(reader->arena, list, i) : list;
        warn_if_idle(spec, source, field, reader->diag);
        ok &= !source->particles || link_particles(self, source, field, load);
    }
    double steps = gas_steps(spec, load->latest_time);
    if (steps > LIMIT_GAS_STEPS)
        return field_error(reader->diag, layer->field,
                           "the gas would take %.0f steps, at %d a second; the limit is %d", steps,
                           GAS_STEPS_A_SECOND, LIMIT_GAS_STEPS);
    return ok;
}

static void add_quad(LayerRun *run) {
    static const VertexAttribute layout[] = {VERTEX_ATTRIBUTE("a_position", VERTEX_FLOAT, 2),
                                             VERTEX_ATTRIBUTE("a_texCoord", VERTEX_FLOAT, 2)};
    static const float vertices[4][4] = {
        {-1, -1, 0, 1}, {1, -1, 1, 1}, {-1, 1, 0, 0}, {1, 1, 1, 0}};
    vertex_buffer_fill(vertex_array_add_buffer(&run->vertices, layout, COUNT_OF(layout)), vertices,
                       sizeof vertices);
    vertex_array_add_constant(&run->vertices, "a_color", run->color);
}

static bool prepare_gas(LayerRun *run, const Scene *scene, Diag *diag) {
    const GasSpec *spec = &((const GasLayer *)run->layer)->spec;
    GasRun *state = (GasRun *)run;
    Canvas *canvas = run->canvas;
    Arena *arena = &canvas->gpu.arena;
    int width = scene->setup->width;
    int height = scene->setup->height;
    gas_init(&state->gas, spec, setup_random_key(scene->setup), canvas_parallel(canvas), arena);
    lighting_init(&state->lighting, &state->gas.runs[0].matter.shape, arena);
    state->pixels = ARENA_NEW(arena, Cell, (size_t)width * (size_t)height);
    state->picture = (Texture){GL_TEXTURE_2D, GL_RGBA32F, width, height, .slices = 1};
    state->lit_time = NAN;
    texture_allocate(&state->picture, &canvas->gpu);
    run->texture = &state->picture;
    run->sampler = sampler_create(&canvas->gpu, (Sampling){.filter = FILTER_NEAREST});
    canvas->gpu.uniform_use.reads_time = true;
    add_quad(run);
    return !canvas->target.depth.id ||
           target_init(&state->depths, &canvas->gpu,
                       (TargetSettings){width, height, .format = GL_RGBA32F}, diag);
}

static void update_gas(LayerRun *run, const Scene *scene) {
    GasRun *state = (GasRun *)run;
    const Texture *picture = &state->picture;
    gas_draw_picture(state, scene);
    size_t count = (size_t)picture->width * (size_t)picture->height;
    for (size_t i = 0; !material_spec_premultiplies(&run->layer->shaders) && i < count; i++)
        state->pixels[i] = rgba_straighten(state->pixels[i], 1e-6F);
    gl.BindTexture(GL_TEXTURE_2D, picture->id);
    gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, picture->width, picture->height, GL_RGBA, GL_FLOAT,
                     state->pixels);
}

static void draw_gas(LayerRun *run, const Scene *scene) {
    (void)scene;
    vertex_array_draw(&run->vertices, GL_TRIANGLE_STRIP, 4);
}

const LayerType gas_layer = {
    .table = &gas_table,
    .layer_size = sizeof(GasLayer),
    .run_size = sizeof(GasRun),
    .vertex_shader = "quad.vert",
    .fragment_shader = "gas.frag",
    .gives_maps = true,
    .load = load_gas,
    .prepare = prepare_gas,
    .update = update_gas,
    .draw = draw_gas,
};
