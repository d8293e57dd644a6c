// A job's textures. A picture that many layers show is decoded and stored once.
#pragma once

#include "gl/texture.h"
#include "material/picture.h"
#include "scene/scene.h"

typedef struct TextureForm {
    GLenum target, format;
    bool has_mipmaps, bottom_first, premultiply;
} TextureForm;

// Set the first three, and zero the rest.
typedef struct TextureCache {
    Gpu *gpu;
    void (*on_wait)(void *context, bool is_waiting); // for a frame of a sequence
    void *context;

    LIST(struct CachedTexture *) entries;
    LIST(struct Playing) players;
    Diag faults;         // in reading sequences; after one, their textures stay as they are
    bool pipe_has_ended; // before a frame that was asked for
} TextureCache;

void texture_cache_finish(TextureCache *cache);

// NULL after reporting why not.
const Texture *texture_cache_get(TextureCache *cache, const Picture *picture, TextureForm form,
                                 Diag *diag);

bool texture_cache_has_sequence(const TextureCache *cache);

// If it is a sequence's texture, fills it with the scene's frame.
void texture_cache_refresh(TextureCache *cache, const Texture *texture, const Scene *scene);

// Reads as far as the scene's frame, whether or not a texture shows it.
void texture_cache_reach(TextureCache *cache, const Sequence *sequence, const Scene *scene);
