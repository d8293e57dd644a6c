#include "scene/touch.h"

#include <string.h>

static bool check_touch(Reader *reader, Field object, void *out) {
    Touch *touch = out;
    if (!field_has(object, "until"))
        touch->until = touch->time;
    if (!field_has(object, "to"))
        memcpy(touch->to, touch->at, sizeof touch->to);
    return touch->until >= touch->time ||
           field_error(reader->diag, field_member(reader->arena, object, "until"),
                       "the touch ends at %.15g, before it begins at %.15g", touch->until,
                       touch->time);
}

static const Param touch_params[] = {
    {PARAM(Touch, time, NUMBER, NULL, "When it begins."), .flags = PARAM_REQUIRED,
     .unit = "seconds"},
    {PARAM(Touch, at, NUMBER, NULL, "Where it begins, from the top left."), .width = 2,
     .flags = PARAM_REQUIRED, .unit = "pixels"},
    {PARAM(Touch, until, NUMBER, NULL, "When it ends; `time` if not given."), .unit = "seconds"},
    {PARAM(Touch, to, NUMBER, NULL, "Where it ends; `at` if not given."), .width = 2,
     .unit = "pixels"},
    {0},
};

const ParamTable touch_table = {
    .name = "touch",
    .doc = "A press, or a drag at even speed along a straight line.",
    .params = touch_params,
    .check = check_touch,
};

Mouse touches_mouse(const Touches *touches, double time, double fps) {
    const Touch *latest = NULL;
    for (size_t i = 0; i < touches->count; i++) {
        const Touch *touch = &touches->items[i];
        if (touch->time <= time + TIME_EPSILON && (!latest || touch->time >= latest->time))
            latest = touch;
    }
    if (!latest)
        return (Mouse){0};
    // A tap that falls between two frames is still seen, on the later one.
    bool is_new = time - latest->time < 1 / fps - TIME_EPSILON;
    Mouse mouse = {.has_moved = true,
                   .is_new = is_new,
                   .is_held = is_new || time <= latest->until + TIME_EPSILON};
    double length = latest->until - latest->time;
    double progress = length > 0 ? fmin((time - latest->time) / length, 1) : 1;
    for (int axis = 0; axis < 2; axis++) {
        mouse.start[axis] = latest->at[axis];
        mouse.at[axis] = latest->at[axis] + (latest->to[axis] - latest->at[axis]) * progress;
    }
    return mouse;
}
