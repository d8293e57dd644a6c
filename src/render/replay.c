#include "render/replay.h"

// `drawn` counts the layers up to the last whose passes read those under it, which must be drawn.
static void make_step(const Replay *replay, const Scene *step, size_t drawn) {
    if (drawn)
        replay->start_picture(replay->context, step);
    for (size_t i = 0; i < replay->count; i++) {
        if (replay->layers[i]->has_feedback)
            drawing_step(replay->drawings[i], step);
        if (i + 1 < drawn)
            drawing_draw(replay->drawings[i], step);
    }
}

void replay_reach(Replay *replay, const Scene *scene) {
    double steps_wanted = fmax(scene->frame, 0) + 1;
    bool has_state = false;
    size_t drawn = 0;
    for (size_t i = 0; i < replay->count; i++) {
        const Layer *layer = replay->layers[i];
        has_state |= layer->has_feedback;
        if (layer->has_feedback && layer->passes_read_under)
            drawn = i + 1;
        if (layer->has_feedback && replay->steps_done > steps_wanted)
            drawing_reset(replay->drawings[i]);
    }
    if (replay->steps_done > steps_wanted)
        replay->steps_done = 0;
    while (has_state && replay->steps_done < steps_wanted) {
        Scene step = scene_at(scene->stage, replay->steps_done / scene->stage->fps);
        make_step(replay, &step, drawn);
        if (++replay->steps_done < steps_wanted) {
            gl.Finish();
            replay->on_step(replay->context);
        }
    }
}
