#include "binding/builtins.h"

#include "base/random.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Sets the random numbers of frames apart from the other users of the job's key.
#define FRAME_STREAM 0x6672616D65U

const Builtin *builtins_find(const Builtins *builtins, const char *name) {
    for (size_t i = 0; name && i < builtins->count; i++) {
        if (strcasecmp(builtins->items[i].name, name) == 0)
            return &builtins->items[i];
    }
    return NULL;
}

static Builtin *entry_for(Builtins *builtins, const char *name) {
    const Builtin *known = builtins_find(builtins, name);
    size_t index = known ? (size_t)(known - builtins->items) : builtins->count++;
    if (index >= MOST_BUILTINS)
        abort();
    builtins->items[index] = (Builtin){.name = name};
    return &builtins->items[index];
}

void builtins_set(Builtins *builtins, const char *name, const float *numbers, size_t count) {
    Builtin *builtin = entry_for(builtins, name);
    builtin->count = count;
    memcpy(builtin->numbers, numbers, count * sizeof *numbers);
}

void builtins_set_number(Builtins *builtins, const char *name, double number) {
    builtins_set(builtins, name, &(float){(float)number}, 1);
}

void builtins_set_track(Builtins *builtins, const char *name, const Track *track, double time) {
    Builtin *builtin = entry_for(builtins, name);
    builtin->count = track->width;
    track_floats(track, time, builtin->numbers);
}

void builtins_set_texture(Builtins *builtins, const char *name, const Texture *texture,
                          GLuint sampler) {
    *entry_for(builtins, name) = (Builtin){.name = name, .texture = texture, .sampler = sampler};
}

static void set_vec4(Builtins *builtins, const char *name, double x, double y, double z, double w) {
    builtins_set(builtins, name, (float[]){(float)x, (float)y, (float)z, (float)w}, 4);
}

void builtins_set_normal_matrix(Builtins *builtins, const char *name, mat4 transform) {
    mat3 normals;
    glm_mat4_pick3t(transform, normals);
    // A flattened object has no inverse; it keeps its own normals.
    if (isnormal(glm_mat3_det(normals)))
        glm_mat3_inv(normals, normals);
    else
        glm_mat3_identity(normals);
    builtins_set(builtins, name, (const float *)normals, 9);
}

void builtins_set_matrices(Builtins *builtins, mat4 model, mat4 view, mat4 projection) {
    mat4 model_view;
    mat4 mvp;
    glm_mat4_mul(view, model, model_view);
    glm_mat4_mul(projection, model_view, mvp);
    builtins_set(builtins, "model", (const float *)model, 16);
    builtins_set(builtins, "view", (const float *)view, 16);
    builtins_set(builtins, "projection", (const float *)projection, 16);
    builtins_set(builtins, "model_view", (const float *)model_view, 16);
    builtins_set(builtins, "mvp", (const float *)mvp, 16);
    builtins_set_normal_matrix(builtins, "normal_matrix", model_view);
    builtins_set_normal_matrix(builtins, "world_normal_matrix", model);
    mat4 wide = GLM_MAT4_IDENTITY_INIT;
    mat3 normals;
    memcpy(normals, builtins_find(builtins, "world_normal_matrix")->numbers, sizeof normals);
    glm_mat4_ins3(normals, wide);
    builtins_set(builtins, "world_normal_matrix4", (const float *)wide, 16);
}

void builtins_set_model(Builtins *builtins, const Scene *scene, mat4 model) {
    Scene copy = *scene; // cglm takes nothing as const
    builtins_set_matrices(builtins, model, copy.view, copy.projection);
}

static void set_clocks(Builtins *builtins, const Scene *scene) {
    const SceneSetup *setup = scene->setup;
    double t = scene->time;
    builtins_set_number(builtins, "time", t);
    builtins_set_number(builtins, "job_time", t);
    builtins_set_number(builtins, "delta", 1 / setup->fps);
    builtins_set_number(builtins, "frame", scene->frame);
    builtins_set_number(builtins, "fps", setup->fps);
    builtins_set_number(builtins, "sample_rate", 44100);
    set_vec4(builtins, "date", setup->date[0], setup->date[1] - 1, setup->date[2],
             setup->date[3] + t);
    set_vec4(builtins, "channel_time", t, t, t, t);
    builtins_set_number(builtins, "sin_time", sin(t));
    builtins_set_number(builtins, "cos_time", cos(t));

    uint64_t frame = (uint64_t)(int64_t)fmod(scene->frame, 0x1p62);
    uint64_t key = random_key(random_key(setup_random_key(setup), FRAME_STREAM), frame);
    set_vec4(builtins, "random", random_unit(key, 0), random_unit(key, 1), random_unit(key, 2),
             random_unit(key, 3));
    builtins_set_number(builtins, "seed", setup->seed);
}

// From the bottom left: where it is, and where the press began. The third number is negative unless
// the button is held, and the fourth unless the press is new.
static void set_mouse(Builtins *builtins, const Scene *scene, int width, int height) {
    const Mouse *mouse = &scene->mouse;
    const int *size = scene->setup->size;
    double x_scale = mouse->has_moved ? (double)width / size[0] : 0;
    double y_scale = mouse->has_moved ? (double)height / size[1] : 0;
    set_vec4(builtins, "mouse", mouse->at[0] * x_scale, (size[1] - mouse->at[1]) * y_scale,
             mouse->start[0] * x_scale * (mouse->is_held ? 1 : -1),
             (size[1] - mouse->start[1]) * y_scale * (mouse->is_new ? 1 : -1));
    builtins_set(builtins, "mouse_fraction",
                 (float[]){(float)(mouse->at[0] * x_scale / width),
                           (float)((size[1] - mouse->at[1]) * y_scale / height)},
                 2);
}

static void set_inverse(Builtins *builtins, const char *name, const mat4 matrix) {
    mat4 copy;
    mat4 inverse;
    memcpy(copy, matrix, sizeof copy);
    glm_mat4_inv(copy, inverse);
    builtins_set(builtins, name, (const float *)inverse, 16);
}

static void set_camera(Builtins *builtins, const Scene *scene) {
    const Camera *camera = &scene->setup->camera;
    builtins_set(builtins, "camera_target", scene->camera_target, 3);
    builtins_set_track(builtins, "camera_near", &camera->near, scene->camera_time);
    builtins_set_track(builtins, "camera_far", &camera->far, scene->camera_time);
    set_inverse(builtins, "inverse_camera_view", scene->view);
    set_inverse(builtins, "inverse_camera_projection", scene->projection);
    const float *position = scene->camera_position;
    builtins_set(builtins, "camera_position", position, 3);
    builtins_set(builtins, "camera_view", (const float *)scene->view, 16);
    builtins_set(builtins, "camera_projection", (const float *)scene->projection, 16);
    if (camera->ortho.key_count)
        set_vec4(builtins, "eye", scene->view[0][2], scene->view[1][2], scene->view[2][2], 0);
    else
        set_vec4(builtins, "eye", position[0], position[1], position[2], 1);
}

static void set_sizes(Builtins *builtins, double width, double height) {
    builtins_set(builtins, "resolution", (float[]){(float)width, (float)height, 1}, 3);
    builtins_set_number(builtins, "ratio", width / height);
    builtins_set_number(builtins, "width", width);
    builtins_set_number(builtins, "height", height);
    builtins_set_number(builtins, "pixel_width", 1 / width);
    builtins_set_number(builtins, "pixel_height", 1 / height);
    set_vec4(builtins, "pixel_bounds", 0.5 / width, 0.5 / height, 1 - 0.5 / width,
             1 - 0.5 / height);
}

void builtins_init(Builtins *builtins, const Scene *scene) {
    int width = scene->setup->width;
    int height = scene->setup->height;
    builtins->count = 0;
    set_clocks(builtins, scene);
    set_mouse(builtins, scene, width, height);
    set_camera(builtins, scene);
    set_sizes(builtins, width, height);
    builtins_set_number(builtins, "pixel_scale", scene->setup->pixel_scale);
    builtins_set_number(builtins, "opacity", 1);
    set_vec4(builtins, "color", 1, 1, 1, 1);
    builtins_set_matrices(builtins, GLM_MAT4_IDENTITY, GLM_MAT4_IDENTITY, GLM_MAT4_IDENTITY);
}

bool builtin_is_time(const char *name) {
    return strstr(name, "time") || string_equals(name, "frame") || string_equals(name, "date");
}
