// Told when the driver is at work, since a call that hangs or crashes never returns to say so.
#pragma once

#include "base/steps.h"
#include "gl/context.h"

typedef struct DriverWork {
    const char *job_path;
    const char *doing;        // such as "making a context"
    bool runs_users_shader;   // the only kind that may never end
    const DriverInfo *driver; // NULL until there is one
} DriverWork;

// `begin` may be called again before `end`, to start the clock afresh. Each thread that calls the
// driver makes its own calls. A zeroed Watch does nothing.
typedef struct Watch {
    void (*begin)(const DriverWork *work);
    void (*end)(void);
    double seconds;         // that the driver may take, or 0 for any
    StepWatcher simulation; // on its way to one frame
} Watch;

static inline void watch_begin(const Watch *watch, DriverWork work) {
    if (watch->begin)
        watch->begin(&work);
}

static inline void watch_end(const Watch *watch) {
    if (watch->end)
        watch->end();
}
