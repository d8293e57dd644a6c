// The options of every command that renders.
#pragma once

#include "cli/command.h"
#include "render/frames.h"

typedef struct DriverOptions {
    ContextSettings context;
    double timeout;
} DriverOptions;

#define DRIVER_DEFAULTS                                                                            \
    { .context = {.backend = BACKEND_AUTO, .device = DEVICE_ANY}, .timeout = 120 }

// Their rows describe a JobOptions and a DriverOptions.
extern const Option job_options[];
extern const Option driver_options[];

// Shares the cores among the llvmpipes of so many processes, since it knows of no CPU quota, limit
// on processes or other workers. The user's LP_NUM_THREADS wins.
void set_driver_threads(int processes);

// Installs the watchdog. No context is made until one is needed; end with render_context_leave.
RenderContext render_context_from_options(const DriverOptions *options);

// As the process ends. Freeing Mesa's last context is a tenth of a still's time, so that is done
// only where leaks are looked for.
void render_context_leave(RenderContext *render_context);

// Zeroed, it is the whole.
typedef struct Shard {
    size_t index, count; // the index runs from 1
} Shard;

// The `parse` of an OPTION_CUSTOM row.
const char *shard_parse(Arena *arena, const char *text, void *out);

// The shard's unbroken share of `total` things. The first shards get any that are left over.
FrameRange shard_range(Shard shard, size_t total);

// An Option's `parse` for -u.
const char *uniform_option_parse(Arena *arena, const char *text, void *out);
