// The values that a parameter of a shader may be given.
#pragma once

#include "param/param.h"

typedef PARAM_ITEMS(double) RangeNumbers;

typedef struct Range {
    Field value, fallback;
    RangeNumbers min, max; // one for each component, or one for all; none if there is no bound
    RangeNumbers choices;
    Track usual; // the numbers of `fallback`, which are allowed whatever the bounds are
} Range;

// It has "default", and something that limits it.
bool range_is_given(Field object);

// Fills in all but `usual`.
bool range_read(Reader *reader, Field object, Range *range);

// Checks every key of a track whose numbers start at the component `first`, and keeps an ease
// from overshooting the bounds. Errors are at `field`.
bool range_apply(Reader *reader, const Range *range, Field field, const char *name, size_t first,
                 Track *track);
