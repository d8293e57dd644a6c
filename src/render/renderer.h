// Draws one job's frames, on the thread that has the GL context.
#pragma once

#include "job/job.h"
#include "layers/canvas.h"
#include "render/watch.h"

// What every job of a process is drawn with.
typedef struct RenderContext {
    Contexts contexts;
    Watch watch; // may be zeroed
} RenderContext;

// Makes the usual context current, under the watch. NULL after reporting why there is none.
const DriverInfo *render_context_open(RenderContext *render_context, DesktopNeed need, Diag *diag);

typedef struct Renderer Renderer;

// Compiles and binds everything, for pictures of `depth` bits a channel. The job must outlive the
// renderer. NULL after reporting all faults.
Renderer *renderer_create(RenderContext *render_context, const Job *job, int depth, Diag *diag);
void renderer_destroy(Renderer *renderer);

// Whether renderers on other threads would help with its frames. They would not on a GPU, or where
// each would have to go through the others' frames too.
bool renderer_can_have_twins(const Renderer *renderer);

// One that draws the same, on this thread. It fills in the zeroed render context, whose contexts
// are to be finished after it. NULL if that cannot be had. `number` counts the twins, from 1.
Renderer *renderer_create_twin(const Renderer *renderer, RenderContext *render_context, int number);

double renderer_setup_seconds(const Renderer *renderer); // that it took to compile and bind
const Watch *renderer_watch(const Renderer *renderer);
const Job *renderer_job(const Renderer *renderer);
Image renderer_header(const Renderer *renderer); // of its pictures
const UniformUse *renderer_uniform_use(const Renderer *renderer);

// Makes a new picture of the job at that time. The picture is left zeroed on failure, and past the
// end of an open-ended job.
bool renderer_draw(Renderer *renderer, double time, Image *picture, Diag *diag);

// Also makes the job's maps, as maps.h describes them, for the caller to free. The next frame is
// `interval` seconds later.
bool renderer_draw_with_maps(Renderer *renderer, double time, double interval, Image *picture,
                             Image maps[CHANNEL_COUNT], Diag *diag);

// Draws the frame for the inspector alone. The job's variation must have VARIATION_RAW.
bool renderer_inspect(Renderer *renderer, double time, Inspector inspector, Diag *diag);

// Zeroed, it is the frame as the layers leave it, before finishing.
typedef struct FloatSource {
    size_t layer;
    const char *pass, *output; // of that layer; NULL for the pass's first output
    bool is_layers_own;        // what that layer wrote. The job must have VARIATION_RAW
} FloatSource;

// Draws the frame, with a renderer of 16 bits. On failure `floats` is left zeroed.
bool renderer_read_floats(Renderer *renderer, double time, FloatSource source, Floats *floats,
                          Diag *diag);
