// What would make a job's goldens guard more.
#pragma once

#include "suite/frame_check.h"

// After a run of the check, with the renderer that it used.
void advice_add(const FrameCheck *check, const Renderer *renderer);

// The closing summary of the advice in a run's verdicts; nothing if there is none.
void advice_summarise(const cJSON *verdicts, Text *out);
