// A job's "test" object.
#pragma once

#include "param/param.h"

typedef struct TestSettings {
    double tolerance;
    int max_pixels;
} TestSettings;

extern const ParamTable test_settings_table;
