// A libretro preset, which chains shaders, as one layer with passes.
#pragma once

#include "param/field.h"

bool preset_is(const char *path);

// These are a row of the table in import/layers.c.
bool preset_is_in(Reader *reader, Field owner, const char *dialect);
bool preset_import(Reader *reader, Field field, bool has_short_forms, Value *layer);
