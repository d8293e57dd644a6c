// The `model` layer: model.c has its keys and loads it, and model_draw.c draws it.
#pragma once

#include "layers/light.h"
#include "layers/object3d.h"
#include "model/model.h"

typedef struct ModelLayer {
    Object3d object;
    Field file;
    bool fit, materials;
    Shading shading;
    Light light;
    Cull cull;
    Track point_size;

    // Otherwise each material decides.
    bool sets_cull, sets_filter, sets_mipmaps;
    Model model;
    PictureFile (*pictures)[MAP_COUNT]; // for each material
    const SceneSetup *view; // the job's, which a pass of another size is fitted to as well
} ModelLayer;

typedef struct BoundMap {
    const Texture *texture;
    GLuint sampler;
} BoundMap;

typedef struct ModelRun {
    LayerRun run;
    BoundMap (*maps)[MAP_COUNT]; // for each material
    const ModelPart *part;       // the one being drawn
    struct BlendedFace *blended;
    size_t blended_count;
    uint32_t *indices; // the opaque parts', and then room for those of the blended faces
} ModelRun;

// How one map of a material is stored and read.
TextureForm model_texture_form(const ModelLayer *self, size_t material, int map);

bool model_prepare(LayerRun *run, const Scene *scene, Diag *diag);
void model_update(LayerRun *run, const Scene *scene);
void model_add_builtins(LayerRun *run, const Scene *scene, Builtins *builtins);
void model_draw(LayerRun *run, const Scene *scene);
