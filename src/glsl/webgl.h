// Two things that browsers do to a shader before the driver sees it, and that shaders rely on.
#pragma once

#include "glsl/edits.h"

// WebGL starts every variable and `out` parameter at zero, where GLSL leaves it undefined.
void webgl_zero_variables(const Outline *outline, Edits *edits);

// WebGL 1 lets a global start from a uniform, where GLSL ES wants a constant. Each such
// initialiser moves into a function; the result is the calls that must come first in main.
const char *webgl_defer_initialisers(const Outline *outline, Edits *edits);
