#include "sheet/page.h"

#include "base/path.h"
#include "base/queue.h"
#include "image/png_write.h"
#include "image/webp_write.h"
#include "sheet/maps.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define ALPHA_BITS htole32(0xFF000000U)
#define MOST_BYTES_AT_ONCE (512 * MIB)

typedef struct PageTask {
    size_t page;
    Channel channel;
    uint32_t keep, set; // the bits of each pixel
    Text *out;
    Diag faults;
} PageTask;

typedef struct Encoder {
    const Sheet *sheet;
    PageEncoding encoding;
    Diag *diag;
    LIST(const Tile *) *tiles; // of each page
} Encoder;

bool page_is_webp(const char *path) {
    return path_has_extension(path, ".webp");
}

// The part of the page that a tile writes. In a straight sheet or a map that takes in its half of
// the padding, which gets the edge's colour with no alpha, as if it had been bled.
static Rect reach_of(const Tile *tile, Channel channel, const SheetSettings *settings,
                     const Image *page) {
    int padding =
        settings->alpha == SHEET_STRAIGHT || channel != CHANNEL_COLOR ? settings->padding : 0;
    int before = settings->extrude + padding / 2;
    int after = settings->extrude + padding - padding / 2;
    int left = MAX(tile->x - before, 0);
    int top = MAX(tile->y - before, 0);
    return (Rect){left, top, MIN(tile->x + tile->picture.width + after, page->width) - left,
                  MIN(tile->y + tile->picture.height + after, page->height) - top};
}

static void draw_tile(Image *page, const Tile *tile, Channel channel,
                      const SheetSettings *settings) {
    const Image *picture = channel == CHANNEL_COLOR ? &tile->picture : &tile->maps[channel];
    Rect reach = reach_of(tile, channel, settings, page);
    for (int y = reach.y - tile->y; y < reach.y + reach.height - tile->y; y++) {
        int nearest_y = MAX(0, MIN(y, picture->height - 1));
        const uint32_t *from = (const uint32_t *)image_row(picture, nearest_y);
        uint32_t *to = (uint32_t *)image_row(page, tile->y + y) + tile->x;
        for (int x = reach.x - tile->x; x < reach.x + reach.width - tile->x; x++) {
            if (x == 0 && y == nearest_y) {
                memcpy(to, from, image_row_size(picture));
                x = picture->width - 1;
                continue;
            }
            int nearest_x = MAX(0, MIN(x, picture->width - 1));
            bool is_extruded = MAX(abs(x - nearest_x), abs(y - nearest_y)) <= settings->extrude;
            to[x] = is_extruded ? from[nearest_x] : from[nearest_x] & ~ALPHA_BITS;
        }
    }
}

static void encode_page(void *context, void *item) {
    const Encoder *encoder = context;
    PageTask *task = item;
    const Page *page = &encoder->sheet->pages.items[task->page];
    Image picture;
    image_init(&picture, page->width, page->height, 8);
    uint32_t *pixels = (uint32_t *)picture.pixels;
    size_t count = image_size(&picture) / 4;
    uint32_t neutral = map_neutral_pixel(task->channel);
    for (size_t i = 0; neutral && i < count; i++)
        pixels[i] = neutral;
    for (size_t i = 0; i < encoder->tiles[task->page].count; i++)
        draw_tile(&picture, encoder->tiles[task->page].items[i], task->channel,
                  &encoder->sheet->settings);
    for (size_t i = 0; (task->keep != UINT32_MAX || task->set) && i < count; i++)
        pixels[i] = (pixels[i] & task->keep) | task->set;
    const PageEncoding *encoding = &encoder->encoding;
    if (page_is_webp(encoding->path))
        image_encode_webp(&picture, encoding->compression, IN_FILE(encoding->path), task->out,
                          &task->faults);
    else
        image_encode_png(&picture, encoding->compression, task->out);
    image_finish(&picture);
}

static void write_page(void *context, void *item) {
    PageTask *task = item;
    diag_merge(((Encoder *)context)->diag, &task->faults);
    diag_finish(&task->faults);
    free(task);
}

// Does the task to every page, and moves `out` past their pictures.
static void push_pages(Queue *queue, const Sheet *sheet, PageTask task, Text **out) {
    for (; task.page < sheet->pages.count; task.page++) {
        const Page *page = &sheet->pages.items[task.page];
        PageTask *copy = memory_zeroed(1, sizeof task);
        *copy = task;
        copy->out = (*out)++;
        queue_push(queue, copy, (size_t)page->width * (size_t)page->height * 4);
    }
}

bool sheet_encode_pages(const Sheet *sheet, PageEncoding encoding, Text *pictures, Diag *diag) {
    size_t errors = diag->errors;
    Arena scratch = {0};
    Encoder encoder = {sheet, encoding, diag,
                       arena_alloc(&scratch, sheet->pages.count, sizeof *encoder.tiles)};
    for (const Tile *tile = sheet->tiles.items; tile < sheet->tiles.items + sheet->tiles.count;
         tile++)
        *LIST_PUSH(&scratch, &encoder.tiles[tile->page]) = tile;
    Queue *queue = queue_create(
        &(QueueSettings){encoding.threads, MOST_BYTES_AT_ONCE, &encoder, encode_page, write_page});
    bool is_split = sheet->settings.alpha == SHEET_SPLIT;
    push_pages(queue, sheet, (PageTask){.keep = is_split ? ALPHA_BITS : UINT32_MAX}, &pictures);
    if (is_split)
        push_pages(queue, sheet, (PageTask){.keep = UINT32_MAX, .set = ALPHA_BITS}, &pictures);
    FOR_EACH_CHANNEL (channel, maps_written(&sheet->settings)) {
        uint32_t set = map_neutral_pixel(channel) & ALPHA_BITS;
        push_pages(queue, sheet, (PageTask){.channel = channel, .keep = UINT32_MAX, .set = set},
                   &pictures);
    }
    queue_destroy(queue);
    arena_finish(&scratch);
    return diag->errors == errors;
}
