// The work that a sheet does on each frame by itself, on any thread.
#pragma once

#include "sheet/sheet.h"

typedef enum Edge { EDGE_LEFT = 1, EDGE_TOP = 2, EDGE_RIGHT = 4, EDGE_BOTTOM = 8 } Edge;

typedef struct TileRecipe {
    bool trims;
    bool is_straight; // else added light, with colour and no alpha, shows too
} TileRecipe;

typedef struct TileFacts {
    int x, y;         // of the tile in the frame
    uint64_t hash;    // of a trimmed tile
    unsigned cut_off; // the Edges that something visible runs into; none if it fills the frame
} TileFacts;

// Turns an 8-bit frame into its tile, in place. An empty frame is trimmed to one pixel.
TileFacts tile_make(Image *picture, TileRecipe recipe);
