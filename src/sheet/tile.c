#include "sheet/tile.h"

#include "base/random.h"
#include "sheet/bleed.h"

#include <endian.h>
#include <libdeflate.h>
#include <string.h>
#include <sys/param.h>

// A cut through the last three levels of a fade cannot be seen.
#define ABOVE_FAINT 0xFCFCFCFCU

static const uint32_t *pixel_row(const Image *picture, int y) {
    return (const uint32_t *)image_row(picture, y);
}

static Rect find_content(const Image *picture, uint32_t shows) {
    int left = picture->width;
    int right = 0;
    int top = picture->height;
    int bottom = 0;
    for (int y = 0; y < picture->height; y++) {
        const uint32_t *row = pixel_row(picture, y);
        uint32_t any = 0;
        for (int x = 0; x < picture->width; x++)
            any |= row[x];
        if (!(any & shows))
            continue;
        top = MIN(top, y);
        bottom = y + 1;
        for (int x = 0; x < left; x++)
            left = row[x] & shows ? x : left;
        for (int x = picture->width; x > right; x--)
            right = row[x - 1] & shows ? x : right;
    }
    return bottom ? (Rect){left, top, right - left, bottom - top} : (Rect){0, 0, 1, 1};
}

static unsigned find_cut_edges(const Image *picture, uint32_t shows) {
    size_t width = (size_t)picture->width;
    size_t height = (size_t)picture->height;
    const struct {
        Edge edge;
        size_t first, step, count;
    } sides[] = {{EDGE_LEFT, 0, width, height},
                 {EDGE_TOP, 0, 1, width},
                 {EDGE_RIGHT, width - 1, width, height},
                 {EDGE_BOTTOM, (height - 1) * width, 1, width}};
    unsigned edges = 0;
    bool has_gap = false;
    for (size_t side = 0; side < COUNT_OF(sides); side++) {
        for (size_t i = 0; i < sides[side].count; i++) {
            uint32_t pixel = pixel_row(picture, 0)[sides[side].first + i * sides[side].step];
            edges |= pixel & shows & ABOVE_FAINT ? sides[side].edge : 0;
            has_gap |= !(pixel & shows);
        }
    }
    return has_gap ? edges : 0;
}

static void crop(Image *picture, Rect to) {
    if (to.width == picture->width && to.height == picture->height)
        return;
    Image cropped;
    image_init_uncleared(&cropped, to.width, to.height, 8);
    for (int y = 0; y < to.height; y++)
        memcpy(image_row(&cropped, y), pixel_row(picture, to.y + y) + to.x,
               image_row_size(&cropped));
    image_finish(picture);
    *picture = cropped;
}

TileFacts tile_make(Image *picture, TileRecipe recipe) {
    uint32_t shows = recipe.is_straight ? htole32(0xFF000000U) : UINT32_MAX;
    TileFacts facts = {.cut_off = find_cut_edges(picture, shows)};
    if (recipe.trims) {
        Rect content = find_content(picture, shows);
        crop(picture, content);
        facts.x = content.x;
        facts.y = content.y;
    }
    if (recipe.is_straight && !image_is_opaque(picture))
        image_bleed(picture);
    if (recipe.trims)
        facts.hash = random_key((uint64_t)picture->width,
                                libdeflate_crc32(0, picture->pixels, image_size(picture)));
    return facts;
}
