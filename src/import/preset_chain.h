// What a libretro preset asks for: its shaders in order, its lookup textures and its parameters.
#pragma once

#include "glsl/name_map.h"
#include "material/parameters.h"

typedef struct PresetSampling {
    bool is_linear, has_mipmaps;
    const char *wrap; // glbake's name
} PresetSampling;

typedef enum ScaleType { SCALE_SOURCE, SCALE_VIEWPORT, SCALE_ABSOLUTE } ScaleType;

typedef struct PresetPass {
    Value path;
    NameMap words; // of its code
    const char *alias, *format;
    PresetSampling input; // how its input is read, by later passes too
    bool is_scaled;
    ScaleType scale_type[2];
    double scale[2], frame_modulo;
} PresetPass;

typedef struct PresetTexture {
    const char *name;
    Value path;
    PresetSampling sampling;
} PresetTexture;

typedef struct PresetChain {
    LIST(PresetPass) passes;
    LIST(PresetTexture) textures;
    LIST(Parameter) parameters; // of all passes, each with the preset's value as its initial one
    int feedback_pass;          // -1 if there is none
} PresetChain;

bool preset_chain_read(Reader *reader, const Source *file, PresetChain *chain);
