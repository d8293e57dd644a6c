// Draws or loads every frame of a planned sheet, and keeps them as tiles.
#pragma once

#include "render/renderer.h"
#include "sheet/sheet.h"

typedef struct GatherSettings {
    Studio *studio; // a sheet of folders never opens it
    int threads;
    void (*on_frame)(void *context); // one at a time
    void *context;
} GatherSettings;

bool sheet_gather(Sheet *sheet, const GatherSettings *settings, Diag *diag);
