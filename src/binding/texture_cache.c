#include "binding/texture_cache.h"

#include "video/player.h"

typedef struct CachedTexture {
    Picture picture;
    TextureForm form;
    Texture texture;
    size_t frame; // of a sequence: the one that it holds, or SIZE_MAX
} CachedTexture;

typedef struct Playing {
    const Sequence *sequence;
    const void *clock;
    Player *player;
} Playing;

static void upload(const CachedTexture *entry, const Image *image, int slice) {
    texture_upload(&entry->texture, image,
                   (Upload){slice, entry->form.bottom_first, entry->form.premultiply});
}

static bool forms_equal(TextureForm a, TextureForm b) {
    return a.target == b.target && a.format == b.format && a.has_mipmaps == b.has_mipmaps &&
           a.bottom_first == b.bottom_first && a.premultiply == b.premultiply;
}

static bool upload_slices(const CachedTexture *entry, Diag *diag) {
    for (int slice = 0; slice < entry->picture.slices; slice++) {
        Image image;
        if (!picture_make_slice(&entry->picture, slice, &image, diag))
            return false;
        upload(entry, &image, slice);
        image_finish(&image);
    }
    texture_update_mipmaps(&entry->texture);
    return gl_check(diag, "filling a texture");
}

const Texture *texture_cache_get(TextureCache *cache, const Picture *picture, TextureForm form,
                                 Diag *diag) {
    for (size_t i = 0; i < cache->entries.count; i++) {
        const CachedTexture *entry = cache->entries.items[i];
        if (forms_equal(entry->form, form) && picture_equals(&entry->picture, picture))
            return &entry->texture;
    }
    CachedTexture *entry = ARENA_NEW(&cache->gpu->arena, CachedTexture, 1);
    *entry = (CachedTexture){*picture, form,
                             (Texture){.target = form.target,
                                       .format = form.format,
                                       .width = picture->width,
                                       .height = picture->height,
                                       .slices = picture->slices,
                                       .has_mipmaps = form.has_mipmaps},
                             SIZE_MAX};
    texture_allocate(&entry->texture, cache->gpu);
    const char *doing = arena_format(&cache->gpu->arena, "making a %d x %d texture", picture->width,
                                     picture->height);
    if (!gl_check(diag, doing) ||
        (!picture_sequence(&entry->picture) && !upload_slices(entry, diag)))
        return NULL;
    *LIST_PUSH(&cache->gpu->arena, &cache->entries) = entry;
    return &entry->texture;
}

static size_t most_earlier(const TextureCache *cache, const Sequence *sequence) {
    int most = 0;
    for (size_t i = 0; i < cache->entries.count; i++) {
        const Picture *picture = &cache->entries.items[i]->picture;
        if (picture->earlier > most && picture_sequence(picture) &&
            string_equals(picture_sequence(picture)->path, sequence->path))
            most = picture->earlier;
    }
    return (size_t)most;
}

// A pipe can have only one reader.
static Player *find_player(TextureCache *cache, const Sequence *sequence, const void *clock) {
    for (size_t i = 0; i < cache->players.count; i++) {
        const Playing *playing = &cache->players.items[i];
        if (string_equals(playing->sequence->path, sequence->path) &&
            (playing->clock == clock || sequence->frame_count == SEQUENCE_ENDLESS))
            return playing->player;
    }
    Playing *playing = LIST_PUSH(&cache->gpu->arena, &cache->players);
    *playing = (Playing){sequence, clock, player_create(sequence, most_earlier(cache, sequence))};
    return playing->player;
}

static const Image *read_frame(TextureCache *cache, const Sequence *sequence, const void *clock,
                               int earlier, const Scene *scene) {
    if (cache->faults.errors || cache->pipe_has_ended)
        return NULL;
    cache->on_wait(cache->context, true);
    const Image *frame = player_frame(find_player(cache, sequence, clock),
                                      sequence_frame_at(sequence, scene->time, scene->frame),
                                      (size_t)earlier, &cache->faults);
    cache->on_wait(cache->context, false);
    cache->pipe_has_ended = !frame && !cache->faults.errors;
    return frame;
}

void texture_cache_reach(TextureCache *cache, const Sequence *sequence, const Scene *scene) {
    read_frame(cache, sequence, NULL, 0, scene);
}

static void show_frame(TextureCache *cache, CachedTexture *entry, const Scene *scene) {
    size_t number = sequence_frame_at(picture_sequence(&entry->picture), scene->time, scene->frame);
    const Image *frame = number == entry->frame
                             ? NULL
                             : read_frame(cache, picture_sequence(&entry->picture),
                                          entry->picture.clock, entry->picture.earlier, scene);
    if (!frame)
        return;
    upload(entry, frame, 0);
    texture_update_mipmaps(&entry->texture);
    entry->frame = number;
}

bool texture_cache_has_sequence(const TextureCache *cache) {
    for (size_t i = 0; i < cache->entries.count; i++) {
        if (picture_sequence(&cache->entries.items[i]->picture))
            return true;
    }
    return false;
}

void texture_cache_refresh(TextureCache *cache, const Texture *texture, const Scene *scene) {
    for (size_t i = 0; i < cache->entries.count; i++) {
        CachedTexture *entry = cache->entries.items[i];
        if (&entry->texture == texture && picture_sequence(&entry->picture))
            show_frame(cache, entry, scene);
    }
}

void texture_cache_finish(TextureCache *cache) {
    for (size_t i = 0; i < cache->players.count; i++)
        player_destroy(cache->players.items[i].player);
    diag_finish(&cache->faults);
}
