// The "uniforms" of a layer or a pass, as the job gives them. Their types are not known until the
// shader is compiled, so here they are only numbers, textures and names.
#pragma once

#include "gl/texture.h"
#include "material/picture.h"

typedef enum UniformSpecKind {
    SPEC_NUMBERS,
    SPEC_PICTURE,
    SPEC_PASS,
    SPEC_BUILTIN,
    SPEC_UNAVAILABLE, // an error only if the shader reads it
} UniformSpecKind;

// A texture's path that starts with the first goes on to say why there is no such texture. One of
// the others may follow it, so that a Shadertoy channel is still declared with the right type.
#define UNAVAILABLE_TEXTURE "unavailable:"
#define UNAVAILABLE_CUBE "cube:"
#define UNAVAILABLE_VOLUME "volume:"

enum { WRAP_OF_HOST = -1 };

typedef struct UniformSpec {
    const char
        *name; // as GLSL spells it: a struct's members and a list of textures are taken apart
    Field field;
    UniformSpecKind kind;

    Track track;
    bool has_colors; // each is four numbers, of which a vec3 takes three
    bool has_switches;

    Picture picture;
    const char *text; // the name of the pass or the builtin; or why it is unavailable
    TextureFilter filter;
    int wrap; // a TextureWrap or WRAP_OF_HOST
    bool mipmaps, flip_y;
} UniformSpec;

typedef LIST(UniformSpec) UniformSpecs;

extern const ParamTable uniform_source_table;

// A PARAM_CUSTOM reader for UniformSpecs.
bool uniform_specs_read(Reader *reader, Field field, void *out);

#define UNIFORMS_PARAM                                                                             \
    .read = uniform_specs_read, .table = &uniform_source_table,                                    \
    .schema = "{\"type\": \"object\", \"additionalProperties\": {\"anyOf\": ["                     \
              "{\"$ref\": \"#/$defs/animation\"}, {\"$ref\": \"#/$defs/uniform_source\"}, {}]}}"
