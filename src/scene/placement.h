// Moving, turning and scaling all that a scene shows. It is done by moving the camera the other
// way, so a layer needs to know nothing of it, and its forces go with it.
#pragma once

#include "scene/scene.h"

// Applies the scene's `placement` to its camera, which is still as scene_at made it.
void scene_place(Scene *scene);

// Changes a point of the job's world to the same place as the scene's layers know it.
void scene_from_world(const Scene *scene, vec3 point);

// The same moment and placement, on a target of another shape.
Scene scene_with_setup(const Scene *scene, const SceneSetup *setup);
