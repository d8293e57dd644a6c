// A linked program, and what reflection says that it reads.
#pragma once

#include "gl/glsl_type.h"
#include "gl/gpu.h"
#include "glsl/program_source.h"

// A driver's optimiser decides what is active, and glbake's own reading of the code decides what is
// needed. Only the second may make a job invalid.
typedef enum Need {
    NEED_FULL,
    NEED_NONE,    // it is active, but cannot change the picture
    NEED_DROPPED, // the code seems to need it, but this driver found that it does not
} Need;

typedef struct Uniform {
    const char *name; // as GLSL spells it, such as "lights[1].color", less a final "[0]"
    const GlslType *type;
    Need need;
    bool is_array;
    // Of its elements, so many are kept by the driver, and so many are needed. `length` is the
    // larger.
    size_t kept_length, needed_length, length;
    GLint location;
    GLint block, offset, array_stride, matrix_stride, is_row_major; // block is -1 outside one
} Uniform;

typedef struct ProgramInput {
    const char *name;
    const GlslType *type;
    GLint location; // -1 if it was dropped and has no layout
    Need need;
} ProgramInput;

typedef struct Program {
    GLuint id;
    const ProgramSource *source; // as this driver compiled it
    LIST(Uniform) uniforms;
    LIST(ProgramInput) inputs;
    LIST(GLuint) block_buffers;
    GLint line_step; // the location of LINE_STEP_UNIFORM
} Program;

// `pixel_scale` is the samples of its target to one of the job's pixels.
bool program_init(Program *program, Gpu *gpu, const ProgramSource *source, double pixel_scale,
                  Diag *diag);
void program_use(const Program *program);

// Sets every element of a uniform of the program in use. A sampler's value is its unit.
void program_set_uniform(const Program *program, const Uniform *uniform, const double *values);

// For a program in use that widens its lines: one of 2 * width draws, on a target of that size.
void program_set_line_step(const Program *program, int step, int width, const int size[2]);
