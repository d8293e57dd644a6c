// Packs boxes onto pages, as few and as full as it can find. The same boxes get the same places.
#pragma once

#include "base/arena.h"

#include <stdbool.h>

typedef struct PackBox {
    int width, height; // neither may pass the rules' `side`
    size_t page;
    int x, y;
} PackBox;

typedef struct PackRules {
    int side;    // the longest that a page may have; with `pot`, a power of two
    int padding; // between boxes, and not around the page
    bool pot;
} PackRules;

typedef struct PageSize {
    int width, height;
} PageSize;

typedef LIST(PageSize) PageSizes;

PageSizes pack_boxes(PackBox *boxes, size_t count, PackRules rules, Arena *arena);

// The side of a page whose content is that long.
int pack_page_side(int content, bool pot);
