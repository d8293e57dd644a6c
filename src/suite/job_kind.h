// Telling jobs from the other files in a folder.
#pragma once

#include "job/job_file.h"

typedef enum JsonKind {
    JSON_JOB,
    JSON_BROKEN, // it may be a job
    JSON_OTHER,  // some other program's
} JsonKind;

JsonKind json_kind(const char *path);

// Whether a search takes the file, by its name, for a job in JSON, or for a shader or a preset.
bool is_named_as_json(const char *path);
bool is_named_as_shader(const char *path);

// False for a library, and for a vertex shader. One that is too broken to tell may be a job.
bool shader_has_entry(const char *path, const JobOptions *options);
