#include "suite/causes.h"

#include <sys/param.h>

enum { MOST_NAMED_FILES = 8 };

Changes changes_between(const Record *then, const Record *now) {
    return (Changes){.inputs = !digests_equal(&then->inputs, &now->inputs),
                     .options = then->options != now->options,
                     .settings = then->settings != now->settings,
                     .goldens = !digests_equal(&then->goldens, &now->goldens),
                     .version = !string_equals(then->version, now->version),
                     .driver = !string_equals(then->driver, now->driver)};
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
        if (then->items[i].value != now->items[i].value &&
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
    if (changes.inputs)
        add_files(verdict, "input", changed_inputs(&then->inputs, &now->inputs, &verdict->arena));
    if (changes.options)
        verdict_add(
            verdict, causes, "options",
            "options changed: --set, -D, -i, -u, --scale or a short form is not as at --update");
    if (changes.settings)
        verdict_add(verdict, causes, "settings",
                    "the test settings on the command line are not as at --update");
    if (goldens.count)
        add_files(verdict, "golden", goldens);
    if (changes.version)
        verdict_add(verdict, causes, "version", "glbake's version changed from %s to %s",
                    then->version, now->version);
    if (changes.driver)
        verdict_add(verdict, causes, "driver", "the driver changed\nfrom %s\nto   %s", then->driver,
                    now->driver);
    if (!causes->count && then->refreshed_on)
        verdict_add(verdict, causes, "refreshed", "the inputs were last changed and passed on %s",
                    then->refreshed_on);
    if (!causes->count)
        verdict_add(verdict, causes, "none", "nothing that was recorded has changed");
}
