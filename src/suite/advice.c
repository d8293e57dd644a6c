#include "suite/advice.h"

#include "base/markup.h"
#include "job/folder_defaults.h"
#include "suite/verdict_text.h"

#include <string.h>

enum { SUMMARY_WIDTH = 100 };

void advice_add(const FrameCheck *check, const Renderer *renderer) {
    Verdict *verdict = check->verdict;
    const SuiteFile *source = verdict->job->source;
    if (!source->options->is_discovered) {
        if (!check->has_colors)
            diag_warning(&verdict->diag, IN_FILE(source->path),
                         "%s draws a single colour throughout, so its golden guards little",
                         verdict->job->name);
        return;
    }
    const UniformUse *use = renderer_uniform_use(renderer);
    if (!check->has_colors)
        verdict_add(verdict, &verdict->advice, "flat", "it draws a single colour");
    if (use->reads_time && verdict->frame_count == 1)
        verdict_add(verdict, &verdict->advice, "still", "it uses time, and is drawn at one moment");
    Text names = {0};
    for (size_t i = 0; i < use->unset.count; i++)
        text_format(&names, "%s%s", i ? ", " : "", use->unset.items[i]);
    if (names.length)
        verdict_add(verdict, &verdict->advice, "unset", "%s", text_move(&names, &verdict->arena));
}

static const struct {
    const char *kind, *heading, *cure;
} kinds[] = {
    {"flat", "One flat colour",
     "what they lack: a later \"time\", \"uniforms\" or \"defines\"; or write them a job"},
    {"still", "Drawn at one moment, though they use time", "\"time\": [0.5, 2]"},
    {"unset", "With uniforms left at 0", "\"uniforms\": {\"NAME\": VALUE}"},
};

static const cJSON *advice_of_kind(const cJSON *verdict, const char *kind) {
    const cJSON *advice = NULL;
    cJSON_ArrayForEach(advice, cJSON_GetObjectItem(verdict, "advice")) {
        if (string_equals(json_text(advice, "kind"), kind))
            break;
    }
    return advice;
}

static size_t list_jobs(const cJSON *verdicts, const char *kind, Text *out) {
    Arena scratch = {0};
    size_t count = 0;
    size_t column = SUMMARY_WIDTH;
    const cJSON *verdict = NULL;
    cJSON_ArrayForEach(verdict, verdicts) {
        const cJSON *advice = advice_of_kind(verdict, kind);
        if (!advice)
            continue;
        const char *item = markup_one_line(&scratch, json_text(verdict, "name"));
        if (string_equals(kind, "unset"))
            item = arena_format(&scratch, "%s (%s)", item, json_text(advice, "message"));
        bool wraps = column + strlen(item) + 3 > SUMMARY_WIDTH;
        text_format(out, "%s%s%s", count++ ? "," : "", wraps ? "\n      " : " ", item);
        column = (wraps ? 6 : column + 2) + strlen(item);
    }
    arena_finish(&scratch);
    return count;
}

void advice_summarise(const cJSON *verdicts, Text *out) {
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        Text names = {0};
        size_t count = list_jobs(verdicts, kinds[i].kind, &names);
        if (count)
            text_format(out,
                        "%s (%zu):%s\n      In a " FOLDER_DEFAULTS_NAME " beside them, set %s\n",
                        kinds[i].heading, count, names.data, kinds[i].cure);
        text_finish(&names);
    }
}
