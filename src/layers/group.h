// A group draws nothing itself. Its members join the job's list of layers when the job loads, and
// each is then shown a scene of its own: on the group's clock, and seen from the group's place.
#pragma once

#include "layers/particles.h"

typedef struct Group {
    Layer layer; // of which only the name, `visible`, `opacity` and `group` count
    PARAM_ITEMS(Layer *) layers;
    Field job; // once its file has been read, that job's tree
    Track position, rotation, scale;
    double delay, speed;
    Track time;
    double seed;
    ParticleOrder order;

    SceneSetup setup; // the job's, with the members' seed and rate
} Group;

extern const LayerType group_layer;

// In all of these, `group` may be NULL, for a layer that is in none.

// What the members of `group` see at that moment of the job.
Scene group_scene(const Group *group, const Scene *job_scene);

// Whether they are drawn then: every group around them has begun, is visible, and has a size.
bool group_is_shown(const Group *group, double job_time);

// A time of the job at which the members' clock shows `time`.
double group_job_time(const Group *group, double time);

// The latest that the members' clock can show, until `latest` on the clock around the group.
double group_latest_time(const Group *group, double latest);

// Whether the members' frames are other than the job's.
bool group_has_own_clock(const Group *group, const SceneSetup *job_setup);

// Whether it, or a group around it, ever moves, turns or scales its members.
bool group_places(const Group *group);

// For a particles layer, the outermost group around it with "order": "depth". Otherwise NULL.
const Group *group_that_sorts(const Layer *layer);
