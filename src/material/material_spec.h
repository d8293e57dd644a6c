// The shaders of a layer or a pass, with what the job feeds them. Needs no GL context.
#pragma once

#include "glsl/program_source.h"
#include "material/uniform_spec.h"
#include "scene/scene.h"

typedef struct MaterialSpec {
    const Source *vertex, *fragment, *common;
    UniformSpecs uniforms;
    Field defines, attributes;
    Dialect dialect;
    AlphaForm premultiplied;

    Field field; // of the layer or the pass
    ProgramSource *source;
} MaterialSpec;

// The keys that every layer has for its shaders. The layer's struct starts with a MaterialSpec.
extern const ParamTable material_table;

// A PARAM_CUSTOM reader for a `const Source *`: a path, or {"code": TEXT, "name": TEXT}.
bool shader_source_read(Reader *reader, Field field, void *out);

#define SHADER_SOURCE_PARAM                                                                        \
    .read = shader_source_read,                                                                    \
    .schema = "{\"anyOf\": [{\"type\": \"string\"}, {\"type\": \"object\", \"required\": "         \
              "[\"code\"], \"properties\": {\"code\": {\"type\": \"string\"}, \"name\": "          \
              "{\"type\": \"string\"}}, \"additionalProperties\": false}]}"

// What the layers of one job share while they load, and what they add up to.
typedef struct Load {
    Reader *reader;
    const Stage *stage;
    double latest_time;
    StringList include_dirs;
    StringList defines; // NAME or NAME=VALUE, from -D
    Variation variation;

    LIST(const ProgramSource *) programs;
    LIST(Picture) pictures;
    double gpu_bytes; // of textures and of the passes' targets
    double particles;
} Load;

// Counts a texture towards the job's limit, once however often it is used.
void load_count_picture(Load *load, const Picture *picture, bool as_floats, bool has_mipmaps);

// The two steps of program_source.h. Between them a layer finishes `spec->source->request`.
bool material_spec_inspect(MaterialSpec *spec, Load *load);
bool material_spec_build(MaterialSpec *spec, Load *load);

// Defines a macro in both stages.
void material_spec_define(MaterialSpec *spec, const char *definition);

// Whether the user's code for a stage uses the word; false for a built-in stage.
bool material_spec_uses(const MaterialSpec *spec, ShaderStage stage, const char *word);

// Whether textures reach this fragment shader premultiplied, which is the form that it writes.
bool material_spec_premultiplies(const MaterialSpec *spec);
