// A comparison as the members of a JSON object, alike for `diff` and for `test`.
#pragma once

#include "compare/compare.h"

#include <cJSON.h>

void comparison_add_to_json(const Comparison *comparison, cJSON *object);
