#include "sheet/warnings.h"

#include "layers/group.h"
#include "sheet/tile.h"

#include <sys/param.h>

// Whoever animates these, or draws a beam, means the layer to flash with each period.
static bool is_meant_to_repeat(const ParticlesLayer *particles) {
    return !track_is_constant(&particles->layer.opacity) ||
           !track_is_constant(&particles->layer.visible) || particles->ribbon.path.key_count;
}

static double layer_time(const Job *job, const Group *group, size_t frame) {
    Scene scene = scene_at(&job->setup, job_frame_time(job, frame));
    return group_scene(group, &scene).time;
}

static void warn_of_period(const Job *job, const ParticlesLayer *particles, Field key, Diag *diag) {
    const Track *track = &particles->spec.period;
    double period = track->values[0];
    if (particles->parent || !track_is_constant(track) || period <= 0 ||
        track_is_always(&particles->layer.visible, 0, 0))
        return;
    const Group *group = particles->layer.group;
    size_t count = job->timeline.frame_count;
    double start = layer_time(job, group, 0);
    double length = layer_time(job, group, count) - start;
    double restart = (floor(fmax(start, 0) / period + TIME_EPSILON) + 1) * period;
    if (job->sheet.loop && particles->spec.loop &&
        fabs(remainder(length, period)) > fabs(length) / (double)count / 2 + TIME_EPSILON)
        field_warning(diag, key,
                      "the sheet's %.6g s is no whole number of periods of %.6g s, so its loop "
                      "has a seam",
                      length, period);
    if (!job->sheet.loop && !particles->spec.loop && !is_meant_to_repeat(particles) &&
        restart <= layer_time(job, group, count - 1) + TIME_EPSILON &&
        group_is_shown(group, group_job_time(group, restart)))
        field_warning(diag, key,
                      "the particles start again at %.6g s, before the sheet ends; for a single "
                      "burst, make the period 0",
                      group_job_time(group, restart));
}

void warn_of_periods(const Job *job, Diag *diag) {
    Arena scratch = {0};
    bool is_run = job->timeline.frame_count > 1 && !job->timeline.listed.count;
    for (size_t i = 0; i < job->layers.count && is_run; i++) {
        const Layer *layer = job->layers.items[i];
        if (layer->type == &particles_layer)
            warn_of_period(job, (const ParticlesLayer *)layer,
                           field_member(&scratch, layer->field, "period"), diag);
    }
    arena_finish(&scratch);
}

void warn_of_cut_edges(const Clip *clip, Diag *diag) {
    static const char *const names[] = {"left", "top", "right", "bottom"};
    unsigned cut = 0;
    size_t count = 0;
    size_t first = 0;
    for (size_t i = 0; i < clip->frame_count; i++) {
        cut |= clip->cels[i].cut_off;
        if (clip->cels[i].cut_off && !count++)
            first = i;
    }
    Text edges = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (cut & 1U << i)
            text_format(&edges, "%s%s", edges.length ? ", " : "", names[i]);
    }
    if (edges.length)
        diag_warning(diag, IN_FILE(clip->path),
                     "\"%s\" touches the frame's edge (%s) in %zu of %zu frame%s, first in frame "
                     "%zu, and may look cut off",
                     clip->name, edges.data, count, clip->frame_count, plural(clip->frame_count),
                     first);
    text_finish(&edges);
}

// An effect comes and goes. A turning planet or a backdrop is about as full in every frame.
bool clip_may_end_early(const Clip *clip) {
    if (clip->loops || !clip->ending)
        return false;
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < clip->frame_count; i++)
        least = MIN(least, clip->cels[i].amount);
    return least < clip->fullest / 2 &&
           clip_shows_clearly(clip, &clip->cels[clip->frame_count - 1]);
}

static bool cel_equals(const Cel *a, const Cel *b) {
    return a->hash == b->hash && a->x == b->x && a->y == b->y;
}

void warn_of_early_end(const Clip *clip, const Cel last[2], Diag *diag) {
    if (clip_shows_clearly(clip, &last[1]) && !cel_equals(&last[0], &last[1]))
        diag_warning(diag, IN_FILE(clip->path),
                     "\"%s\" ends in mid-effect: its last frame still shows %.0f%% as much as its "
                     "fullest, and is changing; give it more frames, or --loop",
                     clip->name, fmin(100.0 * (double)last[1].amount / (double)clip->fullest, 100));
}

void warn_of_equal_variants(const Clip *variants, size_t count, Diag *diag) {
    for (size_t i = variants->frame_count; i < count * variants->frame_count; i++) {
        size_t frame = i % variants->frame_count;
        if (!cel_equals(&variants->cels[frame], &variants[i / variants->frame_count].cels[frame]))
            return;
    }
    if (count > 1)
        diag_warning(diag, IN_FILE(variants->path),
                     "the variants of \"%s\" are all alike, as nothing in it depends on the seed",
                     variants->job_name);
}
