#include "job/sheet_settings.h"

static const Param sheet_params[] = {{0}};

const ParamTable sheet_settings_table = {
    .name = "sheet",
    .doc = "How `glbake sheet` lays the job out.",
    .params = sheet_params,
};
