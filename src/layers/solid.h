// What meshes and icospheres share: a place in the world, a colour, a texture, and depth.
#pragma once

#include "layers/layer.h"

typedef enum Cull { CULL_NONE, CULL_BACK, CULL_FRONT } Cull;

// In the order of the enum, then NULL.
extern const char *const cull_names[];

typedef struct Solid {
    Layer layer;
    Track position, rotation, scale, color, line_width, depth_test, depth_write;
    PictureFile texture;
    TextureFilter filter;
    bool mipmaps;
} Solid;

// The `base` of a type whose struct starts with a Solid.
extern const ParamTable solid_table;

// Refuses a width in pixels that scale and antialias take past what drivers draw.
bool solid_check_width(const Layer *layer, const char *key, const Track *width, Load *load);

// `size` multiplies the solid's own scale.
void solid_add_builtins(LayerRun *run, const Scene *scene, float size, Builtins *builtins);
void solid_draw(LayerRun *run, const Scene *scene, Cull cull, GLenum primitive, size_t count);
