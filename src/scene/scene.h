// What every layer sees.
#pragma once

#include "post/resolve.h"
#include "scene/camera.h"
#include "scene/channel.h"
#include "scene/keyboard.h"
#include "scene/touch.h"

#include <stdint.h>

// The part that is the same in every frame.
typedef struct SceneSetup {
    int size[2]; // the canvas as the job gives it; positions in the job refer to this
    int antialias;
    AlphaMode alpha;
    double fps;
    double seed;
    double date[4];
    Camera camera;
    Touches touches;
    KeyPresses keyboard;

    int width, height;  // of the target, in samples: the size times --scale and antialias
    double pixel_scale; // samples to one of the job's pixels
    unsigned maps;      // a bit for each Channel that is drawn beside the colour
} SceneSetup;

// One moment. The members of a group see it on their own clock and in their own space.
typedef struct Scene {
    const SceneSetup *setup;
    double time;
    double frame_time; // of the frame, where `time` is a later moment of its motion blur
    double frame;      // round(frame_time * fps)
    Mouse mouse;
    double camera_time; // the job's
    vec3 camera_position, camera_target;
    mat4 view, projection;
    Channel channel;          // what is being drawn
    const struct Scene *next; // for CHANNEL_MOTION, the same at the next frame; otherwise NULL

    // From the groups around the layer.
    double opacity;
    mat4 placement;      // to the world; the camera's members above allow for it
    mat4 flat_placement; // the same in clip space, for layers that are laid out in pixels
    mat4 to_view;        // to the job's own view, with any roll, scale or mirroring
    float depth_scale;   // from a depth in the view to one in the job's own view
    bool is_placed, is_mirrored;
} Scene;

Scene scene_at(const SceneSetup *setup, double time);

// Sets the layers' clock and what follows from it. The camera stays where it is.
void scene_set_time(Scene *scene, double time, double frame_time);

double setup_frame_number(const SceneSetup *setup, double time);

// Refuses a target past the limits on a frame.
bool setup_check_frame_size(double width, double height, Field field, Diag *diag);

// The key that all of the job's randomness follows from.
uint64_t setup_random_key(const SceneSetup *setup);

// Samples a colour track in the form that blending works on: premultiplied, unless alpha is stored.
void scene_color(const Scene *scene, const Track *color, vec4 out);
