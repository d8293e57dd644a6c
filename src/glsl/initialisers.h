// WebGL 1 lets a global start from a uniform, where GLSL ES wants a constant.
#pragma once

#include "glsl/edits.h"

// Each such initialiser moves into a function. The calls, which must open main(), go to `start`.
void defer_initialisers(Edits *edits, Text *start);
bool initialiser_is_deferred(const Code *code, const Declaration *global);
