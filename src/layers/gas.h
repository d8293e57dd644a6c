// A gas is simulated and drawn on the processor, by gas/. GL only blends the finished picture.
#pragma once

#include "gas/march.h"
#include "layers/canvas.h"

typedef struct GasLayer {
    Layer layer;
    GasSpec spec; // the motion; the rest is the look
    Track density, color, heat_colors, intensity, glow, light, light_color, ambient;
} GasLayer;

extern const ParamTable gas_table;

typedef struct GasRun {
    LayerRun run;
    Gas gas;
    Lighting lighting;
    double lit_time; // that `lighting` was gathered for
    Cell *pixels;    // from the top
    Texture picture;
    Target depths; // a copy that can be read; zeroed if the job has no depth
} GasRun;

// Fills `pixels`, with the scene's channel.
void gas_draw_picture(GasRun *state, const Scene *scene);
