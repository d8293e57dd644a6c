#include "gl/mediump.h"

#include "base/embedded.h"
#include "gl/target.h"

enum { COLUMNS = 32, HALF_FRACTION_BITS = 10, SINGLE_FRACTION_BITS = 23 };

static void attach(GLuint program, GLenum stage, const char *path) {
    GLuint shader = gl.CreateShader(stage);
    gl.ShaderSource(shader, 1, &embedded_find(path)->bytes, NULL);
    gl.CompileShader(shader);
    gl.AttachShader(program, shader);
    gl.DeleteShader(shader);
}

static void draw_columns(Gpu *gpu, const Target *target) {
    GLuint program = gpu_make(gpu, GPU_PROGRAM);
    attach(program, GL_VERTEX_SHADER, "shaders/mediump.vert");
    attach(program, GL_FRAGMENT_SHADER, "shaders/mediump.frag");
    gl.LinkProgram(program);
    gl.UseProgram(program);
    gl.BindVertexArray(gpu_make(gpu, GPU_VERTEX_ARRAY));
    gl.Disable(GL_BLEND);
    gl.Disable(GL_CULL_FACE);
    gl.Disable(GL_DEPTH_TEST);
    target_clear(target, (float[4]){0});
    gl.DrawArrays(GL_TRIANGLES, 0, 3);
}

int mediump_measure_bits(const DriverInfo *driver, Diag *diag) {
    Gpu gpu = {.driver = driver};
    Target target;
    uint8_t pixels[COLUMNS * 4] = {0};
    bool ok = target_init(
        &target, &gpu, (TargetSettings){.width = COLUMNS, .height = 1, .format = GL_RGBA8}, diag);
    if (ok) {
        draw_columns(&gpu, &target);
        target_read_bytes(&target, &(Image){COLUMNS, 1, 8, pixels});
        ok = gl_check(diag, "measuring mediump");
    }
    gpu_finish(&gpu);
    int fraction = 0;
    while (fraction + 1 < COLUMNS && pixels[(fraction + 1) * 4])
        fraction++;
    // One bit of slack each way, for a driver's exp2 and rounding.
    return !ok                                   ? 0
           : fraction <= HALF_FRACTION_BITS + 1  ? 16
           : fraction < SINGLE_FRACTION_BITS - 1 ? 24
                                                 : 32;
}
