#include "render/replay.h"

#include "layers/group.h"
#include "layers/sorting.h"

static bool steps_with_job(const Layer *layer, const SceneSetup *setup) {
    return layer->has_feedback && !group_has_own_clock(layer->group, setup);
}

static void pause_between_steps(const Replay *replay) {
    gl.Finish();
    replay->on_step(replay->context);
}

// Such a layer reads no other, so it can make the same steps as it would with no group around it.
static void reach_on_own_clock(const Replay *replay, size_t index, const Scene *scene) {
    const Group *group = replay->layers[index]->group;
    double *steps_done = &replay->own_steps_done[index];
    double steps_wanted = fmax(group_scene(group, scene).frame, 0) + 1;
    if (*steps_done > steps_wanted)
        *steps_done = 0;
    if (*steps_done == 0)
        drawing_reset(replay->drawings[index]);
    while (*steps_done < steps_wanted) {
        double time = *steps_done / group->setup.fps;
        Scene outside = scene_at(scene->setup, group_job_time(group, time));
        Scene step = group_scene(group, &outside);
        scene_set_time(&step, time, time);
        drawing_step(replay->drawings[index], &step);
        if (++*steps_done < steps_wanted)
            pause_between_steps(replay);
    }
}

static void reach_own_clocks(const Replay *replay, const Scene *scene, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (replay->layers[i]->has_feedback && !steps_with_job(replay->layers[i], scene->setup))
            reach_on_own_clock(replay, i, scene);
    }
}

// `drawn` counts the layers up to the last whose passes read those under it, which must be drawn.
static void make_step(const Replay *replay, const Scene *step, size_t drawn) {
    reach_own_clocks(replay, step, drawn);
    if (drawn)
        replay->start_picture(replay->context, step);
    for (size_t i = 0; i < replay->count; i++) {
        if (steps_with_job(replay->layers[i], step->setup)) {
            Scene own = group_scene(replay->layers[i]->group, step);
            drawing_step(replay->drawings[i], &own);
        }
        if (i + 1 < drawn)
            sorting_draw(replay->layers, replay->drawings, replay->count, i, step);
    }
}

void replay_reach(Replay *replay, const Scene *scene) {
    double steps_wanted = fmax(scene->frame, 0) + 1;
    bool has_state = false;
    size_t drawn = 0;
    for (size_t i = 0; i < replay->count; i++) {
        if (!steps_with_job(replay->layers[i], scene->setup))
            continue;
        has_state = true;
        if (replay->layers[i]->passes_read_under)
            drawn = i + 1;
        if (replay->steps_done > steps_wanted)
            drawing_reset(replay->drawings[i]);
    }
    if (replay->steps_done > steps_wanted)
        replay->steps_done = 0;
    while (has_state && replay->steps_done < steps_wanted) {
        Scene step = scene_at(scene->setup, replay->steps_done / scene->setup->fps);
        make_step(replay, &step, drawn);
        if (++replay->steps_done < steps_wanted)
            pause_between_steps(replay);
    }
    reach_own_clocks(replay, scene, replay->count);
}
