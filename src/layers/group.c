#include "layers/group.h"

#include "base/limits.h"
#include "scene/placement.h"

// A side scaled to nothing keeps this share of the largest, so that the placement has an inverse.
#define FLATTEST 1e-3F
// Scaled below this, a group is not drawn.
#define SMALLEST 1e-6F

static bool check_group(Reader *reader, Field object, void *out) {
    if (field_has(object, "layers") == field_has(object, "job"))
        return field_error(reader->diag, object, "a group has either \"layers\" or \"job\"");
    if (field_has(object, "speed") && field_has(object, "time"))
        return field_error(reader->diag, object, "give only one of \"speed\" and \"time\"");
    return layer_check_name(reader, object, out);
}

static const Param group_params[] = {
    LAYER_IDENTITY_PARAMS,
    {PARAM(Group, layers, LIST, NULL, "Its members, drawn in order."), LAYER_LIST_PARAM},
    {PARAM(Group, job, FIELD, NULL, "Or another job's file, whose layers are its members."),
     .schema = "{\"type\": \"string\"}"},
    {PARAM(Layer, visible, SWITCH, "true", "Whether its members are drawn."),
     .flags = PARAM_ANIMATED},
    {PARAM(Layer, opacity, NUMBER, "1", "Multiplies each member's opacity."),
     .flags = PARAM_ANIMATED, .max = 1},
    {PARAM(Group, position, NUMBER, "[0, 0, 0]", "Where its members' origin goes."), .width = 3,
     .flags = PARAM_ANIMATED},
    {PARAM(Group, rotation, NUMBER, "[0, 0, 0]", "Turns it about x, then y, then z."), .width = 3,
     .flags = PARAM_ANIMATED, .unit = "degrees"},
    {PARAM(Group, scale, NUMBER, "1", "Its size along its own axes. Below 0 it is mirrored."),
     .width = 3, .flags = PARAM_ANIMATED | PARAM_SPREAD},
    {PARAM(Group, delay, NUMBER, "0",
           "When its members' time 0 comes. They are hidden until then. Below 0, a head start."),
     .unit = "seconds"},
    {PARAM(Group, speed, NUMBER, "1", "How fast its members' clock runs."),
     .flags = PARAM_ABOVE_MIN, .max = 1e6},
    {PARAM(Group, time, NUMBER, NULL,
           "Or what their clock shows, over the time since `delay`: to hold, ramp or reverse it."),
     .flags = PARAM_ANIMATED, .unit = "seconds"},
    {PARAM(Group, seed, NUMBER, "0", "Added to the job's `seed`, so that copies differ."),
     .flags = PARAM_WHOLE, .min = -0x1p53, .max = 0x1p53},
    {PARAM(Group, order, CHOICE, "\"index\"",
           "`depth` draws the particles of all its layers together, the far ones first."),
     .choices = particle_order_names},
    {0},
};

static const ParamTable group_table = {
    .name = "group",
    .doc = "Layers, or another job's, that are [placed and timed as one](groups.md).",
    .params = group_params,
    .check = check_group,
};

const LayerType group_layer = {.table = &group_table, .layer_size = sizeof(Group)};

static double members_time(const Group *group, double job_time) {
    if (!group)
        return job_time;
    double since = members_time(group->layer.group, job_time) - group->delay;
    since = fabs(since) < TIME_EPSILON ? 0 : since;
    return group->time.key_count ? track_number(&group->time, since) : since * group->speed;
}

static float largest_factor(const Group *group, double time, vec3 factors) {
    track_floats(&group->scale, time, factors);
    return fmaxf(fabsf(factors[0]), fmaxf(fabsf(factors[1]), fabsf(factors[2])));
}

static void own_placement(const Group *group, double time, mat4 placement) {
    vec3 factors;
    float least = fmaxf(largest_factor(group, time, factors), SMALLEST) * FLATTEST;
    for (int i = 0; i < 3; i++)
        factors[i] = copysignf(fmaxf(fabsf(factors[i]), least), factors[i]);
    pose_matrix(&group->position, &group->rotation, time, placement);
    glm_scale(placement, factors);
}

Scene group_scene(const Group *group, const Scene *job_scene) {
    Scene scene = *job_scene;
    if (!group)
        return scene;
    scene.setup = &group->setup;
    scene_set_time(&scene, members_time(group, job_scene->time),
                   members_time(group, job_scene->frame_time));
    // A group's own keys go by the clock around it.
    for (const Group *outer = group; outer; outer = outer->layer.group) {
        double time = members_time(outer->layer.group, job_scene->time);
        mat4 placement;
        own_placement(outer, time, placement);
        glm_mat4_mul(placement, scene.placement, scene.placement);
        scene.opacity *= track_number(&outer->layer.opacity, time);
    }
    scene_place(&scene);
    return scene;
}

bool group_is_shown(const Group *group, double job_time) {
    double size = 1;
    for (; group; group = group->layer.group) {
        double time = members_time(group->layer.group, job_time);
        size *= largest_factor(group, time, (vec3){0});
        if (!track_switch(&group->layer.visible, time) ||
            (group->delay > 0 && time + TIME_EPSILON < group->delay))
            return false;
    }
    return size >= SMALLEST;
}

// By halving, between its first and last keys. A track that goes back and forth has several.
static double find_time(const Track *track, double value) {
    enum { HALVINGS = 64 };
    double early = track->times[0];
    double late = track->times[track->key_count - 1];
    bool is_early_below = track_number(track, early) < value;
    for (int i = 0; i < HALVINGS && track_number(track, early) != value; i++) {
        double middle = (early + late) / 2;
        *((track_number(track, middle) < value) == is_early_below ? &early : &late) = middle;
    }
    return early;
}

double group_job_time(const Group *group, double time) {
    for (; group; group = group->layer.group)
        time = group->delay +
               (group->time.key_count ? find_time(&group->time, time) : time / group->speed);
    return time;
}

double group_latest_time(const Group *group, double latest) {
    if (!group->time.key_count)
        return (latest - group->delay) * group->speed;
    track_bounds(&group->time, 0, &(double){0}, &latest);
    return latest;
}

bool group_has_own_clock(const Group *group, const SceneSetup *job_setup) {
    return group && (group->delay != 0 || group->speed != 1 || group->time.key_count ||
                     group->setup.fps != job_setup->fps ||
                     group_has_own_clock(group->layer.group, job_setup));
}

bool group_places(const Group *group) {
    bool places = group && group_places(group->layer.group);
    for (size_t i = 0; group && i < 3; i++)
        places |= !track_is_always(&group->position, i, 0) ||
                  !track_is_always(&group->rotation, i, 0) || !track_is_always(&group->scale, i, 1);
    return places;
}

const Group *group_that_sorts(const Layer *layer) {
    const Group *found = NULL;
    for (const Group *group = layer->group; group; group = group->layer.group)
        found = group->order == ORDER_DEPTH ? group : found;
    return layer->type == &particles_layer ? found : NULL;
}
