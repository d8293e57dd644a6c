// What the readers of the formats share. Each checks its file, reads the materials, and has Assimp
// read the geometry from a plain copy. Assimp is left no more than that, since it passes over much
// without a word: indented lines, a texture's options, a file that is cut short.
#pragma once

#include "model/assimp.h"
#include "model/words.h"

typedef struct ModelReading {
    Reader *reader;
    const Source *file;
    ModelOptions options;
    Model *model;
    Arena scratch;
    ImportedScene scene;
    StringList unsupported;
} ModelReading;

// Each fills in the scene, and adds the materials that its meshes name.
bool gltf_read(ModelReading *reading);
bool obj_read(ModelReading *reading);
bool ply_read(ModelReading *reading);
bool stl_read(ModelReading *reading);

// Makes the model's vertices and parts from the scene.
bool model_assemble(ModelReading *reading);

// Reports a fault of the model's file, and returns false.
bool reading_error(const ModelReading *reading, const char *format, ...) PRINTF_LIKE(2, 3);

// Notes something that the file asks for and that is not drawn, for one warning.
void reading_note_unsupported(ModelReading *reading, const char *what);

// The first file is the model, and its extension chooses Assimp's reader.
bool reading_import(ModelReading *reading, const Source *files, size_t count);

// White, opaque and two-sided. It moves when the next is added.
ModelMaterial *reading_add_material(ModelReading *reading);

// Reads a file whose `name` lies in `lines`, or with no lines, one that the model's file names. A
// path from its author's machine is also looked for beside that file. NULL after reporting why not.
const Source *reading_open(ModelReading *reading, const Lines *lines, const char *name,
                           bool is_for_materials);

// False if the job has no use for this map of the file's.
bool reading_wants_map(const ModelReading *reading, int map);
