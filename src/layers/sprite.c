#include "layers/group.h"

typedef struct SpriteLayer {
    Layer layer;
    PictureFile image;
    Track position, scale, rotation, color;
    TextureFilter filter;
    Track fill, fill_color, blend_percent, blend_color, keep_alpha;
    bool fill_on_touch;
} SpriteLayer;

typedef struct SpriteRun {
    LayerRun run;
    GLuint buffer, exact_sampler;
} SpriteRun;

typedef struct SpriteVertex {
    float position[2];
    uint8_t color[4];
    float texcoord[2];
} SpriteVertex;

static const Param sprite_params[] = {
    {PARAM(SpriteLayer, image, CUSTOM, NULL, "A picture file."), PICTURE_FILE_PARAM,
     .flags = PARAM_REQUIRED},
    {PARAM(SpriteLayer, position, NUMBER, NULL,
           "Its centre, from the top left. By default the middle, moved up and left onto whole "
           "pixels."),
     .width = 2, .unit = "pixels", .flags = PARAM_ANIMATED},
    {PARAM(SpriteLayer, scale, NUMBER, "1", "Pixels to a texel. Below 0 it is mirrored."),
     .width = 2, .flags = PARAM_ANIMATED | PARAM_SPREAD},
    {PARAM(SpriteLayer, rotation, NUMBER, "0", "Clockwise, about its centre."), .unit = "degrees",
     .flags = PARAM_ANIMATED},
    {PARAM(SpriteLayer, color, COLOR, "\"white\"", "The vertex colour, which tints the texels."),
     .flags = PARAM_ANIMATED},
    {PARAM(SpriteLayer, filter, CHOICE, "\"linear\"", "How texels are blended."),
     .choices = texture_filter_names},
    {PARAM(SpriteLayer, fill, SWITCH, "false", "Draw it as a silhouette."),
     .flags = PARAM_ANIMATED},
    {PARAM(SpriteLayer, fill_color, COLOR, "\"#9b0000\"",
           "The silhouette's colour, alpha included."),
     .flags = PARAM_ANIMATED},
    {PARAM(SpriteLayer, fill_on_touch, SWITCH, "false",
           "A touch that begins and ends inside its rectangle flips `fill` as it ends.")},
    {PARAM(SpriteLayer, blend_percent, NUMBER, "0",
           "How far all four channels go towards `blend_color`."),
     .flags = PARAM_ANIMATED, .max = 100},
    {PARAM(SpriteLayer, blend_color, COLOR, "\"white\"", "The colour of the flash."),
     .flags = PARAM_ANIMATED},
    {PARAM(SpriteLayer, keep_alpha, SWITCH, "false",
           "The silhouette and the flash keep each texel's own alpha, for soft edges."),
     .flags = PARAM_ANIMATED},
    {0},
};

static bool check_sprite(Reader *reader, Field object, void *out) {
    const SpriteLayer *sprite = out;
    if (layer_has_users_shaders(&sprite->layer))
        return true;
    bool can_fill = field_has(object, "fill") || sprite->fill_on_touch;
    bool can_flash = field_has(object, "blend_percent");
    if (!can_fill)
        field_warn_idle(reader, object, "fill_color", "without \"fill\" or \"fill_on_touch\"");
    if (!can_flash)
        field_warn_idle(reader, object, "blend_color", "without \"blend_percent\"");
    if (!can_fill && !can_flash)
        field_warn_idle(reader, object, "keep_alpha", "without \"fill\" or \"blend_percent\"");
    return true;
}

static const ParamTable sprite_table = {
    .name = "sprite",
    .doc = "A picture on two triangles. Where a texel's alpha is under half a level, nothing is "
           "drawn. Elsewhere the tint comes first, then the silhouette, then the flash.",
    .params = sprite_params,
    .base = &layer_table,
    .check = check_sprite,
};

// In the job's pixels, from the top left. The two sides run along the picture's x and y.
typedef struct Rectangle {
    double center[2], across[2], down[2];
} Rectangle;

static Rectangle rectangle_at(const SpriteLayer *sprite, const SceneSetup *setup, double time) {
    double scale[2];
    double sine = 0;
    double cosine = 0;
    track_sample(&sprite->scale, time, scale);
    sine_cosine_degrees(track_number(&sprite->rotation, time), &sine, &cosine);
    double size[2] = {sprite->image.header.width, sprite->image.header.height};
    Rectangle rectangle = {.across = {cosine * size[0] * scale[0], sine * size[0] * scale[0]},
                           .down = {-sine * size[1] * scale[1], cosine * size[1] * scale[1]}};
    if (sprite->position.key_count) {
        track_sample(&sprite->position, time, rectangle.center);
        return rectangle;
    }
    // Following a changing size onto whole pixels would make the sprite shake.
    bool is_steady = track_is_constant(&sprite->scale) && track_is_constant(&sprite->rotation) &&
                     sine * cosine == 0;
    for (int axis = 0; axis < 2; axis++) {
        double extent =
            is_steady ? fabs(rectangle.across[axis] + rectangle.down[axis]) : size[axis];
        rectangle.center[axis] = floor((setup->size[axis] - extent) / 2) + extent / 2;
    }
    return rectangle;
}

static bool is_within(const double side[2], const double offset[2]) {
    double along = side[0] * offset[0] + side[1] * offset[1];
    double half = (side[0] * side[0] + side[1] * side[1]) / 2;
    // Like a pixel, the rectangle holds its left and top edges but not its right and bottom.
    along = side[0] + side[1] < 0 ? -along : along;
    return along >= -half && along < half;
}

static bool contains(const SpriteLayer *sprite, const SceneSetup *setup, double time,
                     const double at[2]) {
    Rectangle rectangle = rectangle_at(sprite, setup, time);
    const double offset[2] = {at[0] - rectangle.center[0], at[1] - rectangle.center[1]};
    return is_within(rectangle.across, offset) && is_within(rectangle.down, offset);
}

static bool is_filled(const SpriteLayer *sprite, const Scene *scene) {
    const SceneSetup *setup = scene->setup;
    bool fill = track_switch(&sprite->fill, scene->time);
    for (size_t i = 0; i < setup->touches.count && sprite->fill_on_touch; i++) {
        const Touch *touch = &setup->touches.items[i];
        fill ^= touch->until <= scene->time + TIME_EPSILON &&
                contains(sprite, setup, touch->time, touch->at) &&
                contains(sprite, setup, touch->until, touch->to);
    }
    return fill;
}

static bool load_sprite(Layer *layer, Load *load) {
    material_spec_define(&layer->shaders, "GLBAKE_HAS_TEXCOORD");
    material_spec_define(&layer->shaders, "GLBAKE_HAS_COLOR");
    layer_load_texture(layer, load, &((SpriteLayer *)layer)->image, false);
    return !((SpriteLayer *)layer)->fill_on_touch || !group_places(layer->group) ||
           field_error(load->reader->diag,
                       field_member(load->reader->arena, layer->field, "fill_on_touch"),
                       "a touch cannot find a sprite that its group moves, turns or scales");
}

static bool prepare_sprite(LayerRun *run, const Scene *scene, Diag *diag) {
    (void)scene;
    static const VertexAttribute layout[] = {VERTEX_ATTRIBUTE("a_position", VERTEX_FLOAT, 2),
                                             VERTEX_ATTRIBUTE("a_color", VERTEX_UBYTE, 4),
                                             VERTEX_ATTRIBUTE("a_texCoord", VERTEX_FLOAT, 2)};
    const SpriteLayer *sprite = (const SpriteLayer *)run->layer;
    SpriteRun *state = (SpriteRun *)run;
    state->buffer = vertex_array_add_buffer(&run->vertices, layout, COUNT_OF(layout));
    state->exact_sampler = sampler_create(&run->canvas->gpu, (Sampling){.filter = FILTER_NEAREST});
    return layer_prepare_texture(run, &sprite->image, (Sampling){.filter = sprite->filter}, diag);
}

// As in most 2D engines, vertices are already in place: in samples, from the bottom left.
static void update_sprite(LayerRun *run, const Scene *scene) {
    static const float corners[6][2] = {{0, 0}, {0, 1}, {1, 0}, {1, 0}, {0, 1}, {1, 1}};
    const SpriteLayer *sprite = (const SpriteLayer *)run->layer;
    const MaterialSpec *shaders = &sprite->layer.shaders;
    const SceneSetup *setup = scene->setup;
    Rectangle rectangle = rectangle_at(sprite, setup, scene->time);
    vec4 color;
    track_floats(&sprite->color, scene->time, color);
    if (shaders->fragment && shaders->host->premultiplied && material_spec_premultiplies(shaders))
        glm_vec3_scale(color, color[3], color);

    SpriteVertex vertices[6];
    for (int i = 0; i < 6; i++) {
        for (int axis = 0; axis < 2; axis++) {
            double at = rectangle.center[axis] + rectangle.across[axis] * (corners[i][0] - 0.5) +
                        rectangle.down[axis] * (corners[i][1] - 0.5);
            at *= setup->pixel_scale;
            vertices[i].position[axis] = (float)(axis ? setup->height - at : at);
            vertices[i].texcoord[axis] = corners[i][axis];
        }
        for (int channel = 0; channel < 4; channel++)
            vertices[i].color[channel] = (uint8_t)lroundf(color[channel] * 255);
    }
    vertex_buffer_fill(((SpriteRun *)run)->buffer, vertices, sizeof vertices);
}

// Linear filtering would then only add the rounding of coordinates, which shows in faint texels.
static bool has_one_texel_per_sample(const SpriteLayer *sprite, const Scene *scene) {
    Rectangle r = rectangle_at(sprite, scene->setup, scene->time);
    double scale = scene->setup->pixel_scale;
    bool is_exact = !scene->is_placed && r.across[0] * r.across[1] == 0 &&
                    fabs(r.across[0] + r.across[1]) * scale == sprite->image.header.width &&
                    fabs(r.down[0] + r.down[1]) * scale == sprite->image.header.height;
    for (int axis = 0; axis < 2; axis++)
        is_exact &= fmod((r.center[axis] + (r.across[axis] + r.down[axis]) / 2) * scale, 1) == 0;
    return is_exact;
}

static void add_sprite_builtins(LayerRun *run, const Scene *scene, Builtins *builtins) {
    const SpriteLayer *sprite = (const SpriteLayer *)run->layer;
    double time = scene->time;
    mat4 projection;
    glm_ortho(0, (float)scene->setup->width, 0, (float)scene->setup->height, -1024, 1024,
              projection);
    if (scene->is_placed)
        glm_mat4_mul((vec4 *)scene->flat_placement, projection, projection);
    builtins_set_matrices(builtins, GLM_MAT4_IDENTITY, GLM_MAT4_IDENTITY, projection);
    track_floats(&sprite->color, time, run->color);
    builtins_set_number(builtins, "fill", is_filled(sprite, scene));
    builtins_set_track(builtins, "fill_color", &sprite->fill_color, time);
    builtins_set_track(builtins, "blend_percent", &sprite->blend_percent, time);
    builtins_set_number(builtins, "blend", track_number(&sprite->blend_percent, time) / 100);
    builtins_set_track(builtins, "blend_color", &sprite->blend_color, time);
    builtins_set_track(builtins, "keep_alpha", &sprite->keep_alpha, time);
    // The user's shader may look between texels, and must then get the filter that was asked for.
    const MaterialSpec *shaders = &sprite->layer.shaders;
    if (!shaders->vertex && !shaders->fragment && has_one_texel_per_sample(sprite, scene))
        builtins_set_texture(builtins, "texture", run->texture, ((SpriteRun *)run)->exact_sampler);
}

static void draw_sprite(LayerRun *run, const Scene *scene) {
    (void)scene;
    vertex_array_draw(&run->vertices, GL_TRIANGLES, 6);
}

const LayerType sprite_layer = {
    .table = &sprite_table,
    .layer_size = sizeof(SpriteLayer),
    .run_size = sizeof(SpriteRun),
    .vertex_shader = "quad.vert",
    .fragment_shader = "sprite.frag",
    .load = load_sprite,
    .prepare = prepare_sprite,
    .update = update_sprite,
    .add_builtins = add_sprite_builtins,
    .draw = draw_sprite,
};
