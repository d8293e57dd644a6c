#include "param/track.h"

#include "param/ease.h"

#include <math.h>

double time_wrap(double time, double period) {
    double wrapped = fmod(time, period);
    wrapped += wrapped < 0 ? period : 0;
    return wrapped >= period - TIME_EPSILON ? 0 : wrapped;
}

// Folds loops and direction into a time between the first key and the last.
static double time_among_keys(const Track *track, double time) {
    double first = track->times[0];
    double span = track->times[track->key_count - 1] - first;
    if (span <= 0)
        return time;
    double elapsed = fmax(time - first, 0);
    if (track->loop != LOOP_NONE) {
        double cycle = track->loop == LOOP_PINGPONG ? 2 * span : span;
        bool is_over = elapsed >= track->cycles * cycle - TIME_EPSILON;
        elapsed = time_wrap(is_over ? track->cycles * cycle : elapsed, cycle);
        if (is_over && elapsed < TIME_EPSILON)
            elapsed = cycle;
        if (elapsed > span)
            elapsed = cycle - elapsed;
    }
    if (track->reverse)
        return first + span - elapsed;
    return time < first ? time : first + elapsed;
}

typedef struct Blend {
    const double *from, *to;
    double amount;
} Blend;

static Blend blend_at(const Track *track, double time) {
    if (track->key_count == 1)
        return (Blend){track->values, track->values, 0};
    time = time_among_keys(track, time);
    size_t key = 0;
    for (size_t end = track->key_count; end - key > 1;) {
        size_t middle = (key + end) / 2;
        if (track->times[middle] <= time + TIME_EPSILON)
            key = middle;
        else
            end = middle;
    }
    const double *from = track->values + key * track->width;
    if (key + 1 == track->key_count || time <= track->times[key])
        return (Blend){from, from, 0};
    double progress = (time - track->times[key]) / (track->times[key + 1] - track->times[key]);
    return (Blend){from, from + track->width, ease_apply(track->ease, progress)};
}

static double component_of(const Track *track, Blend blend, size_t i) {
    double value = blend.from[i] + (blend.to[i] - blend.from[i]) * blend.amount;
    return fmin(fmax(value, track->min), track->max);
}

void track_sample(const Track *track, double time, double *out) {
    Blend blend = blend_at(track, time);
    for (size_t i = 0; i < track->width; i++)
        out[i] = component_of(track, blend, i);
}

void track_floats(const Track *track, double time, float *out) {
    Blend blend = blend_at(track, time);
    for (size_t i = 0; i < track->width; i++)
        out[i] = (float)component_of(track, blend, i);
}

double track_number(const Track *track, double time) {
    return component_of(track, blend_at(track, time), 0);
}

bool track_switch(const Track *track, double time) {
    return track_number(track, time) != 0;
}

bool track_is_constant(const Track *track) {
    for (size_t i = track->width; i < track->key_count * track->width; i++) {
        if (track->values[i] != track->values[i % track->width])
            return false;
    }
    return true;
}

void track_bounds(const Track *track, size_t component, double *least, double *greatest) {
    *least = INFINITY;
    *greatest = -INFINITY;
    for (size_t key = 0; key < track->key_count; key++) {
        *least = fmin(*least, track->values[key * track->width + component]);
        *greatest = fmax(*greatest, track->values[key * track->width + component]);
    }
}

bool track_is_always(const Track *track, size_t component, double value) {
    double least = 0;
    double greatest = 0;
    track_bounds(track, component, &least, &greatest);
    return least == value && greatest == value;
}
