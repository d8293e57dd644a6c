#include "gl/gpu.h"

typedef struct Lifecycle {
    void (*generate)(GLsizei count, GLuint *ids);
    void (*discard)(GLsizei count, const GLuint *ids);
} Lifecycle;

static void generate_program(GLsizei count, GLuint *id) {
    (void)count;
    *id = gl.CreateProgram();
}

static void discard_program(GLsizei count, const GLuint *id) {
    (void)count;
    gl.UseProgram(0);
    gl.DeleteProgram(*id);
}

static Lifecycle lifecycle(GlKind kind) {
    const Lifecycle kinds[] = {
        [GPU_BUFFER] = {gl.GenBuffers, gl.DeleteBuffers},
        [GPU_FRAMEBUFFER] = {gl.GenFramebuffers, gl.DeleteFramebuffers},
        [GPU_PROGRAM] = {generate_program, discard_program},
        [GPU_SAMPLER] = {gl.GenSamplers, gl.DeleteSamplers},
        [GPU_TEXTURE] = {gl.GenTextures, gl.DeleteTextures},
        [GPU_VERTEX_ARRAY] = {gl.GenVertexArrays, gl.DeleteVertexArrays},
    };
    return kinds[kind];
}

GLuint gpu_make(Gpu *gpu, GlKind kind) {
    GLuint id = 0;
    lifecycle(kind).generate(1, &id);
    *LIST_PUSH(&gpu->arena, &gpu->objects) = (GlObject){kind, id};
    return id;
}

void gpu_finish(Gpu *gpu) {
    for (size_t i = gpu->objects.count; i-- > 0;)
        lifecycle(gpu->objects.items[i].kind).discard(1, &gpu->objects.items[i].id);
    if (gpu->driver) {
        // A failed job's errors must not be laid on the next one.
        Diag ignored = {0};
        gl_check(&ignored, "");
        diag_finish(&ignored);
    }
    arena_finish(&gpu->arena);
    *gpu = (Gpu){0};
}
