// Reads the JSON that shadertoy.com exports, or that its API returns, as a job.
#pragma once

#include "param/field.h"

bool shadertoy_export_is(const Value *root);
bool shadertoy_export_to_job(Reader *reader, const Value *root, Value *job);
