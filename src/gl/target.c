#include "gl/target.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

// Floats are read in bands that stay in the processor's cache until they are resolved.
enum { BAND_BYTES = 512 << 10, FILL_PIXELS = 2048 };

static void attach_colors(const Target *target, int face) {
    for (size_t i = 0; i < target->color_count; i++) {
        const Texture *color = &target->colors[i];
        GLenum image = color->target == GL_TEXTURE_2D
                           ? GL_TEXTURE_2D
                           : GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)face;
        gl.FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + (GLenum)i, image, color->id,
                                0);
    }
}

static void make_textures(Target *target, Gpu *gpu, TargetSettings settings) {
    Texture texture = {.target = settings.is_cube ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D,
                       .format = settings.format,
                       .width = settings.width,
                       .height = settings.height,
                       .slices = 1,
                       .has_mipmaps = settings.has_mipmaps};
    GLenum buffers[MOST_OUTPUTS];
    for (size_t i = 0; i < target->color_count; i++) {
        target->colors[i] = texture;
        texture_allocate(&target->colors[i], gpu);
        buffers[i] = GL_COLOR_ATTACHMENT0 + (GLenum)i;
    }
    attach_colors(target, 0);
    gl.DrawBuffers((GLsizei)target->color_count, buffers);
    if (!settings.has_depth)
        return;
    target->depth = (Texture){GL_TEXTURE_2D, GL_DEPTH_COMPONENT32F, settings.width, settings.height,
                              .slices = 1};
    texture_allocate(&target->depth, gpu);
    gl.FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, target->depth.id,
                            0);
}

bool target_init(Target *target, Gpu *gpu, TargetSettings settings, Diag *diag) {
    int largest = gpu->driver->max_target_size;
    if (settings.width > largest || settings.height > largest)
        return diag_machine_error(diag, NOWHERE,
                                  "this driver draws at most %d pixels a side, not %d x %d",
                                  largest, settings.width, settings.height);
    *target = (Target){.color_count = 1 + settings.more_colors,
                       .framebuffer = gpu_make(gpu, GPU_FRAMEBUFFER),
                       .clears_by_upload = gpu->driver->is_mesa_software &&
                                           settings.format == GL_RGBA32F && !settings.more_colors &&
                                           !settings.is_cube};
    gl.BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    if (settings.format == GL_RGBA32F || settings.format == GL_RGBA16F)
        gl_require(FEATURE_FLOAT_TARGET);
    make_textures(target, gpu, settings);
    if (!gl_check(diag, "making a target"))
        return false;
    // Mesa says nothing when a large allocation fails; the target is just incomplete.
    GLenum status = gl.CheckFramebufferStatus(GL_FRAMEBUFFER);
    return status == GL_FRAMEBUFFER_COMPLETE ||
           diag_machine_error(diag, NOWHERE,
                              "the driver cannot make a %d x %d target (framebuffer status 0x%X); "
                              "it may be out of memory",
                              settings.width, settings.height, status);
}

void target_switch_blending(const Target *target, bool on) {
    if (on && target->colors[0].format == GL_RGBA32F)
        gl_require(FEATURE_FLOAT_BLEND);
    gl_switch(GL_BLEND, on);
}

void target_bind(const Target *target) {
    gl.BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    gl.Viewport(0, 0, target->colors[0].width, target->colors[0].height);
}

void target_bind_face(const Target *target, int face) {
    target_bind(target);
    if (target->colors[0].target == GL_TEXTURE_CUBE_MAP)
        attach_colors(target, face);
}

// llvmpipe clears floats with a call of memcpy for each pixel. Uploading is several times as quick.
static void upload_color(const Texture *texture, const float color[4]) {
    int rows = MIN(MAX(FILL_PIXELS / texture->width, 1), texture->height);
    size_t count = (size_t)texture->width * (size_t)rows;
    float(*band)[4] = memory_resize(NULL, count * sizeof *band);
    for (size_t i = 0; i < count; i++)
        memcpy(band[i], color, sizeof *band);
    gl.BindTexture(GL_TEXTURE_2D, texture->id);
    for (int y = 0; y < texture->height; y += rows)
        gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, y, texture->width, MIN(rows, texture->height - y),
                         GL_RGBA, GL_FLOAT, band);
    free(band);
}

void target_clear(const Target *target, const float color[4]) {
    target_bind(target);
    gl.DepthMask(GL_TRUE);
    if (color && target->clears_by_upload)
        upload_color(target->colors, color);
    else if (color)
        gl.ClearColor(color[0], color[1], color[2], color[3]);
    gl.Clear((color && !target->clears_by_upload ? GL_COLOR_BUFFER_BIT : 0) | GL_DEPTH_BUFFER_BIT);
}

void target_choose_read(const Target *target, size_t color) {
    target_bind(target);
    gl.ReadBuffer(GL_COLOR_ATTACHMENT0 + (GLenum)color);
}

void target_read_rows(const Target *target, int factor, RowReader *read, void *context) {
    int height = target->colors[0].height / factor;
    size_t floats_per_row = (size_t)target->colors[0].width * 4 * (size_t)factor;
    int band = (int)MAX(BAND_BYTES / (floats_per_row * sizeof(float)), 1);
    float *samples = memory_resize(NULL, floats_per_row * sizeof(float) * (size_t)band);
    target_bind(target);
    for (int bottom = 0; bottom < height; bottom += band) {
        int rows = MIN(band, height - bottom);
        gl.ReadPixels(0, bottom * factor, target->colors[0].width, rows * factor, GL_RGBA, GL_FLOAT,
                      samples);
        for (int i = 0; i < rows; i++)
            read(context, height - 1 - bottom - i, samples + floats_per_row * (size_t)i);
    }
    free(samples);
}

typedef struct Resolving {
    Image *image;
    int factor;
    AlphaMode alpha;
} Resolving;

static void resolve_row(void *context, int y, const float *samples) {
    const Resolving *resolving = context;
    image_resolve_row(resolving->image, y, samples, resolving->factor, resolving->alpha);
}

void target_resolve(const Target *target, int factor, AlphaMode alpha, Image *image) {
    target_read_rows(target, factor, resolve_row, &(Resolving){image, factor, alpha});
}

void target_read_bytes(const Target *target, Image *image) {
    target_bind(target);
    gl.ReadPixels(0, 0, image->width, image->height, GL_RGBA, GL_UNSIGNED_BYTE, image->pixels);
    image_flip_rows(image);
}

float *floats_at(const Floats *floats, int x, int y) {
    return floats->samples + ((size_t)y * (size_t)floats->width + (size_t)x) * 4;
}

void floats_finish(Floats *floats) {
    free(floats->samples);
    *floats = (Floats){0};
}

typedef struct Averaging {
    Floats *floats;
    size_t factor;
} Averaging;

static void average_row(void *context, int y, const float *samples) {
    const Averaging *averaging = context;
    size_t factor = averaging->factor;
    size_t width = (size_t)averaging->floats->width * factor;
    float *row = floats_at(averaging->floats, 0, y);
    if (factor == 1)
        memcpy(row, samples, width * 4 * sizeof *row);
    for (size_t i = 0; factor > 1 && i < width * factor * 4; i++)
        row[i / 4 % width / factor * 4 + i % 4] += samples[i] / (float)(factor * factor);
}

void target_read_floats(const Target *target, int factor, Floats *floats) {
    const Texture *color = &target->colors[0];
    *floats = (Floats){color->width / factor, color->height / factor, NULL};
    size_t count = (size_t)floats->width * (size_t)floats->height * 4;
    floats->samples = memory_zeroed(count, sizeof(float));
    if (color->format == GL_RGBA32F || color->format == GL_RGBA16F) {
        target_read_rows(target, factor, average_row, &(Averaging){floats, (size_t)factor});
        return;
    }
    Image bytes;
    image_init_uncleared(&bytes, color->width, color->height, 8);
    target_read_bytes(target, &bytes);
    for (size_t i = 0; i < count; i++)
        floats->samples[i] = image_channel(&bytes, i);
    image_finish(&bytes);
}
