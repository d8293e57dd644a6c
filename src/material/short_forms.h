// What lets a shader run with no job: -u, -i, and the files that lie beside it.
#pragma once

#include "material/material_spec.h"

bool path_is_fragment_shader(const char *path);
bool path_is_vertex_shader(const char *path);

// True if the inspected fragment shader cannot run alone, and now has the vertex shader beside it.
bool short_forms_take_vertex(MaterialSpec *spec, Load *load);

// Each -u whose uniform the inspected shaders mention replaces what the job gives.
bool short_forms_take_uniforms(MaterialSpec *spec, Load *load);

// Each -i feeds one of the host's pictures, or else samplers of the built shaders that nothing
// does. A discovered shader then gets the test card for the rest.
void short_forms_take_pictures(MaterialSpec *spec, Load *load);

// Reports each -u and -i that no shader of the job took.
bool short_forms_check_taken(const Load *load);
