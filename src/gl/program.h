// A linked program, and what reflection says that it reads.
#pragma once

#include "gl/glsl_type.h"
#include "gl/gpu.h"
#include "glsl/program_source.h"

typedef struct Uniform {
    const char *name; // as GLSL spells it, such as "lights[1].color", less a final "[0]"
    const GlslType *type;
    bool is_array;
    size_t length; // the elements in use; the driver may drop an unused tail
    GLint location;
    GLint block, offset, array_stride, matrix_stride, is_row_major; // block is -1 outside one
} Uniform;

typedef struct ProgramInput {
    const char *name;
    const GlslType *type;
    GLint location;
} ProgramInput;

typedef struct Program {
    GLuint id;
    const ProgramSource *source; // as this driver compiled it
    LIST(Uniform) uniforms;
    LIST(ProgramInput) inputs;
    LIST(GLuint) block_buffers;
} Program;

bool program_init(Program *program, Gpu *gpu, const ProgramSource *source, Diag *diag);
void program_use(const Program *program);

// Sets every element of a uniform of the program in use. A sampler's value is its unit.
void program_set_uniform(const Program *program, const Uniform *uniform, const double *values);
