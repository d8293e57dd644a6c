#include "sheet/max_rects.h"

#include <stdint.h>

void bin_init(Bin *bin, int width, int height, int least_width, int least_height) {
    bin->spaces[0] = (Space){0, 0, width, height};
    bin->count = 1;
    bin->least_width = least_width;
    bin->least_height = least_height;
}

static bool holds(Space space, int width, int height) {
    return space.right - space.left >= width && space.bottom - space.top >= height;
}

static bool overlaps(Space a, Space b) {
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

static bool contains(Space outer, Space inner) {
    return outer.left <= inner.left && outer.top <= inner.top && outer.right >= inner.right &&
           outer.bottom >= inner.bottom;
}

static int64_t area(Space space) {
    return (int64_t)(space.right - space.left) * (space.bottom - space.top);
}

static void forget_smallest(Bin *bin) {
    size_t smallest = 0;
    for (size_t i = 1; i < bin->count; i++)
        smallest = area(bin->spaces[i]) < area(bin->spaces[smallest]) ? i : smallest;
    bin->spaces[smallest] = bin->spaces[--bin->count];
}

static void add_space(Bin *bin, Space space) {
    if (!holds(space, bin->least_width, bin->least_height))
        return;
    for (size_t i = bin->count; i-- > 0;) {
        if (contains(bin->spaces[i], space))
            return;
        if (contains(space, bin->spaces[i]))
            bin->spaces[i] = bin->spaces[--bin->count];
    }
    if (bin->count == MOST_SPACES)
        forget_smallest(bin);
    bin->spaces[bin->count++] = space;
}

// Each space that the box cuts gives way to its parts on the box's four sides.
static void carve(Bin *bin, Space box) {
    Space cut[MOST_SPACES];
    size_t cut_count = 0;
    for (size_t i = bin->count; i-- > 0;) {
        if (overlaps(bin->spaces[i], box)) {
            cut[cut_count++] = bin->spaces[i];
            bin->spaces[i] = bin->spaces[--bin->count];
        }
    }
    for (const Space *old = cut; old < cut + cut_count; old++) {
        add_space(bin, (Space){old->left, old->top, box.left, old->bottom});
        add_space(bin, (Space){box.right, old->top, old->right, old->bottom});
        add_space(bin, (Space){old->left, old->top, old->right, box.top});
        add_space(bin, (Space){old->left, box.bottom, old->right, old->bottom});
    }
}

bool bin_place(Bin *bin, int width, int height, Space *place) {
    const Space *best = NULL;
    for (const Space *space = bin->spaces; space < bin->spaces + bin->count; space++) {
        if (holds(*space, width, height) && (!best || space->top < best->top ||
                                             (space->top == best->top && space->left < best->left)))
            best = space;
    }
    if (!best)
        return false;
    *place = (Space){best->left, best->top, best->left + width, best->top + height};
    carve(bin, *place);
    return true;
}
