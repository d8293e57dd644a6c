// Draws a job under varied conditions, to say what will come out otherwise on another driver.
#pragma once

#include "render/renderer.h"

typedef enum HazardKind {
    HAZARD_NAN,
    HAZARD_LOOP_LIMIT,
    HAZARD_PRECISION,
    HAZARD_UNSTABLE,
    HAZARD_UNSET,
    HAZARD_BROWSER,
    HAZARD_KINDS,
} HazardKind;

const char *hazard_kind_name(HazardKind kind);
const char *hazard_advice(HazardKind kind);

// Each is of the first frame that shows it.
typedef struct Hazard {
    HazardKind kind;
    const char *message;
    const char *part; // the layer or pass, as --set spells it; NULL for the whole picture
    size_t frame, pixels;
    int at[2];     // the first pixel of a part, or the worst of the whole picture
    Image picture; // of where; zeroed for a finding about the code, which has a `place` instead
    Place place;
} Hazard;

typedef struct Portability {
    Arena arena;
    LIST(Hazard) hazards;
    const char *not_made[HAZARD_KINDS]; // why not, or NULL for a check that was made
} Portability;

// The job is the file's `index`th chosen case. False after reporting a fault; the
// result must be finished either way.
bool portability_check(Portability *result, RenderContext *render_context, const JobFile *file,
                       size_t index, const Job *job, Diag *diag);
void portability_finish(Portability *result);
