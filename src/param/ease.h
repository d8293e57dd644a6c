// The curves that an animation may follow between two keys.
#pragma once

enum { EASE_LINEAR, EASE_STEP };

// An ease is an index into this list, which ends with NULL.
extern const char *const ease_names[];

// `progress` runs from 0 to 1. The back and elastic curves overshoot that range.
double ease_apply(int ease, double progress);
