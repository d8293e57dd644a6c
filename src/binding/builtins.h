// The named values that a layer offers to shaders at one moment. A uniform gets one through
// {"builtin": NAME}, by being called glbake_NAME, or by having the name that its host gives it.
#pragma once

#include "gl/texture.h"
#include "material/uniform_spec.h"
#include "scene/scene.h"

enum { MOST_BUILTINS = 128 };

typedef struct Builtin {
    const char *name;
    size_t count; // 0 for a texture; 9 and 16 are matrices
    float numbers[16];
    const Texture *texture;
    GLuint sampler;
} Builtin;

// The same calls must be made for every frame, so that an index found once stays right.
typedef struct Builtins {
    Builtin items[MOST_BUILTINS];
    size_t count;
} Builtins;

// Starts with what every layer has.
void builtins_init(Builtins *builtins, const Scene *scene);

// Each replaces a builtin of the same name.
void builtins_set(Builtins *builtins, const char *name, const float *numbers, size_t count);
void builtins_set_number(Builtins *builtins, const char *name, double number);
void builtins_set_track(Builtins *builtins, const char *name, const Track *track, double time);
void builtins_set_texture(Builtins *builtins, const char *name, const Texture *texture,
                          GLuint sampler);

// The matrix that turns normals as `transform` turns surfaces.
void builtins_set_normal_matrix(Builtins *builtins, const char *name, mat4 transform);

// Sets model, view, projection and all that follows from them.
void builtins_set_matrices(Builtins *builtins, mat4 model, mat4 view, mat4 projection);

// The same, seen through the job's camera.
void builtins_set_model(Builtins *builtins, const Scene *scene, mat4 model);

// NULL if there is none.
const Builtin *builtins_find(const Builtins *builtins, const char *name);

// Whether the builtin of that name is a time, or follows from one.
bool builtin_is_time(const char *name);
