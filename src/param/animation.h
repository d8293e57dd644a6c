// Reads a Track from a plain value or from {"keys": [[time, value], ...], ...}.
#pragma once

#include "param/param.h"

extern const ParamTable animation_table;

typedef LIST(double) NumberList;

// Appends the numbers of one value to `out`.
typedef bool KeyReader(Reader *reader, Field value, void *context, NumberList *out);

// The track is left unbounded.
bool animation_read(Reader *reader, Field field, KeyReader *read_key, void *context, Track *track);

// The same for a numeric parameter, with its type and bounds.
bool animation_read_param(Reader *reader, Field field, const Param *param, Track *track);
