// The named values that a layer offers to shaders at one moment. A uniform gets one through
// {"builtin": NAME}, by being called glbake_NAME, or by having the name that some host gives it.
#pragma once

#include "gl/texture.h"
#include "scene/scene.h"

enum { MOST_SUPPLIES = 128 };

typedef struct Supply {
    const char *name;
    size_t count; // 0 for a texture; 9 and 16 are matrices
    float numbers[16];
    const Texture *texture;
    GLuint sampler;
} Supply;

// The same calls must be made for every frame, so that an index found once stays right.
typedef struct Supplies {
    Supply items[MOST_SUPPLIES];
    size_t count;
} Supplies;

// Starts with what every layer has, for a target of this size.
void supplies_init(Supplies *supplies, const Scene *scene, int width, int height);

// Each replaces a supply of the same name.
void supplies_set(Supplies *supplies, const char *name, const float *numbers, size_t count);
void supplies_set_number(Supplies *supplies, const char *name, double number);
void supplies_set_track(Supplies *supplies, const char *name, const Track *track, double time);
void supplies_set_texture(Supplies *supplies, const char *name, const Texture *texture,
                          GLuint sampler);

// Sets model, view, projection and all that follows from them.
void supplies_set_matrices(Supplies *supplies, mat4 model, mat4 view, mat4 projection);

// The same, seen through the job's camera.
void supplies_set_model(Supplies *supplies, const Scene *scene, mat4 model);

// NULL if there is none.
const Supply *supplies_find(const Supplies *supplies, const char *name);

// The supply that a uniform of this name gets unasked, or NULL.
const char *supply_for_uniform(const char *uniform);
