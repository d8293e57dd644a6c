#include "job/job_layers.h"

#include "layers/group.h"

typedef LIST(Layer *) Layers;

typedef struct Loading {
    Job *job;
    Field root;
    Layers loaded;
} Loading;

// Ordinals run through a file as if it had no groups. So putting layers in a group leaves their
// random numbers alone, and another job's layers have those that they have there.
static bool place_layer(Layer *const *list, size_t index, Layers *of_file, Reader *reader) {
    Layer *layer = list[index];
    for (size_t i = 0; i < of_file->count; i++)
        layer->ordinal += of_file->items[i]->type == layer->type;
    *LIST_PUSH(reader->arena, of_file) = layer;
    bool ok = true;
    for (size_t i = 0; i < index; i++) {
        if (list[i] && string_equals(list[i]->name, layer->name))
            ok = field_error(reader->diag, field_member(reader->arena, layer->field, "name"),
                             "layer %zu is also named \"%s\"", i, layer->name);
    }
    return ok;
}

static bool check_member(const Layer *layer, const Job *job, Diag *diag) {
    return !layer->has_feedback || !layer->passes_read_under ||
           !group_has_own_clock(layer->group, &job->setup) ||
           field_error(diag, layer->field,
                       "its feedback reads the layers under it at each of the job's frames, so its "
                       "group can have no \"delay\", \"speed\" or \"time\", and no other \"fps\"");
}

static void add_include_dirs(Load *load, const JobKeys *keys) {
    // The layers that have been loaded keep the list as it was.
    load->include_dirs.capacity = load->include_dirs.count;
    for (size_t i = 0; i < keys->include_dirs.count; i++) {
        if (keys->include_dirs.items[i])
            *LIST_PUSH(load->reader->arena, &load->include_dirs) = keys->include_dirs.items[i];
    }
}

// Where the job gives such a key itself, its author has chosen.
static void warn_of_left_keys(const Loading *loading, const Group *group) {
    static const char *const keys[] = {"size",      "camera",  "background", "finish", "alpha",
                                       "antialias", "touches", "keyboard",   "date"};
    const Reader *reader = loading->job->load.reader;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (field_has(group->job, keys[i]) && !field_has(loading->root, keys[i]))
            field_warning(reader->diag, field_member(reader->arena, group->job, keys[i]),
                          "a group does not bring this key along; give %s its own \"%s\"",
                          loading->job->path, keys[i]);
    }
    if (field_has(group->job, "cases") || field_has(group->job, "matrix"))
        field_warning(reader->diag, field_member(reader->arena, group->layer.field, "job"),
                      "that job has cases, and the group draws it as it is before any of them");
}

static bool take_job(const Loading *loading, Group *group) {
    Load *load = &loading->job->load;
    JobKeys *other = ARENA_NEW(load->reader->arena, JobKeys, 1);
    if (!param_read_table(load->reader, group->job, &job_table, other))
        return false;
    group->layers.items = other->job.layers.items;
    group->layers.count = other->job.layers.count;
    // With the usual seed of 1 outside, it looks as it does alone.
    group->setup.seed += other->job.setup.seed - 1;
    if (field_has(group->job, "fps"))
        group->setup.fps = other->job.setup.fps;
    add_include_dirs(load, other);
    warn_of_left_keys(loading, group);
    return true;
}

// The group's members have been loaded, from the `first` on.
static void warn_of_idle_order(const Loading *loading, const Group *group, size_t first) {
    const Reader *reader = loading->job->load.reader;
    bool has_particles = false;
    for (size_t i = first; i < loading->loaded.count; i++)
        has_particles |= loading->loaded.items[i]->type == &particles_layer;
    if (group->order == ORDER_DEPTH && !has_particles)
        field_warning(reader->diag, field_member(reader->arena, group->layer.field, "order"),
                      "has no effect on a group with no particles");
}

static bool load_list(Loading *loading, Layer **list, size_t count, const Group *group,
                      Layers *of_file);

static bool load_group(Loading *loading, Group *group, Layers *of_file) {
    Load *load = &loading->job->load;
    const Load around = *load;
    size_t first = loading->loaded.count;
    group->setup = *around.setup;
    group->setup.seed += group->seed;
    load->setup = &group->setup;
    load->latest_time = group_latest_time(group, around.latest_time);
    bool ok = (!group->job.value || take_job(loading, group)) &&
              load_list(loading, group->layers.items, group->layers.count, group,
                        group->job.value ? &(Layers){0} : of_file);
    if (ok)
        warn_of_idle_order(loading, group, first);
    load->setup = around.setup;
    load->latest_time = around.latest_time;
    load->include_dirs = around.include_dirs;
    return ok;
}

// A layer with a fault of its own is NULL; the others are still loaded, to find their faults too.
static bool load_list(Loading *loading, Layer **list, size_t count, const Group *group,
                      Layers *of_file) {
    Job *job = loading->job;
    Reader *reader = job->load.reader;
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        Layer *layer = list[i];
        ok &= layer && place_layer(list, i, of_file, reader);
        if (!layer)
            continue;
        layer->group = group;
        layer->siblings.items = list;
        layer->siblings.count = count;
        if (layer->type == &group_layer) {
            ok &= load_group(loading, (Group *)layer, of_file);
            continue;
        }
        job->has_depth |= layer->type->writes_depth;
        ok &= layer_load(layer, &job->load) && check_member(layer, job, reader->diag);
        *LIST_PUSH(reader->arena, &loading->loaded) = layer;
    }
    return ok;
}

bool job_layers_load(JobKeys *keys, Field root) {
    Job *job = &keys->job;
    Loading loading = {.job = job, .root = root};
    add_include_dirs(&job->load, keys);
    bool ok = load_list(&loading, job->layers.items, job->layers.count, NULL, &(Layers){0});
    job->layers.items = loading.loaded.items;
    job->layers.count = loading.loaded.count;
    return ok;
}
