// Reads the lines of a libretro preset, KEY = VALUE.
#pragma once

#include "param/field.h"

// Gives an object of strings, each at its own place, with those of the presets that it refers to.
// Where a key is repeated, the first counts, as in RetroArch.
bool preset_file_read(Reader *reader, const Source *file, Value *entries);

// For an entry that names a file. Presets made on Windows have backslashes.
Value preset_path(Arena *arena, const Value *entry);

// The names in an entry such as "A;B", which may be NULL.
StringList preset_names(Arena *arena, const Value *entry);
