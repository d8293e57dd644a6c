// What icospheres, meshes and models share: a place in the world, a colour, a texture, and depth.
#pragma once

#include "layers/canvas.h"

// The limit on a line's width and a point's size, in samples. It is the most that llvmpipe draws.
enum { WIDEST_LINE = 255 };

typedef enum Cull { CULL_NONE, CULL_BACK, CULL_FRONT } Cull;

// In the order of the enum, then NULL.
extern const char *const cull_names[];

typedef struct Object3d {
    Layer layer;
    Track position, rotation, scale, color, line_width, depth_test, depth_write;
    PictureFile texture;
    TextureFilter filter;
    bool mipmaps;
} Object3d;

// The `base` of a type whose struct starts with an Object3d. The second adds `filter` and
// `mipmaps`.
extern const ParamTable object3d_table, object3d_sampling_table;

#define POINT_SIZE_PARAM(owner)                                                                    \
    PARAM(owner, point_size, NUMBER, "1", "The side of points."),                                  \
        .unit = "pixels", .flags = PARAM_ANIMATED | PARAM_ABOVE_MIN, .max = WIDEST_LINE

// For a type's `load`. Each refuses a width that scale and antialias take past the limit, and notes
// it for the driver, which may draw less.
bool object3d_load_lines(Object3d *object, bool has_lines, Load *load);
bool object3d_load_points(Object3d *object, const Track *size, bool has_points, Load *load);

// From its position, rotation and scale.
void object3d_matrix(const Object3d *object, double time, mat4 matrix);
void object3d_add_builtins(LayerRun *run, const Scene *scene, mat4 matrix, Builtins *builtins);

// Sets depth and culling, for the draws up to the end.
void object3d_begin_draw(const Object3d *object, const Scene *scene, Cull cull);
void object3d_draw_range(LayerRun *run, const Scene *scene, GLenum primitive, size_t first,
                         size_t count);
void object3d_end_draw(void);

// The same round one draw.
void object3d_draw(LayerRun *run, const Scene *scene, Cull cull, GLenum primitive, size_t count);
