// What every layer sees.
#pragma once

#include "image/resolve.h"
#include "scene/camera.h"
#include "scene/keyboard.h"
#include "scene/touch.h"

#include <stdint.h>

// The part that is the same in every frame.
typedef struct Stage {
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
} Stage;

// One moment.
typedef struct Scene {
    const Stage *stage;
    double time;
    double frame; // round(time * fps)
    Mouse mouse;
    vec3 camera_position;
    mat4 view, projection;
} Scene;

Scene scene_at(const Stage *stage, double time);

double stage_frame_number(const Stage *stage, double time);

// Refuses a target past the limits on a frame.
bool stage_check_frame_size(double width, double height, Field field, Diag *diag);

// The key that all of the job's randomness follows from.
uint64_t stage_random_key(const Stage *stage);

// Samples a colour track in the form that blending works on: premultiplied, unless alpha is stored.
void scene_color(const Scene *scene, const Track *color, vec4 out);
