// Telling before any frame is drawn that all will be opaque.
#include "job/job.h"

static bool shader_is_opaque(const Layer *layer) {
    const ProgramSource *source = layer->shaders.source;
    const Code *code = &source->stages[STAGE_FRAGMENT].code;
    if (layer->shaders.vertex || layer->output.field.value || source->asks_driver ||
        !source->outputs.count || !track_is_always(&layer->visible, 0, 1))
        return false;
    for (size_t at = 0; at < code->text.count; at++) {
        if (code_token_is(code, at, "discard"))
            return false;
    }
    return source->request.language.is_opaque ||
           outputs_end_opaque(code, &source->outputs.items[0]);
}

bool job_is_surely_opaque(const Job *job) {
    if (job->is_lone_shader)
        return shader_is_opaque(job->layers.items[0]);
    bool is_opaque = track_is_always(&job->background, 3, 1);
    for (size_t i = 0; i < job->layers.count && !job->post.defers_background; i++)
        is_opaque &= job->layers.items[i]->blend_mode != BLEND_REPLACE;
    return is_opaque;
}
