// What `check --portability` says and writes.
#pragma once

#include "render/portability.h"

#include <cJSON.h>

typedef struct Findings {
    const char *folder;
    bool prints_text;
    cJSON *found, *not_made;
} Findings;

void findings_init(Findings *findings, const char *folder, bool prints_text);

// Writes the job's pictures, and prints or keeps what there is to say of it under `name`.
void findings_report(Findings *findings, const Job *job, const char *name,
                     const Portability *result, Diag *diag);

// Moves the lists into the document, or frees them if it is NULL.
void findings_finish(Findings *findings, cJSON *document);
