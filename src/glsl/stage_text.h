// Makes all the changes to one stage's code, and the text that the driver compiles.
#pragma once

#include "glsl/program_source.h"

// The stage's code has been read, and so has the other's if this one is built in.
bool stage_text_make(ProgramSource *source, ShaderStage stage, Diag *diag);
