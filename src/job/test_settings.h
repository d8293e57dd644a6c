// A job's "test" object.
#pragma once

#include "compare/compare.h"
#include "job/expectations.h"

typedef struct Probe {
    int at[2];
    double color[4];
    Expected value; // if it has one, it has no colour
    double within;
    const char *pass, *output;
    int frame;
    size_t layer; // whose pass or output that is
    Field field;
} Probe;

// Positions are in the job's own pixels, before --scale.
typedef struct TestSettings {
    CompareSettings compare;
    PARAM_ITEMS(Probe) probes;
    Field source;
    Expectations expect;
    bool golden;
    int bit_depth; // 0 to follow the goldens
    PARAM_ITEMS(const char *) drivers;
} TestSettings;

extern const ParamTable test_settings_table;

// Once the layers have loaded: finds the one that each probe of a pass or an output is for.
bool test_settings_place_probes(TestSettings *test, Layer *const *layers, size_t count, Diag *diag);
