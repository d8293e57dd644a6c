#include "job/test_settings.h"

static const Param test_params[] = {
    {PARAM(TestSettings, tolerance, NUMBER, "2",
           "A pixel differs when one of its channels is further than this from the golden's."),
     .unit = "8-bit levels", .max = 255},
    {PARAM(TestSettings, max_pixels, INT, "0", "How many pixels may differ."), .max = INFINITY},
    {0},
};

const ParamTable test_settings_table = {
    .name = "test",
    .doc = "How `glbake test` judges the job.",
    .params = test_params,
};
