// Fills one bin by the MaxRects method. It keeps every largest empty rectangle, so unlike a
// skyline it can go back to a hole under what it has placed.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Past this many the smallest are forgotten, which keeps the time linear in the boxes.
enum { MOST_SPACES = 384 };

typedef struct Space {
    int left, top, right, bottom;
} Space;

typedef struct Bin {
    Space spaces[MOST_SPACES];
    size_t count;
    int least_width, least_height; // of any box to come: a smaller space is of no use
} Bin;

void bin_init(Bin *bin, int width, int height, int least_width, int least_height);

// Takes the highest place, and of those the leftmost. False if there is none.
bool bin_place(Bin *bin, int width, int height, Space *place);
