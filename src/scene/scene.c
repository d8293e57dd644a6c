#include "scene/scene.h"

#include "base/limits.h"

double setup_frame_number(const SceneSetup *setup, double time) {
    return floor((time + TIME_EPSILON) * setup->fps + 0.5);
}

bool setup_check_frame_size(double width, double height, Field field, Diag *diag) {
    if (width > LIMIT_PICTURE_SIDE || height > LIMIT_PICTURE_SIDE)
        return field_error(diag, field,
                           "%.0f x %.0f, with scale and antialias, is past the limit of %d pixels "
                           "a side",
                           width, height, LIMIT_PICTURE_SIDE);
    return width * height <= (double)LIMIT_FRAME_AREA_SIDE * LIMIT_FRAME_AREA_SIDE ||
           field_error(diag, field,
                       "%.0f x %.0f, with scale and antialias, is past the limit on a frame's "
                       "area, %d x %d",
                       width, height, LIMIT_FRAME_AREA_SIDE, LIMIT_FRAME_AREA_SIDE);
}

void scene_set_time(Scene *scene, double time, double frame_time) {
    const SceneSetup *setup = scene->setup;
    scene->time = time;
    scene->frame_time = frame_time;
    scene->frame = setup_frame_number(setup, frame_time);
    scene->mouse = touches_mouse(&setup->touches, time, setup->fps);
}

Scene scene_at(const SceneSetup *setup, double time) {
    Scene scene = {.setup = setup,
                   .camera_time = time,
                   .opacity = 1,
                   .depth_scale = 1,
                   .placement = GLM_MAT4_IDENTITY_INIT};
    scene_set_time(&scene, time, time);
    track_floats(&setup->camera.target, time, scene.camera_target);
    track_floats(&setup->camera.position, time, scene.camera_position);
    camera_view(&setup->camera, time, scene.view);
    glm_mat4_copy(scene.view, scene.to_view);
    camera_projection(&setup->camera, time, (double)setup->width / setup->height, scene.projection);
    return scene;
}

uint64_t setup_random_key(const SceneSetup *setup) {
    return (uint64_t)(int64_t)setup->seed;
}

void scene_color(const Scene *scene, const Track *color, vec4 out) {
    track_floats(color, scene->time, out);
    if (scene->setup->alpha != ALPHA_STORED)
        glm_vec3_scale(out, out[3], out);
}
