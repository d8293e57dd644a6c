#include "job/override.h"

#include "base/limits.h"
#include "base/suggest.h"
#include "job/group_jobs.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct Change {
    Arena *arena;
    const char *path;
    const Value *value;
    Diag *diag;
    Inputs *inputs;
    unsigned rank;
} Change;

static bool is_one_of(const char *key, const char *const *keys) {
    while (key && *keys && strcasecmp(*keys, key) != 0)
        keys++;
    return key && *keys;
}

// The keys in and below these are the user's own names, to which none of glbake's rules apply.
// Where one turns out to be glbake's after all, as "filter" in a texture, its reader goes by
// `rank`.
static bool holds_user_names(const Value *object) {
    return is_one_of(object->key, (const char *const[]){"uniforms", "defines", "attributes",
                                                        "cases", "matrix", NULL});
}

// Setting one of a group drops the others, with which it could not stand.
static void drop_rivals(Arena *arena, Value *object, const char *key) {
    static const char *const groups[][4] = {{"time", "frames", "duration"}, {"fov", "ortho"}};
    for (size_t g = 0; g < COUNT_OF(groups); g++) {
        for (const char *const *other = groups[g]; *other && is_one_of(key, groups[g]); other++) {
            const Value *rival = strcasecmp(*other, key) ? value_member(object, *other) : NULL;
            while (rival) {
                uint32_t place = (uint32_t)(rival - object->items);
                Value dropped = *rival;
                dropped.kind = VALUE_NULL;
                value_set_item(arena, object, place, dropped);
                rival = value_next_member(object, *other, strlen(*other), &object->items[place]);
            }
        }
    }
}

// Of the lists whose items have names, that of the layers may be the longest.
static uint32_t count_named(const Value *list) {
    return list->count < LIMIT_LAYERS ? list->count : LIMIT_LAYERS;
}

static const Value *find_item(const Value *list, const char *name, size_t length) {
    for (uint32_t i = count_named(list); i-- > 0;) {
        const char *own = value_member_string(&list->items[i], "name");
        if (own && strncmp(own, name, length) == 0 && !own[length])
            return &list->items[i];
    }
    return NULL;
}

// A key that is spelled just so wins over one in another letter case.
static const Value *find_member(const Value *object, const char *key, size_t length,
                                bool is_users) {
    const Value *found = NULL;
    for (const Value *member = NULL; (member = value_next_member(object, key, length, member));) {
        if (strncmp(member->key, key, length) == 0 || (!found && !is_users))
            found = member;
    }
    return found;
}

// Finds the item with the longest name that starts `rest`; a name may itself hold dots. Gives
// `count` if none does.
static uint32_t find_named(const Value *container, const char *rest, bool is_users,
                           size_t *length) {
    for (const char *end = rest + strlen(rest); end;
         end = memrchr(rest, '.', (size_t)(end - rest))) {
        size_t size = (size_t)(end - rest);
        const Value *found = container->kind == VALUE_LIST
                                 ? find_item(container, rest, size)
                                 : find_member(container, rest, size, is_users);
        if (found) {
            *length = size;
            return (uint32_t)(found - container->items);
        }
    }
    return container->count;
}

static bool report_no_item(const Change *change, const Value *list, const char *rest,
                           const char *step) {
    int done = (int)(rest - change->path - 1);
    Place place = value_key_place(change->value);
    if (string_is_digits(step))
        return diag_error(change->diag, place, "%.*s has no item %s; it has %u, counted from 0",
                          done, change->path, step, list->count);
    Suggestion suggestion = {.typed = step};
    for (uint32_t i = 0; i < count_named(list); i++) {
        const char *name = value_member_string(&list->items[i], "name");
        if (name)
            suggestion_offer(&suggestion, name);
    }
    return diag_error(change->diag, place, "%.*s has nothing named \"%s\"%s", done, change->path,
                      step, suggestion_phrase(&suggestion, change->arena));
}

static bool set_in(const Change *change, Value *container, const char *rest, bool is_users);

// Makes `child` what the rest of the path asks for.
static bool set_child(const Change *change, Value *child, const char *rest, bool is_users) {
    const char *key = child->key;
    if (!*rest) {
        *child = *change->value;
        child->key = key;
        return true;
    }
    if (child->kind != VALUE_LIST && child->kind != VALUE_OBJECT) {
        bool wants_list = rest[1] >= '0' && rest[1] <= '9';
        *child = value_empty(wants_list ? VALUE_LIST : VALUE_OBJECT, change->value);
        child->key = key;
    }
    return set_in(change, child, rest + 1, is_users || holds_user_names(child));
}

// The "layers" of a group that names a job are that job's. Returns what is left of the path inside
// the job, or NULL if the path does not lead there.
static const char *path_in_job(const Value *group, const char *rest) {
    if (!value_is_group(group) || !value_member(group, "job"))
        return NULL;
    if (strncasecmp(rest, "job.", strlen("job.")) == 0)
        return rest + strlen("job.");
    return strncasecmp(rest, "layers.", strlen("layers.")) == 0 ? rest : NULL;
}

static bool set_in_job(const Change *change, Value *group, const char *rest) {
    const Value *named = value_member(group, "job");
    Value job = *named;
    if (!group_job_read(&(Reader){change->arena, change->diag, change->inputs},
                        (Field){named, named, "job"}, &job) ||
        !set_in(change, &job, rest, false))
        return false;
    value_set_item(change->arena, group, (uint32_t)(named - group->items), job);
    return true;
}

static bool set_in(const Change *change, Value *container, const char *rest, bool is_users) {
    if (!is_users && path_in_job(container, rest))
        return set_in_job(change, container, path_in_job(container, rest));
    size_t length = strcspn(rest, ".");
    const char *step = arena_copy(change->arena, rest, length);
    if (!length)
        return diag_error(change->diag, value_key_place(change->value),
                          "the path \"%s\" has an empty step", change->path);
    bool is_list = container->kind == VALUE_LIST;
    uint32_t index = find_named(container, rest, is_users, &length);
    if (is_list && index == container->count) {
        unsigned long number = string_is_digits(step) ? strtoul(step, NULL, 10) : UINT32_MAX;
        // One past the end adds a whole item.
        if (number > container->count || (number == container->count && rest[length]))
            return report_no_item(change, container, rest, step);
        index = (uint32_t)number;
    }
    Value child =
        index < container->count ? container->items[index] : (Value){.key = is_list ? NULL : step};
    if (!set_child(change, &child, rest + length, is_users))
        return false;
    child.rank = is_users ? change->rank : 0;
    if (!is_list && !is_users && child.kind != VALUE_NULL)
        drop_rivals(change->arena, container, child.key);
    value_set_item(change->arena, container, index, child);
    return true;
}

bool override_apply(Reader *reader, Value *root, const char *path, const Value *value) {
    enum { MOST_STEPS = 64 };
    // Finding the line of each of a flood of faults would read the file again and again.
    if (diag_is_full(reader->diag))
        return false;
    size_t steps = 1;
    for (const char *at = path; (at = strchr(at, '.')); at++)
        steps++;
    if (steps > MOST_STEPS)
        return diag_error(reader->diag, value_key_place(value),
                          "the path is nested past the limit of %d", MOST_STEPS);
    // The root has no siblings, so its rank is free to count the overrides.
    root->rank++;
    return set_in(&(Change){reader->arena, path, value, reader->diag, reader->inputs, root->rank},
                  root, path, false);
}

// Objects of settings merge key by key. An animation, and the cases, are each one value.
static bool merges(const Value *base, const Value *job) {
    return base->kind == VALUE_OBJECT && job->kind == VALUE_OBJECT && !holds_user_names(job) &&
           !value_member(base, "keys") && !value_member(job, "keys");
}

Value override_merge(Arena *arena, const Value *base, const Value *job) {
    // No object of settings has this many keys. Reading it will say what is wrong.
    enum { MOST_KEYS = 256 };
    if (base->count > MOST_KEYS || job->count > MOST_KEYS)
        return job->count > MOST_KEYS ? *job : *base;
    Value kept = *base;
    for (uint32_t i = 0; i < job->count; i++) {
        if (job->items[i].kind != VALUE_NULL)
            drop_rivals(arena, &kept, job->items[i].key);
    }
    Value merged = *job;
    for (uint32_t b = 0; b < kept.count; b++) {
        const Value *inherited = &kept.items[b];
        uint32_t i = 0;
        while (i < job->count && strcasecmp(job->items[i].key, inherited->key) != 0)
            i++;
        if (i == job->count)
            value_append(arena, &merged, inherited->key, *inherited);
        else if (merges(inherited, &job->items[i]))
            value_set_item(arena, &merged, i, override_merge(arena, inherited, &job->items[i]));
    }
    return merged;
}
