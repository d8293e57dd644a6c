// A clip's job, loaded again with the changes that the sheet makes to it.
#pragma once

#include "render/frames.h"
#include "sheet/sheet.h"

// What the frames of a sheet are drawn with.
typedef struct SheetDrawing {
    RenderContext *render_context; // a sheet of folders never opens it
    int threads;
    void (*on_frame)(void *context); // for each frame that is kept, one at a time
    void *context;
} SheetDrawing;

// A copy of the first list with the second after it.
Overrides overrides_join(Arena *arena, Overrides first, Overrides second);

// Under the command line's overrides, then the clip's, then `extra`. The arena must outlive the
// job. NULL after reporting why not.
Job *clip_job_create(const Clip *clip, Overrides extra, Arena *arena, Diag *diag);
Job *clip_job_create_with_maps(const Clip *clip, Overrides extra, unsigned maps, Arena *arena,
                               Diag *diag);

// Draws every frame of the job, at 8 bits.
bool clip_job_draw(const Job *job, const SheetDrawing *drawing, FrameSink sink, Diag *diag);
