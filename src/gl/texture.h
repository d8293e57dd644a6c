// Textures, and the samplers that read them.
#pragma once

#include "gl/gpu.h"
#include "image/image.h"
#include "image/sampling.h"

GLuint sampler_create(Gpu *gpu, Sampling sampling);

typedef struct Texture {
    GLenum target; // GL_TEXTURE_2D, _CUBE_MAP, _3D or _2D_ARRAY
    GLenum format; // GL_RGBA8, _RGBA16F, _RGBA32F, _RGBA8UI, _RGBA8I or _DEPTH_COMPONENT32F
    int width, height, slices;
    bool has_mipmaps;
    GLuint id;
} Texture;

// Fill in all but `id` first.
void texture_allocate(Texture *texture, Gpu *gpu);

typedef struct Upload {
    int slice;         // or cube face
    bool bottom_first; // the picture's bottom row goes at v = 0
    bool premultiply;  // for GL_RGBA32F only: bytes would lose the colour of faint texels
} Upload;

void texture_upload(const Texture *texture, const Image *image, Upload upload);
void texture_update_mipmaps(const Texture *texture);
void texture_bind(const Texture *texture, GLuint sampler, int unit);
