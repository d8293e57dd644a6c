#include "gl/texture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { TEXELS_IN_ONE_UPLOAD = 1 << 16 };

GLuint sampler_create(Gpu *gpu, Sampling sampling) {
    static const GLint wraps[] = {GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT,
                                  GL_CLAMP_TO_BORDER};
    bool is_linear = sampling.filter == FILTER_LINEAR;
    GLint enlarging = is_linear ? GL_LINEAR : GL_NEAREST;
    GLint with_mipmaps = is_linear ? GL_LINEAR_MIPMAP_LINEAR : GL_NEAREST_MIPMAP_NEAREST;
    GLuint id = gpu_make(gpu, GPU_SAMPLER);
    gl.SamplerParameteri(id, GL_TEXTURE_MAG_FILTER, enlarging);
    gl.SamplerParameteri(id, GL_TEXTURE_MIN_FILTER, sampling.mipmaps ? with_mipmaps : enlarging);
    gl.SamplerParameteri(id, GL_TEXTURE_WRAP_S, wraps[sampling.wrap_x]);
    gl.SamplerParameteri(id, GL_TEXTURE_WRAP_T, wraps[sampling.wrap_y]);
    gl.SamplerParameteri(id, GL_TEXTURE_WRAP_R, wraps[sampling.wrap_x]);
    if (sampling.compares)
        gl.SamplerParameteri(id, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    return id;
}

static bool has_slices(const Texture *texture) {
    return texture->target == GL_TEXTURE_3D || texture->target == GL_TEXTURE_2D_ARRAY;
}

void texture_allocate(Texture *texture, Gpu *gpu) {
    int longest = MAX(texture->width, texture->height);
    if (texture->target == GL_TEXTURE_3D)
        longest = MAX(longest, texture->slices);
    int levels = texture->has_mipmaps ? ilogb(longest) + 1 : 1;
    texture->id = gpu_make(gpu, GPU_TEXTURE);
    gl.BindTexture(texture->target, texture->id);
    if (has_slices(texture))
        gl.TexStorage3D(texture->target, levels, texture->format, texture->width, texture->height,
                        texture->slices);
    else
        gl.TexStorage2D(texture->target, levels, texture->format, texture->width, texture->height);
}

typedef struct Transfer {
    GLenum channels, type;
    size_t texel_size;
} Transfer;

static Transfer transfer_for(GLenum format) {
    switch (format) {
    case GL_RGBA32F:
        return (Transfer){GL_RGBA, GL_FLOAT, 4 * sizeof(float)};
    case GL_DEPTH_COMPONENT32F:
        return (Transfer){GL_DEPTH_COMPONENT, GL_FLOAT, sizeof(float)};
    case GL_RGBA8UI:
        return (Transfer){GL_RGBA_INTEGER, GL_UNSIGNED_BYTE, 4};
    case GL_RGBA8I:
        return (Transfer){GL_RGBA_INTEGER, GL_BYTE, 4};
    default:
        return (Transfer){GL_RGBA, GL_UNSIGNED_BYTE, 4};
    }
}

static void convert_row(const Image *image, int y, Transfer transfer, bool premultiply, void *out) {
    size_t count = (size_t)image->width * 4;
    size_t first = count * (size_t)y;
    float *floats = out;
    if (transfer.type != GL_FLOAT && image->depth == 8) {
        memcpy(out, image->pixels + first, count);
    } else if (transfer.type != GL_FLOAT) {
        for (size_t i = 0; i < count; i++)
            ((uint8_t *)out)[i] = image_byte(image, first + i);
    } else if (transfer.channels == GL_DEPTH_COMPONENT) {
        for (size_t i = 0; i < count; i += 4)
            floats[i / 4] = image_channel(image, first + i);
    } else {
        for (size_t i = 0; i < count; i += 4) {
            floats[i + 3] = image_channel(image, first + i + 3);
            for (size_t c = i; c < i + 3; c++)
                floats[c] = image_channel(image, first + c) * (premultiply ? floats[i + 3] : 1);
        }
    }
}

void texture_upload(const Texture *texture, const Image *image, Upload upload) {
    Transfer transfer = transfer_for(texture->format);
    size_t row_size = transfer.texel_size * (size_t)image->width;
    int band = MIN(MAX(TEXELS_IN_ONE_UPLOAD / image->width, 1), image->height);
    uint8_t *texels = memory_resize(NULL, row_size * (size_t)band);
    GLenum face = texture->target == GL_TEXTURE_CUBE_MAP
                      ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)upload.slice
                      : texture->target;
    gl.BindTexture(texture->target, texture->id);
    for (int v = 0; v < image->height; v += band) {
        int rows = MIN(band, image->height - v);
        for (int i = 0; i < rows; i++)
            convert_row(image, upload.bottom_first ? image->height - 1 - v - i : v + i, transfer,
                        upload.premultiply && !image->is_premultiplied,
                        texels + row_size * (size_t)i);
        if (has_slices(texture))
            gl.TexSubImage3D(face, 0, 0, v, upload.slice, image->width, rows, 1, transfer.channels,
                             transfer.type, texels);
        else
            gl.TexSubImage2D(face, 0, 0, v, image->width, rows, transfer.channels, transfer.type,
                             texels);
    }
    free(texels);
}

void texture_update_mipmaps(const Texture *texture) {
    if (!texture->has_mipmaps)
        return;
    if (texture->format == GL_RGBA32F)
        gl_require(FEATURE_FLOAT_TARGET | FEATURE_FLOAT_FILTER);
    gl.BindTexture(texture->target, texture->id);
    gl.GenerateMipmap(texture->target);
}

void texture_bind(const Texture *texture, GLuint sampler, int unit) {
    gl.ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    gl.BindTexture(texture->target, texture->id);
    gl.BindSampler((GLuint)unit, sampler);
    GLint filter = GL_NEAREST;
    if (texture->format == GL_RGBA32F && (gl.lacks & FEATURE_FLOAT_FILTER))
        gl.GetSamplerParameteriv(sampler, GL_TEXTURE_MAG_FILTER, &filter);
    if (filter != GL_NEAREST)
        gl_require(FEATURE_FLOAT_FILTER);
}
