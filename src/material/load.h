// What the layers of one job share while they load, and what they add up to.
#pragma once

#include "base/suggest.h"
#include "glsl/condition.h"
#include "glsl/variation.h"
#include "host/host_file.h"
#include "material/picture.h"
#include "scene/scene.h"

// One -u or -i, which is meant for whichever shaders can take it.
typedef struct ShortForm {
    Field field; // for -u, its value's key is the uniform's name
    PictureFile picture;
    bool is_optional; // a uniform of _defaults.json, for the shaders that declare it
    bool is_taken;
    Suggestion nearest;
} ShortForm;

typedef LIST(ShortForm) ShortForms;

typedef struct Load {
    Reader *reader;
    const SceneSetup *setup;
    AlphaMode *open_alpha; // the setup's, if it is a lone shader's default, which a host may change
    double latest_time;
    StringList include_dirs;
    StringList defines; // NAME or NAME=VALUE, from -D
    Field dialect;      // from --dialect
    ShortForms given_uniforms, given_pictures;
    bool feeds_test_card; // to the samplers that nothing else does
    Truth *has_entry;     // if set, it is told whether a fragment shader has an entry point
    Variation variation;

    Hosts hosts;
    LIST(const struct MaterialSpec *) materials;
    LIST(Picture) pictures;
    double gpu_bytes;  // of textures and of the passes' targets
    double grid_bytes; // of gases
    double particles, stepped_particles, particle_steps;
    bool needs_depth;
} Load;

// Counts a texture towards the job's limit, once however often it is used.
void load_count_picture(Load *load, const Picture *picture, bool as_floats, bool has_mipmaps);
