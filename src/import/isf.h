// The Interactive Shader Format: a header in a shader's first comment gives its inputs and passes.
#pragma once

#include "param/field.h"

// These are a row of the table in import/layers.c.
bool isf_is_in(Reader *reader, Field owner, const char *dialect);
bool isf_import(Reader *reader, Field field, bool has_short_forms, Value *layer);
