#include "scene/placement.h"

#include <string.h>

// From clip space to the view's, on the plane through the camera's target that faces the camera.
static void lift_to_target_plane(Scene *scene, mat4 lift) {
    vec3 target;
    glm_mat4_mulv3(scene->view, scene->camera_target, 1, target);
    float w = scene->projection[2][3] * target[2] + scene->projection[3][3];
    glm_translate_make(lift, (vec3){0, 0, target[2]});
    glm_scale(lift, (vec3){w / scene->projection[0][0], w / scene->projection[1][1], 0});
}

static void place_flat_layers(Scene *scene, mat4 to_view) {
    mat4 from_view;
    mat4 lift;
    glm_mat4_inv(scene->view, from_view);
    lift_to_target_plane(scene, lift);
    glm_mat4_mulN((mat4 *[]){&scene->projection, (mat4 *)to_view, &from_view, &lift}, 4,
                  scene->flat_placement);
}

// The view only turns and moves, and keeps the camera's own up. Scaling, mirroring and a roll are
// left to the projection, so that they also apply to quads that face the camera.
static void aim_view(Scene *scene, mat4 to_view) {
    vec3 forward = {-to_view[0][2], -to_view[1][2], -to_view[2][2]};
    vec3 right = {scene->view[0][0], scene->view[1][0], scene->view[2][0]};
    vec3 up = {scene->view[0][1], scene->view[1][1], scene->view[2][1]};
    scene->depth_scale = glm_vec3_norm(forward);
    glm_vec3_scale(forward, 1 / scene->depth_scale, forward);
    if (fabsf(glm_vec3_dot(forward, up)) > 0.99999F)
        glm_vec3_cross(right, forward, up);
    glm_look(scene->camera_position, forward, up, scene->view);
}

void scene_from_world(const Scene *scene, vec3 point) {
    mat4 inverse;
    glm_mat4_inv((vec4 *)scene->placement, inverse);
    glm_mat4_mulv3(inverse, point, 1, point);
}

void scene_place(Scene *scene) {
    vec4 *placement = scene->placement;
    for (int i = 0; i < 4; i++)
        scene->is_placed |= !glm_vec4_eqv(placement[i], GLM_MAT4_IDENTITY[i]);
    if (!scene->is_placed)
        return;
    mat4 inverse;
    vec4 *to_view = scene->to_view;
    glm_mat4_mul(scene->view, placement, to_view);
    place_flat_layers(scene, to_view);
    scene_from_world(scene, scene->camera_position);
    scene_from_world(scene, scene->camera_target);
    aim_view(scene, to_view);

    // Both views have the camera at their origin, so what is left over has no translation.
    mat4 rest;
    glm_mat4_inv(scene->view, inverse);
    glm_mat4_mul(to_view, inverse, rest);
    glm_vec4_copy(GLM_VEC4_BLACK, rest[3]);
    glm_mat4_mul(scene->projection, rest, scene->projection);
    scene->is_mirrored = glm_mat4_det(placement) < 0;
}

Scene scene_with_setup(const Scene *scene, const SceneSetup *setup) {
    Scene own = scene_at(setup, scene->camera_time);
    scene_set_time(&own, scene->time, scene->frame_time);
    memcpy(own.placement, scene->placement, sizeof own.placement);
    scene_place(&own);
    return own;
}
