#include "suite/junit.h"

#include "base/file_write.h"
#include "base/markup.h"
#include "suite/verdict_text.h"

static void add_attribute(Text *out, const char *name, const char *value) {
    Arena scratch = {0};
    text_format(out, " %s=\"", name);
    markup_add_xml(out, markup_one_line(&scratch, value));
    text_add(out, "\"");
    arena_finish(&scratch);
}

static void add_failure(Text *out, const cJSON *verdict, const char *explanation) {
    const cJSON *problem = cJSON_GetArrayItem(cJSON_GetObjectItem(verdict, "problems"), 0);
    Text first_line = {0};
    for (const char *at = explanation; *at && *at != '\n'; at++)
        text_append(&first_line, at, 1);
    text_add(out, "      <failure");
    add_attribute(out, "type",
                  verdict_has_status(verdict, "drift") ? "drift" : json_text(problem, "kind"));
    add_attribute(out, "message", first_line.length ? first_line.data : "");
    text_add(out, ">");
    markup_add_xml(out, explanation);
    text_add(out, "</failure>\n");
    text_finish(&first_line);
}

// GitLab and Jenkins show a picture that is named in this way beside the failure.
static void add_output(Text *out, const cJSON *verdict, const char *explanation) {
    const cJSON *frame = verdict_worst_frame(verdict);
    const char *picture = json_text(frame, *json_text(frame, "diff") ? "diff" : "actual");
    if (!*picture && !*explanation)
        return;
    text_add(out, "      <system-out>");
    markup_add_xml(out, explanation);
    if (*picture) {
        text_add(out, "[[ATTACHMENT|");
        markup_add_xml(out, picture);
        text_add(out, "]]");
    }
    text_add(out, "</system-out>\n");
}

static void add_case(Text *out, const cJSON *verdict) {
    Text explanation = {0};
    text_add(&explanation, "");
    verdict_explain(verdict, "", &explanation);
    text_add(out, "    <testcase classname=\"glbake\"");
    add_attribute(out, "name", json_text(verdict, "name"));
    add_attribute(out, "file", json_text(verdict, "file"));
    text_format(out, " time=\"%.3f\">\n", json_number(verdict, "seconds"));
    if (!verdict_has_passed(verdict))
        add_failure(out, verdict, explanation.data);
    add_output(out, verdict, verdict_has_passed(verdict) ? explanation.data : "");
    text_add(out, "    </testcase>\n");
    text_finish(&explanation);
}

bool junit_write(const cJSON *results, const char *path, Diag *diag) {
    const cJSON *jobs = cJSON_GetObjectItem(results, "jobs");
    const cJSON *verdict = NULL;
    double seconds = 0;
    cJSON_ArrayForEach(verdict, jobs) {
        seconds += json_number(verdict, "seconds");
    }
    Text totals = {0};
    text_format(&totals,
                "name=\"glbake\" tests=\"%d\" failures=\"%.0f\" errors=\"0\" time=\"%.3f\"",
                cJSON_GetArraySize(jobs), json_number(results, "failed"), seconds);
    Text out = {0};
    text_add(&out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    text_format(&out, "<testsuites %s>\n  <testsuite %s skipped=\"0\">\n", totals.data,
                totals.data);
    cJSON_ArrayForEach(verdict, jobs) {
        add_case(&out, verdict);
    }
    text_add(&out, "  </testsuite>\n</testsuites>\n");
    markup_keep_utf8(&out);
    bool ok = file_write(path, out.data, out.length, diag);
    text_finish(&totals);
    text_finish(&out);
    return ok;
}
