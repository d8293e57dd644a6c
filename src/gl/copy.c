#include "gl/copy.h"

#include "base/embedded.h"

static void attach(GLuint program, GLenum stage, const char *path) {
    GLuint shader = gl.CreateShader(stage);
    gl.ShaderSource(shader, 1, &embedded_find(path)->bytes, NULL);
    gl.CompileShader(shader);
    gl.AttachShader(program, shader);
    gl.DeleteShader(shader);
}

GLuint cover_program_create(Gpu *gpu, const char *fragment_path) {
    GLuint program = gpu_make(gpu, GPU_PROGRAM);
    attach(program, GL_VERTEX_SHADER, "shaders/cover.vert");
    attach(program, GL_FRAGMENT_SHADER, fragment_path);
    gl.LinkProgram(program);
    return program;
}

void copier_copy(Copier *copier, const Texture *from, const Target *to, CopyChanges changes) {
    if (!copier->program) {
        copier->program = cover_program_create(copier->gpu, "shaders/copy.frag");
        copier->vertices = gpu_make(copier->gpu, GPU_VERTEX_ARRAY);
        copier->sampler = sampler_create(copier->gpu, (Sampling){.filter = FILTER_NEAREST});
    }
    target_bind(to);
    gl.Disable(GL_BLEND);
    gl.Disable(GL_DEPTH_TEST);
    gl.Disable(GL_CULL_FACE);
    gl.UseProgram(copier->program);
    gl.Uniform2fv(gl.GetUniformLocation(copier->program, "size"), 1,
                  (GLfloat[]){(GLfloat)to->colors[0].width, (GLfloat)to->colors[0].height});
    gl.Uniform4iv(gl.GetUniformLocation(copier->program, "changes"), 1,
                  (GLint[]){changes.flips, changes.divides_by_alpha, changes.multiplies_by_alpha,
                            from->format == GL_DEPTH_COMPONENT32F});
    texture_bind(from, copier->sampler, 0);
    gl.BindVertexArray(copier->vertices);
    gl.DrawArrays(GL_TRIANGLES, 0, 3);
}
