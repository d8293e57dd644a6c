// A shader's file that stands where a job does.
#pragma once

#include "param/field.h"

bool bare_shader_is(const char *path);

// A job of one `shader` layer.
bool bare_shader_to_job(Reader *reader, const Source *shader, Value *job);
