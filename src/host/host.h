// A host: the program that a shader was written for. All that one means is in its description, a
// JSON file; those that are built in are in shaders/hosts/.
#pragma once

#include "host/shader_keys.h"
#include "image/sampling.h"

typedef PARAM_ITEMS(const char *) Words;

// One sign that a shader is this host's. Every part that is given must hold.
typedef struct Clue {
    const char *function, *refusal;
    Words uniforms, words, undeclared, lines, phrases, without;
    bool unversioned;
    int weight;
} Clue;

typedef enum PassRole { ROLE_BUFFER, ROLE_BACKGROUND, ROLE_POST } PassRole;

// A pass that the host makes by compiling the layer's own file again, with a macro defined.
typedef struct HostPass {
    const char *macro, *uniform, *depth_uniform;
    PassRole role;
    TextureWrap wrap;
} HostPass;

typedef enum Origin { ORIGIN_BOTTOM_LEFT, ORIGIN_TOP_LEFT } Origin;

typedef struct Host {
    const char *name; // for a user's own, its path
    bool is_built_in;
    PARAM_ITEMS(Clue) known_by;
    Language language;
    const char *entry, *vertex_entry, *cube_entry;
    const char *vertex_phrase, *parameter_pragma, *default_sampler;
    const char *defines; // #define lines
    Field uniforms, attributes;
    Words pictures;
    Origin origin;
    TextureFilter filter;
    TextureWrap wrap, picture_wrap;
    bool mipmaps, premultiplied, divides_alpha, comment_defaults, clear_passes;
    PARAM_ITEMS(HostPass) passes;
} Host;

extern const ParamTable host_table;
