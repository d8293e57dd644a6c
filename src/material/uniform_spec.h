// The "uniforms" of a layer or a pass, as the job gives them. Their types are not known until the
// shader is compiled, so here they are only numbers, textures and names.
#pragma once

#include "glsl/program_source.h"
#include "image/sampling.h"
#include "material/picture.h"
#include "param/range.h"

typedef enum UniformSpecKind {
    SPEC_NUMBERS,
    SPEC_PICTURE,
    SPEC_PASS,
    SPEC_BUILTIN, // one of the layer's Builtins; those up to the next blank line are builtins too
    SPEC_UNDER,
    SPEC_KEYBOARD,
    SPEC_SIZE, // this and the next three are of the sampler that `text` names
    SPEC_LOADED,
    SPEC_PLAYED,
    SPEC_SAMPLER,

    SPEC_UNAVAILABLE, // an error only if the shader reads it
} UniformSpecKind;

// A texture's path that starts with the first goes on to say why there is no such texture. One of
// the others may follow it, so that a host still declares the sampler with the right type.
#define UNAVAILABLE_TEXTURE "unavailable:"
#define UNAVAILABLE_CUBE "cube:"
#define UNAVAILABLE_VOLUME "volume:"

// A uniform whose name starts so gets the builtin that the rest of its name names.
#define BUILTIN_PREFIX "glbake_"

enum { SAMPLING_OF_HOST = -1 };

typedef struct UniformSpec {
    // As GLSL spells it: a struct's members and a list of textures are taken apart.
    const char *name;
    Field field;
    UniformSpecKind kind;

    Track track;
    bool has_colors; // each is four numbers, of which a vec3 takes three
    bool has_switches;
    const Range *range; // that a value in its place must keep to; may be NULL

    Picture picture;
    bool is_empty;             // it reads as black, and has no size
    const char *text;          // the name of the pass, builtin or sampler; or why it is unavailable
    const char *output;        // of the pass; NULL for the first
    bool reads_depth;          // of the pass, or of the layers under this one
    int earlier;               // frames by which a sampler lags behind the one that it is of
    double scale, modulo;      // of a builtin's numbers
    int filter, wrap, mipmaps; // a TextureFilter, a TextureWrap and a bool, or SAMPLING_OF_HOST
    bool flip_y;
    bool is_as_drawn; // a pass is not turned to match the layer's texture coordinates
} UniformSpec;

typedef LIST(UniformSpec) UniformSpecs;

extern const ParamTable uniform_source_table;

#define UNIFORMS_PARAM                                                                             \
    .table = &uniform_source_table,                                                                \
    .schema = "{\"type\": \"object\", \"additionalProperties\": {\"anyOf\": ["                     \
              "{\"$ref\": \"#/$defs/animation\"}, {\"$ref\": \"#/$defs/uniform_source\"}, {}]}}"

// With nothing else set.
UniformSpec uniform_spec_start(const char *name, Field field, UniformSpecKind kind);

// Makes it the builtin of that name.
void uniform_spec_use_builtin(UniformSpec *spec, const char *name);

// The builtins that are not in a layer's Builtins, then NULL.
extern const char *const special_builtin_names[];
const char *special_builtin_name(UniformSpecKind kind); // it must be the kind of one

// Appends what one member of a "uniforms" object gives. The shader's declarations tell a struct
// from an object of glbake's keys, whatever its members are called.
bool uniform_specs_read(Reader *reader, Field member, const ProgramSource *shader,
                        UniformSpecs *specs);

// Holds `spec` to the range, if any, of the uniform among `specs` that it replaces or is a
// component of.
bool uniform_spec_keep_range(Reader *reader, const UniformSpecs *specs, UniformSpec *spec);

// The last one of that name, or NULL.
const UniformSpec *uniform_specs_find(const UniformSpecs *specs, const char *name);

// What `name` has beyond `start`, such as "[2]" or ".color"; NULL if it is no part of `start`.
const char *uniform_part_after(const char *name, const char *start);

// The name up to its first dot or bracket.
const char *uniform_root_name(Arena *arena, const char *name);

// A PARAM_CUSTOM reader for a `const char *`: the name of a shader's output, or its location.
bool output_choice_read(Reader *reader, Field field, void *out);

#define OUTPUT_CHOICE_SCHEMA "{\"type\": \"string\"}, {\"type\": \"integer\", \"minimum\": 0}"
