// Colours written as text.
#pragma once

#include "base/suggest.h"

#include <stdbool.h>

// "#rgb", "#rgba", "#rrggbb", "#rrggbbaa" or a CSS name, to straight RGBA from 0 to 1.
bool color_parse(const char *text, double rgba[4]);

void color_offer_names(Suggestion *suggestion);
