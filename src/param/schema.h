// JSON Schema (draft 2020-12) from parameter tables.
#pragma once

#include "param/param.h"

#include <cJSON.h>

// The schema of a whole document. Every table that it reaches goes under "$defs", by name.
cJSON *schema_create(const ParamTable *root);

// Adds a table that only a row's own `schema` text refers to.
void schema_define(cJSON *schema, const ParamTable *table);
