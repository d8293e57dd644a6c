// WebGL starts every variable and `out` parameter at zero, where GLSL leaves it undefined, and
// shaders written in a browser rely on that.
#pragma once

#include "glsl/edits.h"

void zero_variables(const Outline *outline, Edits *edits);
