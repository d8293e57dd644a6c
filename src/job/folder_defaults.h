// The _defaults.json files that give a discovered shader the rest of its job.
#pragma once

#include "param/field.h"

#define FOLDER_DEFAULTS_NAME "_defaults.json"

// Those in the shader's folder and above it, up to the top of its checkout, the farthest first.
// False after reporting one that cannot be read.
bool folder_defaults_read(Reader *reader, const char *shader_path, Sources *files);

// Lays the keys of one such file over the shader's job.
bool folder_defaults_apply(Reader *reader, const Value *defaults, Value *job);

// Takes out of the job's layer the uniforms that came from a file, and gives them as an object.
Value folder_defaults_take_uniforms(Arena *arena, Value *job);
