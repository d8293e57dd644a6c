#include "layers/object3d.h"

const char *const cull_names[] = {"none", "back", "front", NULL};

static const Param object3d_params[] = {
    {PARAM(Object3d, position, NUMBER, "[0, 0, 0]", "Where it is in the world."), .width = 3,
     .flags = PARAM_ANIMATED},
    {PARAM(Object3d, rotation, NUMBER, "[0, 0, 0]", "Turns about x, then y, then z."), .width = 3,
     .flags = PARAM_ANIMATED, .unit = "degrees"},
    {PARAM(Object3d, scale, NUMBER, "1", "Its size along its own axes."), .width = 3,
     .flags = PARAM_ANIMATED | PARAM_SPREAD},
    {PARAM(Object3d, color, COLOR, "\"white\"", "Multiplies its other colours."),
     .flags = PARAM_ANIMATED},
    {PARAM(Object3d, texture, CUSTOM, NULL, "A picture file; (0, 0) is its top left."),
     PICTURE_FILE_PARAM},
    {PARAM(Object3d, line_width, NUMBER, "1", "The width of lines."), .unit = "pixels",
     .flags = PARAM_ANIMATED | PARAM_ABOVE_MIN, .max = WIDEST_LINE},
    {PARAM(Object3d, depth_test, SWITCH, "true", "Nearer surfaces already drawn hide it."),
     .flags = PARAM_ANIMATED},
    {PARAM(Object3d, depth_write, SWITCH, "true", "It hides what is drawn behind it later."),
     .flags = PARAM_ANIMATED},
    {0},
};

const ParamTable object3d_table = {
    .name = "object3d", .params = object3d_params, .base = &layer_table};

static const Param sampling_params[] = {
    {PARAM(Object3d, filter, CHOICE, "\"linear\"", "How the texture's texels are blended."),
     .choices = texture_filter_names},
    {PARAM(Object3d, mipmaps, SWITCH, "false",
           "Smooths a texture that is shrunk. Drivers differ a little in how they do it.")},
    {0},
};

static bool check_sampling(Reader *reader, Field object, void *out) {
    if (!((const Object3d *)out)->texture.source)
        field_warn_idle(reader, object, "filter mipmaps", "without a \"texture\"");
    return true;
}

const ParamTable object3d_sampling_table = {.name = "sampling",
                                            .params = sampling_params,
                                            .base = &object3d_table,
                                            .check = check_sampling};

static bool load_width(const Layer *layer, const char *key, const Track *width, Load *load,
                       double *most) {
    track_bounds(width, 0, &(double){0}, most);
    double samples = *most * load->setup->pixel_scale;
    return samples <= WIDEST_LINE || !field_has(layer->field, key) ||
           field_error(load->reader->diag, field_member(load->reader->arena, layer->field, key),
                       "with scale and antialias this is %g samples; the limit is %d", samples,
                       WIDEST_LINE);
}

bool object3d_load_lines(Object3d *object, bool has_lines, Load *load) {
    double *most = has_lines ? &object->layer.shaders.source->request.line_width : &(double){0};
    return load_width(&object->layer, "line_width", &object->line_width, load, most);
}

bool object3d_load_points(Object3d *object, const Track *size, bool has_points, Load *load) {
    double *most = has_points ? &object->layer.shaders.source->request.point_size : &(double){0};
    return load_width(&object->layer, "point_size", size, load, most);
}

void object3d_matrix(const Object3d *object, double time, mat4 matrix) {
    model_matrix(&object->position, &object->rotation, &object->scale, time, matrix);
}

void object3d_add_builtins(LayerRun *run, const Scene *scene, mat4 matrix, Builtins *builtins) {
    builtins_set_model(builtins, scene, matrix);
    track_floats(&((const Object3d *)run->layer)->color, scene->time, run->color);
}

void object3d_begin_draw(const Object3d *object, const Scene *scene, Cull cull) {
    // With the test switched off, GL would not write depth either.
    gl.Enable(GL_DEPTH_TEST);
    gl.DepthFunc(track_switch(&object->depth_test, scene->time) ? GL_LEQUAL : GL_ALWAYS);
    gl.DepthMask(track_switch(&object->depth_write, scene->time));

    double scale[3];
    track_sample(&object->scale, scene->time, scale);
    gl.FrontFace((scale[0] * scale[1] * scale[2] < 0) != scene->is_mirrored ? GL_CW : GL_CCW);
    gl_switch(GL_CULL_FACE, cull != CULL_NONE);
    gl.CullFace(cull == CULL_FRONT ? GL_FRONT : GL_BACK);
}

void object3d_draw_range(LayerRun *run, const Scene *scene, GLenum primitive, size_t first,
                         size_t count) {
    const SceneSetup *setup = scene->setup;
    const Program *program = &run->material.program;
    double pixels = track_number(&((const Object3d *)run->layer)->line_width, scene->time);
    int width = (int)fmax(round(pixels * setup->pixel_scale), 1);
    bool is_lines = primitive == GL_LINES || primitive == GL_LINE_STRIP;
    bool repeats = is_lines && program->source->request.widens_lines;
    gl.LineWidth(repeats ? 1 : (float)width);
    for (int step = 0; step < (repeats ? 2 * width : 1); step++) {
        if (repeats)
            program_set_line_step(program, step, width, (int[]){setup->width, setup->height});
        vertex_array_draw_range(&run->vertices, primitive, first, count);
    }
    if (repeats)
        gl.Uniform4fv(program->line_step, 1, (const float[4]){0});
}

void object3d_end_draw(void) {
    gl.DepthFunc(GL_LEQUAL);
}

void object3d_draw(LayerRun *run, const Scene *scene, Cull cull, GLenum primitive, size_t count) {
    object3d_begin_draw((const Object3d *)run->layer, scene, cull);
    object3d_draw_range(run, scene, primitive, 0, count);
    object3d_end_draw();
}
