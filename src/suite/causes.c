#include "suite/causes.h"

#include "base/path.h"

#include <sys/param.h>

enum { MOST_NAMED_FILES = 8 };

Changes changes_between(const Record *then, const Record *now) {
    // Another build may look for files in another order.
    bool same_build = then->build == now->build;
    return (Changes){
        .inputs =
            !digests_equal(&then->inputs, &now->inputs) ||
            (same_build && then->references != now->references) ||
            (then->job && !string_equals(path_extension(then->job), path_extension(now->job))),
        .options = then->options != now->options || then->is_discovered != now->is_discovered,
        .settings = then->settings != now->settings,
        .goldens = !digests_equal(&then->goldens, &now->goldens),
        .build = !same_build,
        .driver = then->driver && !string_equals(then->driver, now->driver)};
}

static const Digest *find_named(const Digests *digests, const char *name) {
    for (size_t i = 0; i < digests->count; i++) {
        if (string_equals(digests->items[i].name, name))
            return &digests->items[i];
    }
    return NULL;
}

static StringList changed_inputs(const Digests *then, const Digests *now, Arena *arena) {
    StringList files = {0};
    for (size_t i = 0; i < now->count; i++) {
        const Digest *old = find_named(then, now->items[i].name);
        if (!old || old->value != now->items[i].value)
            *LIST_PUSH(arena, &files) = arena_string(arena, now->items[i].path);
    }
    for (size_t i = 0; i < then->count; i++) {
        if (!find_named(now, then->items[i].name))
            *LIST_PUSH(arena, &files) =
                arena_format(arena, "%s (no longer read)", then->items[i].name);
    }
    return files;
}

// Frames that only one side has are a problem of their own.
static StringList changed_goldens(const Digests *then, const Digests *now, Arena *arena) {
    StringList files = {0};
    for (size_t i = 0; i < MIN(then->count, now->count); i++) {
        if (!digest_equals(&then->items[i], &now->items[i]) &&
            string_equals(then->items[i].name, now->items[i].name))
            *LIST_PUSH(arena, &files) = now->items[i].path;
    }
    return files;
}

static void add_files(Verdict *verdict, const char *kind, StringList files) {
    Text names = {0};
    size_t named = MIN(files.count, MOST_NAMED_FILES);
    for (size_t i = 0; i < named; i++)
        text_format(&names, "%s%s", i ? ", " : ": ", files.items[i]);
    if (files.count > named)
        text_format(&names, " and %zu more", files.count - named);
    verdict_add(verdict, &verdict->causes, kind, "%s%s changed%s", kind, plural(files.count),
                text_move(&names, &verdict->arena))
        ->files = files;
}

void causes_add(Verdict *verdict, const Record *then, const Record *now) {
    Changes changes = changes_between(then, now);
    Findings *causes = &verdict->causes;
    StringList goldens = changed_goldens(&then->goldens, &now->goldens, &verdict->arena);
    StringList inputs = changed_inputs(&then->inputs, &now->inputs, &verdict->arena);
    if (changes.inputs && inputs.count)
        add_files(verdict, "input", inputs);
    else if (changes.inputs)
        verdict_add(
            verdict, causes, "input",
            "input changed: the files are as they were, but a name leads to another of them");
    if (changes.options)
        verdict_add(
            verdict, causes, "options",
            "options changed: --set, -D, -i, -u, --scale, --discover or a short form is not as "
            "at --update");
    if (changes.settings)
        verdict_add(verdict, causes, "settings",
                    "the test settings on the command line are not as at --update");
    if (goldens.count)
        add_files(verdict, "golden", goldens);
    if (!string_equals(then->version, now->version))
        verdict_add(verdict, causes, "version", "glbake's version changed from %s to %s",
                    then->version, now->version);
    else if (changes.build && then->build)
        verdict_add(verdict, causes, "version", "glbake is another build of version %s",
                    now->version);
    if (changes.driver)
        verdict_add(verdict, causes, "driver", "the driver changed\nfrom %s\nto   %s", then->driver,
                    now->driver);
    if (!then->is_sealed && then->format == RECORD_FORMAT)
        verdict_add(
            verdict, causes, "record",
            "the record was edited or merged, so it proves nothing; --update writes it anew");
    else if (!then->is_sealed && (changes.driver || !causes->count))
        verdict_add(verdict, causes, "record",
                    "the record is in format 1, which cannot vouch for the inputs; --update on the "
                    "recorded driver upgrades it");
    if (!causes->count && then->refreshed_on)
        verdict_add(verdict, causes, "refreshed", "the inputs were last changed and passed on %s",
                    then->refreshed_on);
    if (!causes->count)
        verdict_add(verdict, causes, "none", "nothing that was recorded has changed");
}
