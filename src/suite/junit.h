// A run's results as JUnit XML.
#pragma once

#include "base/diag.h"

#include <cJSON.h>

// `results` is the document that --json prints.
bool junit_write(const cJSON *results, const char *path, Diag *diag);
