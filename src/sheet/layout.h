// Gives every tile a place on a page, in a grid or packed, and holds a sheet to its limits.
#pragma once

#include "sheet/sheet.h"

// Before drawing. A grid's pages follow from the plan alone, so they are made and checked here.
bool sheet_lay_out_early(Sheet *sheet, Diag *diag);

// What the tiles of a packed sheet add up to so far. Starts zeroed.
typedef struct TileTotals {
    double area; // with extrusion and padding
} TileTotals;

// While drawing: refuses the first trimmed frame with which a packed sheet cannot be made.
bool layout_admit_tile(const SheetSettings *settings, TileTotals *totals, const Clip *clip,
                       size_t number, const Image *tile, Diag *diag);

// After drawing.
bool sheet_lay_out(Sheet *sheet, Diag *diag);
