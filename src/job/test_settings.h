// A job's "test" object.
#pragma once

#include "compare/compare.h"
#include "param/param.h"

typedef struct Probe {
    int at[2];
    double color[4];
    int frame;
    Field field;
} Probe;

// Positions are in the job's own pixels, before --scale.
typedef struct TestSettings {
    CompareSettings compare;
    PARAM_ITEMS(Probe) probes;
    bool golden;
    int bit_depth; // 0 to follow the goldens
    PARAM_ITEMS(const char *) drivers;
} TestSettings;

extern const ParamTable test_settings_table;
