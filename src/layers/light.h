// The light of icospheres and models. shaders/light.glsl reads it.
#pragma once

#include "binding/builtins.h"

typedef enum Shading { SHADING_SMOOTH, SHADING_FLAT, SHADING_UNLIT } Shading;

// In the order of the enum, then NULL.
extern const char *const shading_names[];

typedef struct Light {
    Track position, ambient, diffuse, specular, shininess;
    bool has_position; // the job gives one
} Light;

extern const ParamTable light_table;

void light_add_builtins(const Light *light, const Scene *scene, Builtins *builtins);
