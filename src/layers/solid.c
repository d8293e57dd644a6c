#include "layers/solid.h"

// And the largest point, on llvmpipe.
enum { WIDEST_LINE = 255 };

const char *const cull_names[] = {"none", "back", "front", NULL};

static const Param solid_params[] = {
    {PARAM(Solid, position, NUMBER, "[0, 0, 0]", "Where it is in the world."), .width = 3,
     .flags = PARAM_ANIMATED},
    {PARAM(Solid, rotation, NUMBER, "[0, 0, 0]", "Turns about x, then y, then z."), .width = 3,
     .flags = PARAM_ANIMATED, .unit = "degrees"},
    {PARAM(Solid, scale, NUMBER, "1", "Its size along its own axes."), .width = 3,
     .flags = PARAM_ANIMATED | PARAM_SPREAD},
    {PARAM(Solid, color, COLOR, "\"white\"", "Multiplies its other colours."),
     .flags = PARAM_ANIMATED},
    {PARAM(Solid, texture, CUSTOM, NULL, "A PNG or JPEG file; (0, 0) is its top left."),
     PICTURE_FILE_PARAM},
    {PARAM(Solid, filter, CHOICE, "\"linear\"", "How the texture's texels are blended."),
     .choices = texture_filter_names},
    {PARAM(Solid, mipmaps, SWITCH, "false",
           "Smooths a texture that is shrunk. Drivers differ a little in how they do it.")},
    {PARAM(Solid, line_width, NUMBER, "1", "The width of lines."), .unit = "pixels",
     .flags = PARAM_ANIMATED | PARAM_ABOVE_MIN, .max = WIDEST_LINE},
    {PARAM(Solid, depth_test, SWITCH, "true", "Nearer surfaces already drawn hide it."),
     .flags = PARAM_ANIMATED},
    {PARAM(Solid, depth_write, SWITCH, "true", "It hides what is drawn behind it later."),
     .flags = PARAM_ANIMATED},
    {0},
};

const ParamTable solid_table = {.name = "solid", .params = solid_params, .base = &layer_table};

bool solid_check_width(const Layer *layer, const char *key, const Track *width, Load *load) {
    double least = 0;
    double most = 0;
    track_bounds(width, 0, &least, &most);
    most *= load->stage->pixel_scale;
    return most <= WIDEST_LINE || !field_has(layer->field, key) ||
           field_error(load->reader->diag, field_member(load->reader->arena, layer->field, key),
                       "with scale and antialias this is %g samples; the limit is %d", most,
                       WIDEST_LINE);
}

void solid_add_builtins(LayerRun *run, const Scene *scene, float size, Builtins *builtins) {
    const Solid *solid = (const Solid *)run->layer;
    mat4 model;
    model_matrix(&solid->position, &solid->rotation, &solid->scale, scene->time, model);
    glm_scale_uni(model, size);
    builtins_set_model(builtins, scene, model);
    track_floats(&solid->color, scene->time, run->color);
}

void solid_draw(LayerRun *run, const Scene *scene, Cull cull, GLenum primitive, size_t count) {
    const Solid *solid = (const Solid *)run->layer;
    // With the test switched off, GL would not write depth either.
    gl.Enable(GL_DEPTH_TEST);
    gl.DepthFunc(track_switch(&solid->depth_test, scene->time) ? GL_LEQUAL : GL_ALWAYS);
    gl.DepthMask(track_switch(&solid->depth_write, scene->time));

    double scale[3];
    track_sample(&solid->scale, scene->time, scale);
    gl.FrontFace(scale[0] * scale[1] * scale[2] < 0 ? GL_CW : GL_CCW);
    gl_switch(GL_CULL_FACE, cull != CULL_NONE);
    gl.CullFace(cull == CULL_FRONT ? GL_FRONT : GL_BACK);
    double width = track_number(&solid->line_width, scene->time) * scene->stage->pixel_scale;
    gl.LineWidth((float)fmax(round(width), 1));

    vertex_array_draw(&run->vertices, primitive, count);
    gl.DepthFunc(GL_LEQUAL);
}
