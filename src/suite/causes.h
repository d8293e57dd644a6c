// What has changed since a job's goldens were recorded.
#pragma once

#include "suite/record.h"
#include "suite/verdict.h"

typedef struct Changes {
    bool inputs, options, settings, goldens, build, driver;
} Changes;

Changes changes_between(const Record *then, const Record *now);

// Adds a cause to the verdict for each change, naming the files.
void causes_add(Verdict *verdict, const Record *then, const Record *now);
