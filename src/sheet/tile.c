#include "sheet/tile.h"

#include "base/random.h"
#include "post/float_image.h"
#include "sheet/bleed.h"

#include <endian.h>
#include <libdeflate.h>
#include <string.h>
#include <sys/param.h>

// A cut through the last three levels of a fade cannot be seen.
#define FAINT_BITS 0x03030303U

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
    return bottom ? (Rect){left, top, right - left, bottom - top} : (Rect){0};
}

Rect tile_find_visible(const Image *picture) {
    return find_content(picture, ~FAINT_BITS);
}

static unsigned strongest_channel(uint32_t pixel) {
    return MAX(MAX(pixel & 0xFF, pixel >> 8 & 0xFF), MAX(pixel >> 16 & 0xFF, pixel >> 24));
}

static uint64_t sum_amount(const Image *picture, uint32_t shows) {
    uint64_t sum = 0;
    for (size_t i = 0; i < image_size(picture) / 4; i++)
        sum += strongest_channel(pixel_row(picture, 0)[i] & shows);
    return sum;
}

// An edge is cut if, `inset` pixels in, more than a share of it is above a level.
typedef struct CutRule {
    size_t inset;
    double level, share;
} CutRule;

// A fade leaves the border itself clear, and is there to hide sparks and thin smoke. A body of a
// quarter of full strength still looks square under it. Pixel art is cut further in, by its
// threshold.
static CutRule cut_rule(TileRecipe recipe) {
    if (recipe.edge_fade <= 0)
        return (CutRule){.level = FAINT_BITS & 0xFF};
    double inset = ceil(recipe.edge_fade / (recipe.is_pixel_art ? 1 : 3));
    double weight = float_image_fade_weight((float)(inset / recipe.edge_fade));
    return (CutRule){(size_t)inset, UINT8_MAX * weight / 4, 1.0 / 16};
}

static unsigned find_cut_edges(const Image *picture, uint32_t shows, CutRule rule) {
    if (2 * rule.inset >= (size_t)MIN(picture->width, picture->height))
        return 0;
    size_t stride = (size_t)picture->width;
    size_t width = stride - 2 * rule.inset;
    size_t height = (size_t)picture->height - 2 * rule.inset;
    const uint32_t *corner = pixel_row(picture, (int)rule.inset) + rule.inset;
    const struct {
        Edge edge;
        size_t first, step, count;
    } sides[] = {{EDGE_LEFT, 0, stride, height},
                 {EDGE_TOP, 0, 1, width},
                 {EDGE_RIGHT, width - 1, stride, height},
                 {EDGE_BOTTOM, (height - 1) * stride, 1, width}};
    unsigned edges = 0;
    bool has_gap = false;
    for (size_t side = 0; side < COUNT_OF(sides); side++) {
        double strong = 0;
        for (size_t i = 0; i < sides[side].count; i++) {
            uint32_t pixel = corner[sides[side].first + i * sides[side].step] & shows;
            strong += strongest_channel(pixel) > rule.level;
            has_gap |= !pixel;
        }
        edges |= strong > (double)sides[side].count * rule.share ? sides[side].edge : 0;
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

Cel tile_make(Image *picture, TileRecipe recipe) {
    uint32_t shows = recipe.is_straight ? htole32(0xFF000000U) : UINT32_MAX;
    Cel cel = {.cut_off = find_cut_edges(picture, shows, cut_rule(recipe))};
    if (recipe.trims) {
        Rect content = find_content(picture, shows);
        crop(picture, content.width ? content : (Rect){0, 0, 1, 1});
        cel.x = content.x;
        cel.y = content.y;
    }
    if (recipe.is_straight && !image_is_opaque(picture))
        image_bleed(picture);
    cel.amount = sum_amount(picture, shows);
    cel.hash = random_key((uint64_t)picture->width,
                          libdeflate_crc32(0, picture->pixels, image_size(picture)));
    return cel;
}
