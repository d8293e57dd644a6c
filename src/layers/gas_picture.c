// Turns a gas layer's keys and its scene into what gas/ draws with.
#include "layers/gas.h"

#include <stdlib.h>

static Cell color_at(const Track *track, double time) {
    float color[4];
    track_floats(track, time, color);
    return (Cell){color[0], color[1], color[2], 0} * color[3];
}

static Cell unit_or_up(Cell vector) {
    float length = cell_length(vector);
    return length > 0 ? vector / length : (Cell){0, 1, 0, 0};
}

static void look_at(const GasLayer *self, double time, Look *look) {
    time = gas_track_time(&self->spec, time);
    *look = (Look){.density = (float)track_number(&self->density, time),
                   .color = color_at(&self->color, time),
                   .to_light = unit_or_up(gas_vector(&self->light, time)),
                   .light = color_at(&self->light_color, time),
                   .ambient = color_at(&self->ambient, time),
                   .glow = (float)track_number(&self->glow, time)};
    float intensity = (float)track_number(&self->intensity, time);
    for (int i = 0; i < FLAME_COLORS + 2; i++) {
        float heat = HOTTEST * (float)i / FLAME_COLORS;
        look->flames[i] = color_at(&self->heat_colors, heat) * (intensity * heat);
    }
}

static void set_columns(Cell columns[4], mat4 matrix) {
    for (int i = 0; i < 4; i++)
        columns[i] = rgba_load(matrix[i]);
}

static void find_to_clip(const Scene *scene, mat4 to_clip) {
    glm_mat4_mul((vec4 *)scene->projection, (vec4 *)scene->view, to_clip);
}

static GasView view_of(const Scene *scene) {
    GasView view = {.width = scene->setup->width, .height = scene->setup->height};
    mat4 matrix;
    find_to_clip(scene, matrix);
    set_columns(view.to_clip, matrix);
    // Inverted apart, since their product loses the camera's place to rounding.
    mat4 from_view;
    glm_mat4_inv((vec4 *)scene->view, from_view);
    glm_mat4_inv((vec4 *)scene->projection, matrix);
    glm_mat4_mul(from_view, matrix, matrix);
    set_columns(view.from_clip, matrix);
    if (scene->next) {
        find_to_clip(scene->next, matrix);
        set_columns(view.next_to_clip, matrix);
        view.seconds = (float)(scene->next->time - scene->time);
    }
    return view;
}

// GLES cannot read a depth buffer back, so it is copied to colours first.
static Floats read_depths(GasRun *state) {
    Canvas *canvas = state->run.canvas;
    Floats depths = {0};
    if (state->depths.framebuffer) {
        copier_copy(&canvas->copier, &canvas->target.depth, &state->depths, (CopyChanges){0});
        target_read_floats(&state->depths, 1, &depths);
    }
    return depths;
}

static size_t count_pixels(const March *march) {
    return (size_t)march->view->width * (size_t)march->view->height;
}

static void turn_normals_to_view(const March *march, const Scene *scene) {
    mat4 to_view;
    glm_mat4_inv((vec4 *)scene->to_view, to_view);
    glm_mat4_transpose(to_view);
    for (size_t i = 0; i < count_pixels(march); i++) {
        Cell *pixel = &march->pixels[i];
        vec3 normal = {(*pixel)[0], (*pixel)[1], (*pixel)[2]};
        glm_mat4_mulv3(to_view, normal, 0, normal);
        glm_vec3_scale_as(normal, cell_length(*pixel), normal);
        *pixel = (Cell){normal[0], normal[1], normal[2], (*pixel)[3]};
    }
}

// Lights it from the right, the top and the back, or with a `sign` of -1 from the opposite sides.
static void draw_three_sides(March march, const Scene *scene, float sign, Parallel *parallel) {
    mat4 from_view;
    glm_mat4_inv((vec4 *)scene->to_view, from_view);
    Cell *out = march.pixels;
    Look look = *march.look;
    march.look = &look;
    march.pixels = memory_zeroed(count_pixels(&march), sizeof(Cell));
    for (int axis = 0; axis < 3; axis++) {
        look.to_light = unit_or_up(rgba_load(from_view[axis]) * (axis == 2 ? -sign : sign));
        lighting_shine(march.lighting, look.to_light);
        march_draw(&march, parallel);
        for (size_t i = 0; i < count_pixels(&march); i++) {
            out[i][axis] = march.pixels[i][0];
            out[i][3] = march.pixels[i][3];
        }
    }
    free(march.pixels);
}

static void draw_channel(const March *march, const Scene *scene, Parallel *parallel) {
    if (march->quantity == GAS_SUNLIGHT) {
        draw_three_sides(*march, scene, scene->channel == CHANNEL_SIX_A ? 1 : -1, parallel);
        return;
    }
    if (march->quantity == GAS_COLOR)
        lighting_shine(march->lighting, march->look->to_light);
    march_draw(march, parallel);
    if (march->quantity == GAS_NORMAL)
        turn_normals_to_view(march, scene);
}

void gas_draw_picture(GasRun *state, const Scene *scene) {
    static const GasQuantity quantities[CHANNEL_COUNT] = {
        [CHANNEL_COLOR] = GAS_COLOR,    [CHANNEL_NORMAL] = GAS_NORMAL,
        [CHANNEL_MOTION] = GAS_MOTION,  [CHANNEL_EMISSIVE] = GAS_EMISSION,
        [CHANNEL_SIX_A] = GAS_SUNLIGHT, [CHANNEL_SIX_B] = GAS_SUNLIGHT};
    Canvas *canvas = state->run.canvas;
    const Volume *volume = gas_seek(&state->gas, scene->time, canvas->watcher);
    Look look;
    look_at((const GasLayer *)state->run.layer, scene->time, &look);
    if (state->lit_time != scene->time)
        lighting_gather(&state->lighting, volume, &look, canvas->parallel);
    state->lit_time = scene->time;
    Floats depths = read_depths(state);
    GasView view = view_of(scene);
    view.depths = depths.samples;
    draw_channel(&(March){&state->gas, volume, &state->lighting, &look, &view,
                          quantities[scene->channel], state->pixels},
                 scene, canvas->parallel);
    floats_finish(&depths);
}
