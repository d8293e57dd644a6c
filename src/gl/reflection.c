#include "gl/reflection.h"

#include "glsl/division.h"
#include "glsl/liveness.h"
#include "glsl/wide_lines.h"

#include <string.h>
#include <sys/param.h>

// GLSL ES allows names of 1,024 characters; a member's path holds several.
enum { LONGEST_NAME = 4096 };

typedef struct Reflection {
    Program *program;
    Arena *arena;
    Diag *diag;
    Liveness live[STAGE_COUNT];
    NameMap listed;
} Reflection;

static void read_block_layout(GLuint program, GLuint index, Uniform *uniform) {
    gl.GetActiveUniformsiv(program, 1, &index, GL_UNIFORM_BLOCK_INDEX, &uniform->block);
    gl.GetActiveUniformsiv(program, 1, &index, GL_UNIFORM_OFFSET, &uniform->offset);
    gl.GetActiveUniformsiv(program, 1, &index, GL_UNIFORM_ARRAY_STRIDE, &uniform->array_stride);
    gl.GetActiveUniformsiv(program, 1, &index, GL_UNIFORM_MATRIX_STRIDE, &uniform->matrix_stride);
    gl.GetActiveUniformsiv(program, 1, &index, GL_UNIFORM_IS_ROW_MAJOR, &uniform->is_row_major);
}

// Code that is added after the tokens were read may use such a name.
static bool is_glbakes(Span name) {
    return span_starts_with(name, "glbake_");
}

// 0 if the name is not needed, and otherwise how many of its elements are. What glbake's reading of
// the code finds no declaration of, such as a block, is needed whole.
static size_t count_needed(const Reflection *reflection, Span name, bool is_uniform) {
    size_t count = 0;
    bool is_declared = false;
    for (ShaderStage stage = 0; stage < (is_uniform ? STAGE_COUNT : 1); stage++) {
        const Code *code = &reflection->program->source->stages[stage].code;
        if (!code_find(code, is_uniform ? STORAGE_UNIFORM : STORAGE_IN, name))
            continue;
        is_declared = true;
        count = MAX(count, liveness_count(&reflection->live[stage], name));
    }
    return is_declared && !is_glbakes(name) ? count : SIZE_MAX;
}

// `declared` is NULL for a member of a struct, which drivers keep whole.
static void set_lengths(Uniform *uniform, const Declaration *declared, size_t needed) {
    enum { MOST_ELEMENTS = 4096 };
    int size = declared ? MIN(MAX(declared->array_size, 1), MOST_ELEMENTS) : 1;
    size_t whole = MAX((size_t)size, uniform->kept_length);
    uniform->needed_length = declared ? MIN(whole, needed) : whole;
    uniform->length = MAX(uniform->kept_length, uniform->needed_length);
}

static bool add_active(Reflection *reflection, bool is_uniform, GLuint index) {
    Program *program = reflection->program;
    char buffer[LONGEST_NAME] = "";
    GLsizei length = 0;
    GLint size = 0;
    GLenum type_id = 0;
    (is_uniform ? gl.GetActiveUniform : gl.GetActiveAttrib)(program->id, index, sizeof buffer,
                                                            &length, &size, &type_id, buffer);
    if (string_starts_with(buffer, "gl_"))
        return true;
    bool is_array = is_uniform && length > 3 && string_equals(buffer + length - 3, "[0]");
    char *name = arena_copy(reflection->arena, buffer, (size_t)length - (is_array ? 3 : 0));
    Span root = {name, strcspn(name, ".[")};
    name_map_set(reflection->arena, &reflection->listed, root, name);
    size_t needed = count_needed(reflection, root, is_uniform);
    Need need = needed ? NEED_FULL : NEED_NONE;
    const GlslType *type = glsl_type_find(type_id);
    if (string_equals(name, NEVER_UNIFORM) || string_equals(name, LINE_STEP_UNIFORM) ||
        (!type && !needed))
        return true;
    if (!type)
        return diag_error(reflection->diag, program_source_place(program->source, buffer),
                          "\"%s\" has a type that GLSL ES 3.00 lacks, which a job cannot feed",
                          buffer);
    if (!is_uniform) {
        *LIST_PUSH(reflection->arena, &program->inputs) =
            (ProgramInput){name, type, gl.GetAttribLocation(program->id, buffer), need};
        return true;
    }
    Uniform *uniform = LIST_PUSH(reflection->arena, &program->uniforms);
    *uniform = (Uniform){name,
                         type,
                         need,
                         is_array,
                         .kept_length = (size_t)size,
                         .location = gl.GetUniformLocation(program->id, buffer)};
    set_lengths(uniform, program_source_uniform(program->source, name, NULL), needed);
    read_block_layout(program->id, index, uniform);
    return true;
}

// So that what another driver would refuse can be warned of. Structs are left out.
static void add_dropped(Reflection *reflection, ShaderStage stage) {
    Program *program = reflection->program;
    const Code *code = &program->source->stages[stage].code;
    for (size_t i = 0; i < code->declarations.count; i++) {
        const Declaration *declared = &code->declarations.items[i];
        bool is_input = declared->storage == STORAGE_IN && stage == STAGE_VERTEX;
        Span word = code_token(code, declared->name);
        const GlslType *type = glsl_type_named(code_token(code, declared->type));
        if (!(is_input || declared->storage == STORAGE_UNIFORM) || !type ||
            (is_input && declared->array_size) || is_glbakes(word) ||
            name_map_find(&reflection->listed, word) ||
            !liveness_count(&reflection->live[stage], word))
            continue;
        char *name = arena_copy(reflection->arena, word.text, word.length);
        name_map_set(reflection->arena, &reflection->listed, word, name);
        if (is_input) {
            *LIST_PUSH(reflection->arena, &program->inputs) =
                (ProgramInput){name, type, declared->location, NEED_DROPPED};
            continue;
        }
        Uniform *uniform = LIST_PUSH(reflection->arena, &program->uniforms);
        *uniform = (Uniform){name, type, NEED_DROPPED, .is_array = declared->array_size != 0};
        set_lengths(uniform, declared, liveness_count(&reflection->live[stage], word));
    }
}

bool reflection_read(Program *program, Gpu *gpu, Diag *diag) {
    const ProgramSource *source = program->source;
    Reflection reflection = {program, &gpu->arena, .diag = diag};
    Liveness *fragment = &reflection.live[STAGE_FRAGMENT];
    liveness_init(fragment, &source->stages[STAGE_FRAGMENT].code, STAGE_FRAGMENT, NULL);
    // The built-in vertex stage writes a user's varyings in code that is added later.
    liveness_init(&reflection.live[STAGE_VERTEX], &source->stages[STAGE_VERTEX].code, STAGE_VERTEX,
                  source->request.user[STAGE_VERTEX] ? fragment : NULL);
    bool ok = true;
    for (int is_uniform = 0; is_uniform <= 1; is_uniform++) {
        GLint count =
            program_integer(program->id, is_uniform ? GL_ACTIVE_UNIFORMS : GL_ACTIVE_ATTRIBUTES);
        for (GLuint i = 0; i < (GLuint)count; i++)
            ok &= add_active(&reflection, is_uniform, i);
    }
    for (ShaderStage stage = 0; stage < STAGE_COUNT; stage++) {
        if (source->request.user[stage])
            add_dropped(&reflection, stage);
    }
    for (ShaderStage stage = 0; stage < STAGE_COUNT; stage++)
        liveness_finish(&reflection.live[stage]);
    return ok;
}
