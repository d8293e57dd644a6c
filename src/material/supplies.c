#include "material/supplies.h"

#include "base/random.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define OWN_PREFIX "glbake_"

// Sets the random numbers of frames apart from the other users of the job's key.
#define FRAME_STREAM 0x6672616D65U

static const struct {
    const char *uniform, *supply;
} host_names[] = {
    {"u_time", "job_time"},
    {"u_delta", "delta"},
    {"u_frame", "frame"},
    {"u_resolution", "resolution"},
    {"u_mouse", "mouse"},
    {"u_date", "date"},
    {"u_tex0", "texture"},
    {"u_texture", "texture"},
    {"u_modelViewProjectionMatrix", "mvp"},
    {"u_modelMatrix", "model"},
    {"u_viewMatrix", "view"},
    {"u_projectionMatrix", "projection"},
    {"u_normalMatrix", "normal_matrix"},
    {"u_camera", "camera_position"},

    {"iTime", "job_time"},
    {"iTimeDelta", "delta"},
    {"iFrame", "frame"},
    {"iFrameRate", "fps"},
    {"iSampleRate", "sample_rate"},
    {"iResolution", "resolution"},
    {"iMouse", "mouse"},
    {"iDate", "date"},
    {"iChannelTime", "channel_time"},
    {"iChannel0", "texture"},

    {"CC_PMatrix", "projection"},
    {"CC_MVMatrix", "model_view"},
    {"CC_MVPMatrix", "mvp"},
    {"CC_NormalMatrix", "normal_matrix"},
    {"CC_Time", "cocos_time"},
    {"CC_SinTime", "cocos_sin_time"},
    {"CC_CosTime", "cocos_cos_time"},
    {"CC_Random01", "random"},
    {"CC_Texture0", "texture"},
};

const char *supply_for_uniform(const char *uniform) {
    if (string_starts_with(uniform, OWN_PREFIX))
        return uniform + strlen(OWN_PREFIX);
    for (size_t i = 0; i < COUNT_OF(host_names); i++) {
        if (string_equals(host_names[i].uniform, uniform))
            return host_names[i].supply;
    }
    return NULL;
}

const Supply *supplies_find(const Supplies *supplies, const char *name) {
    for (size_t i = 0; name && i < supplies->count; i++) {
        if (strcasecmp(supplies->items[i].name, name) == 0)
            return &supplies->items[i];
    }
    return NULL;
}

static Supply *slot_for(Supplies *supplies, const char *name) {
    const Supply *known = supplies_find(supplies, name);
    size_t index = known ? (size_t)(known - supplies->items) : supplies->count++;
    if (index >= MOST_SUPPLIES)
        abort();
    supplies->items[index] = (Supply){.name = name};
    return &supplies->items[index];
}

void supplies_set(Supplies *supplies, const char *name, const float *numbers, size_t count) {
    Supply *supply = slot_for(supplies, name);
    supply->count = count;
    memcpy(supply->numbers, numbers, count * sizeof *numbers);
}

void supplies_set_number(Supplies *supplies, const char *name, double number) {
    supplies_set(supplies, name, &(float){(float)number}, 1);
}

void supplies_set_track(Supplies *supplies, const char *name, const Track *track, double time) {
    Supply *supply = slot_for(supplies, name);
    supply->count = track->width;
    track_floats(track, time, supply->numbers);
}

void supplies_set_texture(Supplies *supplies, const char *name, const Texture *texture,
                          GLuint sampler) {
    *slot_for(supplies, name) = (Supply){.name = name, .texture = texture, .sampler = sampler};
}

static void set_vec4(Supplies *supplies, const char *name, double x, double y, double z, double w) {
    supplies_set(supplies, name, (float[]){(float)x, (float)y, (float)z, (float)w}, 4);
}

static void set_normal_matrix(Supplies *supplies, const char *name, mat4 transform) {
    mat3 normals;
    glm_mat4_pick3t(transform, normals);
    // A flattened object has no inverse; it keeps its own normals.
    if (isnormal(glm_mat3_det(normals)))
        glm_mat3_inv(normals, normals);
    else
        glm_mat3_identity(normals);
    supplies_set(supplies, name, (const float *)normals, 9);
}

void supplies_set_matrices(Supplies *supplies, mat4 model, mat4 view, mat4 projection) {
    mat4 model_view;
    mat4 mvp;
    glm_mat4_mul(view, model, model_view);
    glm_mat4_mul(projection, model_view, mvp);
    supplies_set(supplies, "model", (const float *)model, 16);
    supplies_set(supplies, "view", (const float *)view, 16);
    supplies_set(supplies, "projection", (const float *)projection, 16);
    supplies_set(supplies, "model_view", (const float *)model_view, 16);
    supplies_set(supplies, "mvp", (const float *)mvp, 16);
    set_normal_matrix(supplies, "normal_matrix", model_view);
    set_normal_matrix(supplies, "world_normal_matrix", model);
}

void supplies_set_model(Supplies *supplies, const Scene *scene, mat4 model) {
    Scene copy = *scene; // cglm takes nothing as const
    supplies_set_matrices(supplies, model, copy.view, copy.projection);
}

static void set_clocks(Supplies *supplies, const Scene *scene) {
    const Stage *stage = scene->stage;
    double t = scene->time;
    supplies_set_number(supplies, "time", t);
    supplies_set_number(supplies, "job_time", t);
    supplies_set_number(supplies, "delta", 1 / stage->fps);
    supplies_set_number(supplies, "frame", scene->frame);
    supplies_set_number(supplies, "fps", stage->fps);
    supplies_set_number(supplies, "sample_rate", 44100);
    set_vec4(supplies, "date", stage->date[0], stage->date[1] - 1, stage->date[2],
             stage->date[3] + t);
    set_vec4(supplies, "channel_time", t, t, t, t);
    set_vec4(supplies, "cocos_time", t / 10, t, t * 2, t * 4);
    set_vec4(supplies, "cocos_sin_time", t / 8, t / 4, t / 2, sin(t));
    set_vec4(supplies, "cocos_cos_time", t / 8, t / 4, t / 2, cos(t));

    uint64_t frame = (uint64_t)(int64_t)fmod(scene->frame, 0x1p62);
    uint64_t key = random_key(random_key(stage_random_key(stage), FRAME_STREAM), frame);
    set_vec4(supplies, "random", random_unit(key, 0), random_unit(key, 1), random_unit(key, 2),
             random_unit(key, 3));
    supplies_set_number(supplies, "seed", stage->seed);
}

// Shadertoy's form, from the bottom left; glslViewer's is its first two numbers.
static void set_mouse(Supplies *supplies, const Scene *scene, int width, int height) {
    const Mouse *mouse = &scene->mouse;
    const int *size = scene->stage->size;
    double x_scale = mouse->has_moved ? (double)width / size[0] : 0;
    double y_scale = mouse->has_moved ? (double)height / size[1] : 0;
    set_vec4(supplies, "mouse", mouse->at[0] * x_scale, (size[1] - mouse->at[1]) * y_scale,
             mouse->start[0] * x_scale * (mouse->is_held ? 1 : -1),
             (size[1] - mouse->start[1]) * y_scale * (mouse->is_new ? 1 : -1));
}

static void set_camera(Supplies *supplies, const Scene *scene) {
    const float *position = scene->camera_position;
    supplies_set(supplies, "camera_position", position, 3);
    supplies_set(supplies, "camera_view", (const float *)scene->view, 16);
    supplies_set(supplies, "camera_projection", (const float *)scene->projection, 16);
    if (scene->stage->camera.ortho.key_count)
        set_vec4(supplies, "eye", scene->view[0][2], scene->view[1][2], scene->view[2][2], 0);
    else
        set_vec4(supplies, "eye", position[0], position[1], position[2], 1);
}

void supplies_init(Supplies *supplies, const Scene *scene, int width, int height) {
    supplies->count = 0;
    set_clocks(supplies, scene);
    set_mouse(supplies, scene, width, height);
    set_camera(supplies, scene);
    supplies_set(supplies, "resolution", (float[]){(float)width, (float)height, 1}, 3);
    supplies_set_number(supplies, "ratio", (double)width / height);
    supplies_set_number(supplies, "pixel_scale", scene->stage->pixel_scale);
    supplies_set_number(supplies, "opacity", 1);
    set_vec4(supplies, "color", 1, 1, 1, 1);
    supplies_set_matrices(supplies, GLM_MAT4_IDENTITY, GLM_MAT4_IDENTITY, GLM_MAT4_IDENTITY);
}
