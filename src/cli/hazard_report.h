// What `check --portability` says and writes.
#pragma once

#include "render/portability.h"

#include <cJSON.h>

typedef struct HazardReport {
    const char *folder;
    bool prints_text;
    cJSON *found, *not_made;
} HazardReport;

void hazard_report_init(HazardReport *report, const char *folder, bool prints_text);

// Writes the job's pictures, and prints or keeps what there is to say of it under `name`.
void hazard_report_add(HazardReport *report, const Job *job, const char *name,
                       const Portability *result, Diag *diag);

// Moves the lists into the document, or frees them if it is NULL.
void hazard_report_finish(HazardReport *report, cJSON *document);
