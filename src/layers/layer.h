// What all layer types share. A type is one C file that fills in a LayerType, its shaders, and a
// line in registry.c.
#pragma once

#include "material/material_spec.h"

typedef enum BlendMode {
    BLEND_NORMAL,
    BLEND_ADD,
    BLEND_MULTIPLY,
    BLEND_SCREEN,
    BLEND_REPLACE,
} BlendMode;

// What a layer draws on the picture: an output of its own shader, or of one of its passes.
typedef struct LayerOutput {
    const char *pass, *output; // NULL for the layer itself, and for the first
    Field field;
} LayerOutput;

// A layer as the job gives it. Each type's own struct starts with one.
typedef struct Layer {
    MaterialSpec shaders;
    const char *name;
    Track visible, opacity;
    BlendMode blend_mode;
    PARAM_ITEMS(struct Pass) passes;
    LayerOutput output;

    Field field;
    const struct Layer *stand_in; // draws the pass that `output` names
    bool has_feedback;            // what its passes draw depends on their earlier steps
    bool passes_read_under;
    const struct LayerType *type;
    int ordinal;                          // how many layers of its type come before it
    PARAM_ITEMS(struct Layer *) siblings; // the list that it is in; one with a fault is NULL
    const struct Group *group;            // the innermost that it is in, or NULL
} Layer;

// The keys that every layer has: the `base` of each type's table.
extern const ParamTable layer_table;

// The rows that a group has too, and their check.
// clang-format off
#define LAYER_IDENTITY_PARAMS                                                                      \
    {.key = "type", .type = PARAM_TEXT, .flags = PARAM_REQUIRED | PARAM_IGNORED,                   \
     .doc = "Which kind of layer this is."},                                                       \
    {PARAM(Layer, name, TEXT, NULL, "For `--set layers.NAME.KEY`. Unique, and not a number.")},    \
    {.key = "description", .type = PARAM_TEXT, .flags = PARAM_IGNORED, .doc = "Ignored."}
// clang-format on
bool layer_check_name(Reader *reader, Field object, void *out);

// The rest of a PARAM_LIST row of `Layer *`. One that has a fault stays NULL.
extern const Param layer_item;
#define LAYER_LIST_PARAM .item = &layer_item, .item_size = sizeof(Layer *), .max = LIMIT_LAYERS

// What drawing needs is in canvas.h, so that loading a job needs no GL header.
typedef struct LayerRun LayerRun;
typedef struct Builtins Builtins;

typedef struct LayerType {
    const ParamTable *table; // its name is the type's
    size_t layer_size, run_size;
    const char *vertex_shader, *fragment_shader; // files in shaders/
    bool writes_depth;
    bool gives_maps;    // it is drawn again for each map, at the same time; see maps.h
    bool covers_target; // and so its texture coordinates start where its host's do

    // Once the keys are read, with no GL: counts what it will need, and chooses shader variants.
    bool (*load)(Layer *layer, Load *load);
    // Makes its textures and describes its vertices.
    bool (*prepare)(LayerRun *run, const Scene *scene, Diag *diag);
    // Optional. Whatever a frame needs before the layer is drawn; it may bind other targets.
    void (*update)(LayerRun *run, const Scene *scene);
    // Optional. Adds its own builtins.
    void (*add_builtins)(LayerRun *run, const Scene *scene, Builtins *builtins);
    // The target, program and blending are set; depth and culling are off.
    void (*draw)(LayerRun *run, const Scene *scene);
} LayerType;

// Ends with NULL.
extern const LayerType *const layer_types[];
extern const LayerType shader_layer, icosphere_layer, particles_layer;

// A PARAM_CUSTOM reader for a `Layer *`, which stays NULL if the layer has a fault.
bool layer_read(Reader *reader, Field field, void *out);
bool layer_load(Layer *layer, Load *load);

// A `shader` layer with default keys, for a pass.
Layer *layer_create_cover(Arena *arena);

// The two steps of material_spec.h, for a layer or for what a pass draws.
bool layer_inspect_shaders(Layer *layer, Load *load);
bool layer_build_shaders(Layer *layer, Load *load);

// For a type's `load`: its own picture, with (0, 0) at the top left.
void layer_load_texture(Layer *layer, Load *load, const PictureFile *file, bool has_mipmaps);

// Its own, or those of its passes.
bool layer_has_users_shaders(const Layer *layer);

// Whether its texture coordinates start at the bottom of a picture.
bool layer_is_bottom_first(const Layer *layer);
