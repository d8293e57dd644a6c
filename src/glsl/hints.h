// Advice on the compiler errors that newcomers to GLSL ES meet most.
#pragma once

#include "glsl/program_source.h"

// The message, followed by a hint if one applies. `line` is the code that it is about.
const char *hints_add(Arena *arena, const char *message, Span line, const ProgramSource *source,
                      ShaderStage stage);
