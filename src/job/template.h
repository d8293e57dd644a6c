// The example jobs that are built into the program.
#pragma once

#include "base/diag.h"
#include "base/file_write.h"

typedef struct Template {
    const char *name, *description;
} Template;

typedef LIST(Template) Templates;

Templates templates_list(Arena *arena);

// The job first, then all that it reads. With `with_shaders`, each layer that draws with built-in
// shaders is given copies of them instead.
bool template_gather(Arena *arena, const char *name, bool with_shaders, OutputFiles *files,
                     Diag *diag);

// Appends a built-in host's description and its GLSL.
bool template_gather_host(Arena *arena, const char *name, OutputFiles *files, Diag *diag);
