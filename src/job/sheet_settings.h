// A job's "sheet" object.
#pragma once

#include "param/param.h"

typedef struct SheetSettings {
    int columns;
} SheetSettings;

extern const ParamTable sheet_settings_table;
