// What all layer types share. A type is one C file that fills in a LayerType, its shaders, and a
// line in registry.c.
#pragma once

#include "gl/target.h"
#include "material/material.h"

typedef enum BlendMode {
    BLEND_NORMAL,
    BLEND_ADD,
    BLEND_MULTIPLY,
    BLEND_SCREEN,
    BLEND_REPLACE,
} BlendMode;

// A layer as the job gives it. Each type's own struct starts with one.
typedef struct Layer {
    MaterialSpec shaders;
    const char *name;
    Track visible, opacity;
    BlendMode blend_mode;

    const struct LayerType *type;
    int ordinal; // how many layers of its type come before it
} Layer;

// The keys that every layer has: the `base` of each type's table.
extern const ParamTable layer_table;

// Shown what each layer and each step of a pass wrote, with nothing else in the target.
typedef struct Inspector {
    void (*look)(void *context, const MaterialSpec *shaders, const Target *target);
    void *context;
} Inspector;

// What the layers of one job draw with.
typedef struct Canvas {
    const Stage *stage;
    Gpu gpu;
    TextureCache textures;
    Target target;
    bool can_blend; // false where the one layer goes straight into bytes
    // Called before each step of a long replay, each of which counts as a frame for the timeout.
    void (*on_step)(void *context);
    void *step_context;
    Inspector inspector; // usually zeroed
} Canvas;

// A layer made ready to draw. Each type's own run struct starts with one.
typedef struct LayerRun {
    const Layer *layer;
    Canvas *canvas;
    Material material;
    VertexArray vertices;
    const Texture *texture; // the "texture" builtin, or NULL
    GLuint sampler;
    const PassResult *passes;
    vec4 color; // the "color" builtin, straight; also there for a constant attribute
} LayerRun;

typedef struct LayerType {
    const ParamTable *table; // its name is the type's
    size_t layer_size, run_size;
    const char *vertex_shader, *fragment_shader; // files in shaders/
    bool writes_depth;
    bool bottom_first; // its texture coordinates start at the bottom of a picture

    // Once the keys are read, with no GL: counts what it will need, and chooses shader variants.
    bool (*load)(Layer *layer, Load *load);
    // Makes its textures and describes its vertices.
    bool (*prepare)(LayerRun *run, const Scene *scene, Diag *diag);
    // Optional. Whatever a frame needs before the layer is drawn; it may bind other targets.
    void (*update)(LayerRun *run, const Scene *scene);
    // Optional. Adds its own builtins.
    void (*supply)(LayerRun *run, const Scene *scene, Supplies *supplies);
    // The target, program and blending are set; depth and culling are off.
    void (*draw)(LayerRun *run, const Scene *scene);
} LayerType;

// Ends with NULL.
extern const LayerType *const layer_types[];
extern const LayerType shader_layer;

// A PARAM_CUSTOM reader for a `Layer *`, which stays NULL if the layer has a fault.
bool layer_read(Reader *reader, Field field, void *out);
bool layer_load(Layer *layer, Load *load);

// The run lives in the canvas's arena. NULL after reporting why not.
LayerRun *layer_prepare(const Layer *layer, Canvas *canvas, const Scene *scene, Diag *diag);
void layer_draw(LayerRun *run, const Scene *scene);

// For a type's `load` and `prepare`: its own picture, with (0, 0) at the top left.
void layer_load_texture(Layer *layer, Load *load, const PictureFile *file, bool has_mipmaps);
bool layer_prepare_texture(LayerRun *run, const PictureFile *file, Sampling sampling, Diag *diag);
