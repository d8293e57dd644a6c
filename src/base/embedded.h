// Files of the source tree that the build puts inside the program.
#pragma once

#include "base/source.h"

// Each is named by its path from the top of the tree, such as "shaders/sprite.frag".
extern const Source embedded_files[];
extern const size_t embedded_file_count;

// NULL if there is none.
const Source *embedded_find(const char *path);
