// Finds the globals that a shader uses from the code alone, so that the answer does not depend on a
// driver's optimiser.
#pragma once

#include "glsl/code.h"

// Fills in `used`: the names in main(), in all that it calls, and in globals' initialisers.
void usage_find(Code *code);
