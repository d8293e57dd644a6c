// Scripted presses on the picture: they toggle sprites, and are the shaders' mouse.
#pragma once

#include "param/param.h"

// Positions are the job's pixels, from the top left.
typedef struct Touch {
    double time, until;
    double at[2], to[2];
} Touch;

typedef PARAM_ITEMS(Touch) Touches;

extern const ParamTable touch_table;

typedef struct Mouse {
    bool has_moved; // false before the first touch, when the positions mean nothing
    bool is_held;
    bool is_new; // this is the first frame of the press
    double at[2], start[2];
} Mouse;

// Follows the touch that began last.
Mouse touches_mouse(const Touches *touches, double time, double fps);
