#include "sheet/clip_job.h"

Overrides overrides_join(Arena *arena, Overrides first, Overrides second) {
    Overrides both = {0};
    for (size_t i = 0; i < first.count + second.count; i++)
        *LIST_PUSH(arena, &both) = i < first.count ? first.items[i] : second.items[i - first.count];
    return both;
}

Job *clip_job_create(const Clip *clip, Overrides extra, Arena *arena, Diag *diag) {
    return clip_job_create_with_maps(clip, extra, 0, arena, diag);
}

Job *clip_job_create_with_maps(const Clip *clip, Overrides extra, unsigned maps, Arena *arena,
                               Diag *diag) {
    JobOptions *options = ARENA_NEW(arena, JobOptions, 1);
    *options = *clip->file->options;
    options->maps = maps;
    options->overrides =
        overrides_join(arena, overrides_join(arena, options->overrides, clip->overrides), extra);
    JobFile *file = ARENA_NEW(arena, JobFile, 1);
    *file = *clip->file;
    file->options = options;
    // The plan has reported the job's own warnings, and the user did not write these overrides.
    Diag faults = {0};
    Job *job = job_create(file, clip->case_index, &faults);
    if (!job)
        diag_merge(diag, &faults);
    diag_finish(&faults);
    return job;
}

bool clip_job_draw(const Job *job, const SheetDrawing *drawing, FrameSink sink, Diag *diag) {
    Renderer *renderer = renderer_create(drawing->render_context, job, 8, diag);
    sink.threads = drawing->threads;
    bool ok = renderer &&
              frames_render(renderer, (FrameRange){0, job->timeline.frame_count}, &sink, diag);
    renderer_destroy(renderer);
    return ok;
}
