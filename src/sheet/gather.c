#include "sheet/gather.h"

#include "sheet/folder.h"
#include "sheet/layout.h"
#include "sheet/maps.h"
#include "sheet/tile.h"
#include "sheet/warnings.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

typedef struct Gatherer {
    Sheet *sheet;
    const SheetDrawing *drawing;
    size_t *buckets; // tiles by hash, open addressed: each is an index plus one, or 0
    size_t bucket_count;
    TileTotals totals;

    Clip *clip;
    TileRecipe recipe;
    const Job *job; // while it is drawn
    Cel ending[2];
} Gatherer;

static void process_frame(void *context, Frame *frame) {
    const Gatherer *gatherer = context;
    const Job *job = gatherer->job;
    TileRecipe recipe = gatherer->recipe;
    if (job) {
        double time = job_frame_time(job, frame->number);
        recipe.edge_fade = track_number(&job->post.edge_fade, time) * job->scale;
        recipe.is_pixel_art = job->post.pixel_art.is_on;
    }
    Cel cel = tile_make(&frame->picture, recipe);
    if (job && job->setup.maps)
        tile_make_maps(frame->maps, &gatherer->sheet->settings,
                       (Rect){cel.x, cel.y, frame->picture.width, frame->picture.height});
    text_append(&frame->bytes, &cel, sizeof cel);
}

static bool pictures_equal(const Image *a, const Image *b) {
    return image_has_size_of(a, b) &&
           (!a->pixels || memcmp(a->pixels, b->pixels, image_size(a)) == 0);
}

// Frames that look alike may still move differently.
static bool tile_equals(const Tile *tile, const Frame *frame, uint64_t hash) {
    bool equals = tile->hash == hash && pictures_equal(&tile->picture, &frame->picture);
    for (int i = 0; i < CHANNEL_COUNT && equals; i++)
        equals = pictures_equal(&tile->maps[i], &frame->maps[i]);
    return equals;
}

// The bucket of an equal tile, or the free one where this tile belongs.
static size_t *find_bucket(const Gatherer *gatherer, const Frame *frame, uint64_t hash) {
    const Tile *tiles = gatherer->sheet->tiles.items;
    size_t at = hash % gatherer->bucket_count;
    while (gatherer->buckets[at] && !tile_equals(&tiles[gatherer->buckets[at] - 1], frame, hash))
        at = (at + 1) % gatherer->bucket_count;
    return &gatherer->buckets[at];
}

// Takes the frame's picture, unless an equal tile is there already. Returns the tile's index.
static size_t keep_tile(Gatherer *gatherer, Frame *frame, uint64_t hash) {
    Sheet *sheet = gatherer->sheet;
    if (sheet->settings.pack) {
        size_t *bucket = find_bucket(gatherer, frame, hash);
        if (*bucket)
            return *bucket - 1;
        *bucket = sheet->tiles.count + 1;
        layout_admit_tile(&sheet->settings, &gatherer->totals, gatherer->clip, frame->number,
                          &frame->picture, &frame->diag);
    }
    Tile *tile = LIST_PUSH(&sheet->arena, &sheet->tiles);
    *tile = (Tile){.picture = frame->picture, .hash = hash};
    memcpy(tile->maps, frame->maps, sizeof tile->maps);
    memset(frame->maps, 0, sizeof frame->maps);
    frame->picture = (Image){0};
    return sheet->tiles.count - 1;
}

static void commit_frame(void *context, Frame *frame) {
    Gatherer *gatherer = context;
    Cel *cel = &gatherer->clip->cels[frame->number];
    memcpy(cel, frame->bytes.data, sizeof *cel);
    cel->tile = keep_tile(gatherer, frame, cel->hash);
    gatherer->clip->fullest = MAX(gatherer->clip->fullest, cel->amount);
    gatherer->drawing->on_frame(gatherer->drawing->context);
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

// `times` is a list as JSON, or NULL for the clip's own.
static bool draw_job(Gatherer *gatherer, const char *times, void (*commit)(void *, Frame *),
                     Diag *diag) {
    SheetAlpha alpha = gatherer->sheet->settings.alpha;
    Arena scratch = {0};
    Overrides extra = {0};
    if (alpha != SHEET_STRAIGHT || !gatherer->clip->is_straight)
        *LIST_PUSH(&scratch, &extra) =
            (Override){"alpha", alpha == SHEET_STRAIGHT ? "straight" : "premultiplied", "--alpha"};
    if (times)
        *LIST_PUSH(&scratch, &extra) = (Override){"time", times, "--resample"};
    unsigned maps = times ? 0 : maps_drawn(&gatherer->sheet->settings);
    Job *job = clip_job_create_with_maps(gatherer->clip, extra, maps, &scratch, diag);
    gatherer->job = job;
    FrameSink sink = {.context = gatherer, .process = process_frame, .commit = commit};
    bool ok = job && clip_job_draw(job, gatherer->drawing, sink, diag);
    gatherer->job = NULL;
    job_destroy(job);
    arena_finish(&scratch);
    return ok;
}

static void commit_ending(void *context, Frame *frame) {
    memcpy(&((Gatherer *)context)->ending[frame->number], frame->bytes.data, sizeof(Cel));
}

static bool check_ending(Gatherer *gatherer, Diag *diag) {
    const Clip *clip = gatherer->clip;
    if (!clip_may_end_early(clip))
        return true;
    if (clip->is_resampled && !draw_job(gatherer, clip->ending, commit_ending, diag))
        return false;
    warn_of_early_end(
        clip, clip->is_resampled ? gatherer->ending : &clip->cels[clip->frame_count - 2], diag);
    return true;
}

static bool gather_clip(Gatherer *gatherer, Clip *clip, Diag *diag) {
    Sheet *sheet = gatherer->sheet;
    clip->cels = ARENA_NEW(&sheet->arena, Cel, clip->frame_count);
    gatherer->clip = clip;
    gatherer->recipe =
        (TileRecipe){.trims = sheet->settings.pack,
                     .is_straight = sheet->settings.alpha == SHEET_STRAIGHT && !clip->is_data};
    if (!(clip->file ? draw_job(gatherer, NULL, commit_frame, diag)
                     : gather_folder(gatherer, diag)))
        return false;
    warn_of_cut_edges(clip, diag);
    return check_ending(gatherer, diag);
}

bool sheet_gather(Sheet *sheet, const SheetDrawing *drawing, Diag *diag) {
    Gatherer gatherer = {
        .sheet = sheet, .drawing = drawing, .bucket_count = 2 * sheet->frame_count + 1};
    gatherer.buckets = memory_zeroed(gatherer.bucket_count, sizeof(size_t));
    bool ok = true;
    for (size_t i = 0; i < sheet->clips.count && ok; i++)
        ok = gather_clip(&gatherer, &sheet->clips.items[i], diag);
    for (size_t i = 0; i < sheet->clips.count && ok; i++) {
        const Clip *clip = &sheet->clips.items[i];
        if (!clip->variant)
            warn_of_equal_variants(clip, sheet_count_variants(sheet, clip), diag);
    }
    free(gatherer.buckets);
    if (ok)
        sheet_settle_maps(sheet);
    return ok;
}
