#include "sheet/gather.h"

#include "render/frames.h"
#include "sheet/folder.h"
#include "sheet/layout.h"
#include "sheet/tile.h"

#include <stdlib.h>
#include <string.h>

typedef struct Gatherer {
    Sheet *sheet;
    const GatherSettings *settings;
    size_t *buckets; // tiles by hash, open addressed: each is an index plus one, or 0
    size_t bucket_count;
    TileTotals totals;

    Clip *clip;
    TileRecipe recipe;
    unsigned cut_edges;
    size_t cut_frames, first_cut_frame;
} Gatherer;

static void process_frame(void *context, Frame *frame) {
    const Gatherer *gatherer = context;
    TileFacts facts = tile_make(&frame->picture, gatherer->recipe);
    text_append(&frame->bytes, &facts, sizeof facts);
}

static bool tile_equals(const Tile *tile, const Image *picture, uint64_t hash) {
    return tile->hash == hash && tile->picture.width == picture->width &&
           tile->picture.height == picture->height &&
           memcmp(tile->picture.pixels, picture->pixels, image_size(picture)) == 0;
}

// The bucket of an equal tile, or the free one where this tile belongs.
static size_t *find_bucket(const Gatherer *gatherer, const Image *picture, uint64_t hash) {
    const Tile *tiles = gatherer->sheet->tiles.items;
    size_t at = hash % gatherer->bucket_count;
    while (gatherer->buckets[at] && !tile_equals(&tiles[gatherer->buckets[at] - 1], picture, hash))
        at = (at + 1) % gatherer->bucket_count;
    return &gatherer->buckets[at];
}

// Takes the frame's picture, unless an equal tile is there already. Returns the tile's index.
static size_t keep_tile(Gatherer *gatherer, Frame *frame, uint64_t hash) {
    Sheet *sheet = gatherer->sheet;
    if (sheet->settings.pack) {
        size_t *bucket = find_bucket(gatherer, &frame->picture, hash);
        if (*bucket)
            return *bucket - 1;
        *bucket = sheet->tiles.count + 1;
        layout_admit_tile(&sheet->settings, &gatherer->totals, gatherer->clip, frame->number,
                          &frame->picture, &frame->diag);
    }
    *LIST_PUSH(&sheet->arena, &sheet->tiles) = (Tile){.picture = frame->picture, .hash = hash};
    frame->picture = (Image){0};
    return sheet->tiles.count - 1;
}

static void commit_frame(void *context, Frame *frame) {
    Gatherer *gatherer = context;
    TileFacts facts;
    memcpy(&facts, frame->bytes.data, sizeof facts);
    gatherer->clip->cels[frame->number] =
        (Cel){keep_tile(gatherer, frame, facts.hash), facts.x, facts.y};
    if (facts.cut_off && !gatherer->cut_frames++)
        gatherer->first_cut_frame = frame->number;
    gatherer->cut_edges |= facts.cut_off;
    gatherer->settings->on_frame(gatherer->settings->context);
}

static bool gather_folder(Gatherer *gatherer, Diag *diag) {
    bool ok = true;
    for (size_t i = 0; i < gatherer->clip->frame_count && ok; i++) {
        Frame frame = {.number = i};
        if (folder_load_frame(gatherer->clip, i, !gatherer->recipe.is_straight, &frame.picture,
                              &frame.diag)) {
            process_frame(gatherer, &frame);
            commit_frame(gatherer, &frame);
        }
        ok = !frame.diag.errors;
        diag_merge(diag, &frame.diag);
        image_finish(&frame.picture);
        text_finish(&frame.bytes);
        diag_finish(&frame.diag);
    }
    return ok;
}

// The command line's options, then the clip's seed and the sheet's alpha.
static JobOptions clip_options(const Clip *clip, SheetAlpha alpha, Arena *arena) {
    JobOptions options = *clip->file->options;
    options.overrides = (Overrides){0};
    for (size_t i = 0; i < clip->file->options->overrides.count; i++)
        *LIST_PUSH(arena, &options.overrides) = clip->file->options->overrides.items[i];
    if (clip->seed)
        *LIST_PUSH(arena, &options.overrides) = (Override){"seed", clip->seed, "--variants"};
    if (alpha != SHEET_STRAIGHT || !clip->is_straight)
        *LIST_PUSH(arena, &options.overrides) =
            (Override){"alpha", alpha == SHEET_STRAIGHT ? "straight" : "premultiplied", "--alpha"};
    return options;
}

static bool gather_job(Gatherer *gatherer, Diag *diag) {
    const Clip *clip = gatherer->clip;
    Arena scratch = {0};
    JobOptions options = clip_options(clip, gatherer->sheet->settings.alpha, &scratch);
    JobFile borrowed = *clip->file;
    borrowed.options = &options;
    Job *job = job_create(&borrowed, clip->case_index, diag);
    Renderer *renderer = job ? renderer_create(gatherer->settings->studio, job, 8, diag) : NULL;
    FrameSink sink = {gatherer, process_frame, commit_frame, gatherer->settings->threads};
    bool ok = renderer && frames_render(renderer, (FrameRange){0, clip->frame_count}, &sink, diag);
    renderer_destroy(renderer);
    job_destroy(job);
    arena_finish(&scratch);
    return ok;
}

static void warn_of_cut_edges(const Gatherer *gatherer, Diag *diag) {
    static const char *const names[] = {"left", "top", "right", "bottom"};
    const Clip *clip = gatherer->clip;
    Text edges = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (gatherer->cut_edges & 1U << i)
            text_format(&edges, "%s%s", edges.length ? ", " : "", names[i]);
    }
    if (edges.length)
        diag_warning(diag, IN_FILE(clip->path),
                     "\"%s\" touches the frame's edge (%s) in %zu of %zu frame%s, first in frame "
                     "%zu, and may look cut off",
                     clip->name, edges.data, gatherer->cut_frames, clip->frame_count,
                     plural(clip->frame_count), gatherer->first_cut_frame);
    text_finish(&edges);
}

static bool gather_clip(Gatherer *gatherer, Clip *clip, Diag *diag) {
    Sheet *sheet = gatherer->sheet;
    clip->cels = ARENA_NEW(&sheet->arena, Cel, clip->frame_count);
    gatherer->clip = clip;
    gatherer->recipe =
        (TileRecipe){.trims = sheet->settings.pack,
                     .is_straight = sheet->settings.alpha == SHEET_STRAIGHT && !clip->is_data};
    gatherer->cut_edges = 0;
    gatherer->cut_frames = 0;
    bool ok = clip->file ? gather_job(gatherer, diag) : gather_folder(gatherer, diag);
    if (ok)
        warn_of_cut_edges(gatherer, diag);
    return ok;
}

bool sheet_gather(Sheet *sheet, const GatherSettings *settings, Diag *diag) {
    Gatherer gatherer = {
        .sheet = sheet, .settings = settings, .bucket_count = 2 * sheet->frame_count + 1};
    gatherer.buckets = memory_zeroed(gatherer.bucket_count, sizeof(size_t));
    bool ok = true;
    for (size_t i = 0; i < sheet->clips.count && ok; i++)
        ok = gather_clip(&gatherer, &sheet->clips.items[i], diag);
    free(gatherer.buckets);
    return ok;
}
