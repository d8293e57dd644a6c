#include "gl/program.h"

#include "gl/reflection.h"
#include "glsl/compiler_log.h"
#include "glsl/wide_lines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *read_log(Arena *arena, GLuint object, bool is_program) {
    GLint length = 0;
    (is_program ? gl.GetProgramiv : gl.GetShaderiv)(object, GL_INFO_LOG_LENGTH, &length);
    char *log = ARENA_NEW(arena, char, (size_t)length + 1);
    (is_program ? gl.GetProgramInfoLog : gl.GetShaderInfoLog)(object, length, NULL, log);
    return log;
}

// The caller deletes it.
static GLuint compile(ShaderStage stage, const char *text, bool *is_compiled) {
    GLuint shader = gl.CreateShader(stage == STAGE_VERTEX ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
    gl.ShaderSource(shader, 1, &text, NULL);
    gl.CompileShader(shader);
    GLint status = GL_FALSE;
    gl.GetShaderiv(shader, GL_COMPILE_STATUS, &status);
    *is_compiled = status;
    return shader;
}

static bool attach_stage(GLuint program, Gpu *gpu, const ProgramSource *source, ShaderStage stage,
                         Diag *diag) {
    bool is_compiled = false;
    GLuint shader = compile(stage, source->stages[stage].text.text, &is_compiled);
    if (is_compiled)
        gl.AttachShader(program, shader);
    else
        compiler_log_report(source, stage, read_log(&gpu->arena, shader, false), diag);
    gl.DeleteShader(shader);
    return is_compiled;
}

// No call lists a compiler's macros, so each is asked for with a shader that fails without it.
static bool driver_defines(void *context, GlslVersion version, Span name) {
    Gpu *gpu = context;
    char *text =
        arena_format(&gpu->arena, "#version %s\n#ifndef %.*s\n#error\n#endif\nvoid main() {}\n",
                     glsl_version_name(&gpu->arena, version), SPAN_ARGS(name));
    bool *answer = name_map_find(&gpu->macro_answers, span_of(text));
    if (!answer) {
        answer = ARENA_NEW(&gpu->arena, bool, 1);
        gl.DeleteShader(compile(STAGE_FRAGMENT, text, answer));
        name_map_set(&gpu->arena, &gpu->macro_answers, span_of(text), answer);
    }
    return *answer;
}

static bool compile_and_link(Program *program, Gpu *gpu, const ProgramSource *loaded,
                             size_t attempt, bool widens_lines, Diag *diag) {
    const ProgramSource *source =
        attempt == loaded->attempt && !loaded->asks_driver && !widens_lines
            ? loaded
            : program_source_rebuild(loaded, attempt, (DriverMacros){driver_defines, gpu},
                                     widens_lines, &gpu->arena, diag);
    if (!source)
        return false;
    *program = (Program){.id = gpu_make(gpu, GPU_PROGRAM), .source = source};
    // The user's stage goes first: a built-in one fails too if the driver lacks the user's version.
    ShaderStage first = source->request.user[STAGE_VERTEX] ? STAGE_VERTEX : STAGE_FRAGMENT;
    ShaderStage second = first == STAGE_VERTEX ? STAGE_FRAGMENT : STAGE_VERTEX;
    bool ok = attach_stage(program->id, gpu, source, first, diag);
    if (ok || source->request.user[second])
        ok &= attach_stage(program->id, gpu, source, second, diag);
    if (!ok || !program_source_check(source, diag))
        return false;
    gl.LinkProgram(program->id);
    if (program_integer(program->id, GL_LINK_STATUS))
        return true;
    linker_log_report(source, read_log(&gpu->arena, program->id, true), diag);
    return false;
}

static bool got_further(const Diag *attempt, const Diag *best) {
    if (!attempt->errors || !best->errors)
        return attempt->errors > 0;
    Place place = attempt->entries.items[0].place;
    Place other = best->entries.items[0].place;
    return string_equals(place.path, other.path) && place.line > other.line;
}

// If no version will do, the faults are those of the one that read the most of the shader.
static bool link_first_version(Program *program, Gpu *gpu, const ProgramSource *source,
                               bool widens_lines, Diag *diag) {
    Diag best = {0};
    bool ok = false;
    for (size_t attempt = source->attempt; !ok && attempt < source->versions.count; attempt++) {
        Diag faults = {0};
        if (!gpu->driver->is_es || !program_source_is_desktop(source, attempt))
            ok = compile_and_link(program, gpu, source, attempt, widens_lines, &faults);
        if (got_further(&faults, &best)) {
            diag_finish(&best);
            best = faults;
        } else {
            diag_finish(&faults);
        }
    }
    if (!ok && !best.errors)
        diag_machine_error(&best, NOWHERE, "the shader needs a context of desktop GL");
    if (!ok)
        diag_merge(diag, &best);
    diag_finish(&best);
    return ok;
}

static void back_blocks(Program *program, Gpu *gpu) {
    GLuint count = (GLuint)program_integer(program->id, GL_ACTIVE_UNIFORM_BLOCKS);
    for (GLuint block = 0; block < count; block++) {
        GLint size = 0;
        gl.GetActiveUniformBlockiv(program->id, block, GL_UNIFORM_BLOCK_DATA_SIZE, &size);
        GLuint buffer = gpu_make(gpu, GPU_BUFFER);
        gl.BindBuffer(GL_UNIFORM_BUFFER, buffer);
        gl.BufferData(GL_UNIFORM_BUFFER, size, arena_alloc(&gpu->arena, (size_t)size, 1),
                      GL_DYNAMIC_DRAW);
        gl.UniformBlockBinding(program->id, block, block);
        *LIST_PUSH(&gpu->arena, &program->block_buffers) = buffer;
    }
}

// A driver would draw these smaller with no error.
static bool check_widths(const ProgramSource *source, const DriverInfo *driver, double pixel_scale,
                         Diag *diag) {
    const ProgramRequest *request = &source->request;
    if (request->point_size * pixel_scale > driver->max_point_size)
        return diag_machine_error(diag, program_source_place(source, "main"),
                                  "this driver draws points of at most %d samples a side, and with "
                                  "scale and antialias these have %g; try --device software",
                                  driver->max_point_size, request->point_size * pixel_scale);
    for (ShaderStage stage = 0; request->widens_lines && stage < STAGE_COUNT; stage++) {
        if (!wide_lines_are_possible(source->stages[stage].preprocessor.version))
            return diag_machine_error(
                diag, program_source_place(source, "main"),
                "this driver draws lines at most %d wide, and with scale and antialias these are "
                "%g; glbake can widen them only in shaders of \"#version 300 es\" or later",
                driver->max_line_width, round(request->line_width * pixel_scale));
    }
    return true;
}

bool program_init(Program *program, Gpu *gpu, const ProgramSource *source, double pixel_scale,
                  Diag *diag) {
    bool widens_lines =
        round(source->request.line_width * pixel_scale) > gpu->driver->max_line_width;
    if (!link_first_version(program, gpu, source, widens_lines, diag) ||
        !check_widths(program->source, gpu->driver, pixel_scale, diag))
        return false;
    bool ok = reflection_read(program, gpu, diag);
    back_blocks(program, gpu);
    if (program->source->request.widens_lines)
        program->line_step = gl.GetUniformLocation(program->id, LINE_STEP_UNIFORM);
    return gl_check(diag, "building a program") && ok;
}

void program_set_line_step(const Program *program, int step, int width, const int size[2]) {
    // A line at just 45 degrees must count as level on every step, whatever the rounding.
    const float lean = 1.001F;
    int axis = step / width;
    float sign = axis ? 1 : -1;
    float value[4] = {0, 0, sign * (float)size[0] * lean, -sign * (float)size[1]};
    value[axis] = (float)(2 * (step % width) - (width - 1)) / (float)size[axis];
    gl.Uniform4fv(program->line_step, 1, value);
}

void program_use(const Program *program) {
    gl.UseProgram(program->id);
    for (size_t i = 0; i < program->block_buffers.count; i++)
        gl.BindBufferBase(GL_UNIFORM_BUFFER, (GLuint)i, program->block_buffers.items[i]);
}

typedef union Word {
    GLfloat real;
    GLint integer;
    GLuint natural;
} Word;

static Word to_word(Scalar scalar, double value) {
    switch (scalar) {
    case SCALAR_FLOAT:
        return (Word){.real = (GLfloat)value};
    case SCALAR_INT:
        return (Word){.integer = (GLint)fmin(fmax(round(value), INT32_MIN), INT32_MAX)};
    case SCALAR_UINT:
        return (Word){.natural = (GLuint)fmin(fmax(round(value), 0), UINT32_MAX)};
    default:
        return (Word){.integer = value != 0};
    }
}

static void send_plain(const Uniform *uniform, Scalar scalar, const Word *words) {
    __typeof__(gl.Uniform1fv) reals[] = {gl.Uniform1fv, gl.Uniform2fv, gl.Uniform3fv,
                                         gl.Uniform4fv};
    __typeof__(gl.Uniform1iv) integers[] = {gl.Uniform1iv, gl.Uniform2iv, gl.Uniform3iv,
                                            gl.Uniform4iv};
    __typeof__(gl.Uniform1uiv) naturals[] = {gl.Uniform1uiv, gl.Uniform2uiv, gl.Uniform3uiv,
                                             gl.Uniform4uiv};
    __typeof__(gl.UniformMatrix2fv) matrices[3][3] = {
        {gl.UniformMatrix2fv, gl.UniformMatrix2x3fv, gl.UniformMatrix2x4fv},
        {gl.UniformMatrix3x2fv, gl.UniformMatrix3fv, gl.UniformMatrix3x4fv},
        {gl.UniformMatrix4x2fv, gl.UniformMatrix4x3fv, gl.UniformMatrix4fv}};
    const GlslType *type = uniform->type;
    GLsizei length = (GLsizei)uniform->length;
    if (type->columns > 1)
        matrices[type->columns - 2][type->rows - 2](uniform->location, length, GL_FALSE,
                                                    &words->real);
    else if (scalar == SCALAR_FLOAT)
        reals[type->rows - 1](uniform->location, length, &words->real);
    else if (scalar == SCALAR_UINT)
        naturals[type->rows - 1](uniform->location, length, &words->natural);
    else
        integers[type->rows - 1](uniform->location, length, &words->integer);
}

static void send_to_block(const Program *program, const Uniform *uniform, const Word *words) {
    GLintptr column_step = uniform->is_row_major ? (GLintptr)sizeof(Word) : uniform->matrix_stride;
    GLintptr row_step = uniform->is_row_major ? uniform->matrix_stride : (GLintptr)sizeof(Word);
    gl.BindBuffer(GL_UNIFORM_BUFFER, program->block_buffers.items[uniform->block]);
    for (GLintptr element = 0; element < (GLintptr)uniform->length; element++) {
        GLintptr start = uniform->offset + element * uniform->array_stride;
        for (int column = 0; column < uniform->type->columns; column++) {
            for (int row = 0; row < uniform->type->rows; row++)
                gl.BufferSubData(GL_UNIFORM_BUFFER, start + column * column_step + row * row_step,
                                 sizeof(Word), words++);
        }
    }
}

void program_set_uniform(const Program *program, const Uniform *uniform, const double *values) {
    Scalar scalar = uniform->type->texture_target ? SCALAR_INT : uniform->type->scalar;
    size_t count = uniform->length * glsl_type_width(uniform->type);
    Word *words = memory_zeroed(count, sizeof *words);
    for (size_t i = 0; i < count; i++)
        words[i] = to_word(scalar, values[i]);
    if (uniform->block < 0)
        send_plain(uniform, scalar, words);
    else
        send_to_block(program, uniform, words);
    free(words);
}
