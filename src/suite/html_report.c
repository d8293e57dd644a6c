#include "suite/html_report.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/file_write.h"
#include "base/limits.h"
#include "base/markup.h"
#include "suite/verdict.h"
#include "suite/verdict_text.h"

#include <errno.h>
// Of pictures, before encoding. A browser opens a page of this size in a few seconds.
#define PICTURE_BUDGET (48 * MIB)

// All of a frame's pictures go in, or none.
static void embed_frame(cJSON *frame, uint64_t *budget) {
    static const char *const roles[] = {"expected", "actual", "diff"};
    cJSON *pictures = cJSON_CreateObject();
    uint64_t left = *budget;
    int error = 0;
    for (size_t i = 0; i < COUNT_OF(roles) && error != EFBIG; i++) {
        Text file = {0};
        Text encoded = {0};
        error = file_read(json_text(frame, roles[i]), left, &file);
        if (!error && file.length) {
            left -= file.length;
            text_add_base64(&encoded, file.data, file.length);
            cJSON_AddStringToObject(pictures, roles[i], encoded.data);
        }
        text_finish(&file);
        text_finish(&encoded);
    }
    if (error == EFBIG) {
        cJSON_Delete(pictures);
        return;
    }
    *budget = left;
    cJSON_AddItemToObject(frame, "pictures", pictures);
}

// Each job gets its first frame in before any gets its second, and failures come before drift.
static void embed_pictures(cJSON *jobs) {
    uint64_t budget = PICTURE_BUDGET;
    for (int turn = 0; turn < 2 * VERDICT_MOST_FRAMES; turn++) {
        cJSON *verdict = NULL;
        cJSON_ArrayForEach(verdict, jobs) {
            cJSON *frame = cJSON_GetArrayItem(cJSON_GetObjectItem(verdict, "frames"), turn / 2);
            if (frame && verdict_has_passed(verdict) == turn % 2)
                embed_frame(frame, &budget);
        }
    }
}

bool html_page_write(const char *script, const cJSON *document, const char *path, Diag *diag) {
    Text page = {0};
    const char *rest = embedded_find("src/suite/report/report.html")->bytes;
    rest = markup_copy_until(&page, rest, "/* STYLE */");
    text_add(&page, embedded_find("src/suite/report/report.css")->bytes);
    rest = markup_copy_until(&page, rest, "/* DATA */");
    markup_add_script_json(&page, document);
    rest = markup_copy_until(&page, rest, "/* SCRIPT */");
    text_add(&page, embedded_find("src/suite/report/page.js")->bytes);
    text_add(&page, embedded_find(script)->bytes);
    text_add(&page, rest);
    bool ok = file_write(path, page.data, page.length, diag);
    text_finish(&page);
    return ok;
}

bool html_report_write(const cJSON *results, const char *path, Diag *diag) {
    cJSON *document = cJSON_Duplicate(results, true);
    embed_pictures(cJSON_GetObjectItem(document, "jobs"));
    bool ok = html_page_write("src/suite/report/report.js", document, path, diag);
    cJSON_Delete(document);
    return ok;
}
