// WebGL 1 lets a global start from a uniform, where GLSL ES wants a constant.
#pragma once

#include "glsl/edits.h"

// Each such initialiser moves into a function; the result is the calls that must come first in
// main.
const char *webgl_defer_initialisers(const Outline *outline, Edits *edits);
