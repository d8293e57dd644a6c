// WebGL's rules beyond GLSL ES, which drivers do not enforce.
#pragma once

#include "glsl/code.h"

// Adds an error for each of the user's lines that a browser would refuse. The code is GLSL ES 1.00
// or 3.00. Without `needs_precision`, the host is taken to state a default precision.
void browser_check(const Code *code, ShaderStage stage, bool needs_precision, Diag *diag);
