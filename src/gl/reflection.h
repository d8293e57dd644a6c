// Lists a linked program's uniforms and inputs.
#pragma once

#include "gl/program.h"

// Fills in the program's two lists, and the Need of each entry.
bool reflection_read(Program *program, Gpu *gpu, Diag *diag);

static inline GLint program_integer(GLuint program, GLenum name) {
    GLint value = 0;
    gl.GetProgramiv(program, name, &value);
    return value;
}
