// Where one element of a sampler uniform gets its texture.
#pragma once

#include "binding/material.h"

typedef enum TextureFeedKind {
    FEED_FIXED,
    FEED_BUILTIN,
    FEED_PASS,
    FEED_UNDER,
    FEED_KEYBOARD
} TextureFeedKind;

typedef struct TextureFeed {
    TextureFeedKind kind;
    const Texture *texture; // unless it is a builtin's, or a pass's that is read as it is
    TextureCache *cache;    // if the texture is from there
    GLuint sampler;
    size_t builtin; // its index

    const PassResult *pass;
    const Target *under;
    size_t output;
    bool reads_depth;

    const Target *copy; // if it cannot be read as it is
    Copier *copier;
    CopyChanges changes;
} TextureFeed;

// NULL, or why a sampler of this type cannot take the spec.
const char *texture_feed_misfit(const UniformSpec *spec, const GlslType *type);

bool texture_feed_init(TextureFeed *feed, const UniformSpec *spec, const GlslType *type,
                       const MaterialSetup *setup, Diag *diag);

bool texture_feed_has_pass(const MaterialSetup *setup, const char *name);

// The width, height and depth of what the spec would feed. False if that is no texture, or NULL.
bool texture_feed_size(const UniformSpec *spec, const MaterialSetup *setup, double size[3]);

void texture_feed_refresh(const TextureFeed *feed, const Scene *scene);
void texture_feed_bind(const TextureFeed *feed, const Builtins *builtins, int unit);
