#include "cli/print.h"

#include "base/clock.h"
#include "base/file_write.h"
#include "base/markup.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

static ssize_t write_stream(void *descriptor, const char *bytes, size_t size) {
    int error = file_write_descriptor(*(int *)descriptor, bytes, size);
    errno = error ? error : errno;
    return error ? 0 : (ssize_t)size;
}

void streams_init(void) {
    static int descriptors[] = {STDOUT_FILENO, STDERR_FILENO};
    const cookie_io_functions_t functions = {.write = write_stream};
    stdout = memory_require(fopencookie(&descriptors[0], "w", functions));
    stderr = memory_require(fopencookie(&descriptors[1], "w", functions));
    setvbuf(stdout, NULL, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, 0);
    setvbuf(stderr, NULL, _IONBF, 0);
}

bool stream_is_terminal(FILE *stream) {
    return isatty(stream == stderr ? STDERR_FILENO : STDOUT_FILENO) &&
           !string_equals(getenv("TERM"), "dumb");
}

bool stream_has_color(FILE *stream) {
    const char *no_color = getenv("NO_COLOR");
    return stream_is_terminal(stream) && !(no_color && *no_color);
}

void print_diag(const Diag *diag) {
    Text text = {0};
    for (size_t i = 0; i < diag->entries.count; i++)
        diag_entry_format(&diag->entries.items[i], stream_has_color(stderr), &text);
    if (diag->dropped)
        text_add(&text, "glbake: there are more; only the first are shown\n");
    fflush(stdout);
    if (text.length)
        fputs(text.data, stderr);
    text_finish(&text);
}

void print_json(cJSON *document) {
    char *json = memory_require(cJSON_Print(document));
    Text text = {0};
    text_add(&text, json);
    markup_keep_utf8(&text);
    puts(text.data);
    text_finish(&text);
    cJSON_free(json);
    cJSON_Delete(document);
}

static cJSON *number_or_null(int number) {
    return number ? cJSON_CreateNumber(number) : cJSON_CreateNull();
}

cJSON *diag_to_json(const Diag *diag) {
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < diag->entries.count; i++) {
        const DiagEntry *entry = &diag->entries.items[i];
        Place place = entry->place;
        cJSON *item = cJSON_CreateObject();
        cJSON_AddStringToObject(item, "severity",
                                entry->kind == DIAG_WARNING ? "warning" : "error");
        cJSON_AddItemToObject(item, "file",
                              place.path ? cJSON_CreateString(place.path) : cJSON_CreateNull());
        cJSON_AddItemToObject(item, "line", number_or_null(place.line));
        cJSON_AddItemToObject(item, "column", number_or_null(place.column));
        cJSON_AddStringToObject(item, "message", entry->message);
        cJSON_AddItemToArray(list, item);
    }
    return list;
}

void progress_init(Progress *progress, const char *label, const char *unit, size_t total) {
    double now = clock_seconds();
    *progress = (Progress){.label = label,
                           .unit = unit,
                           .total = total,
                           .started = now,
                           .last_shown = now,
                           .is_enabled = total > 1 && stream_is_terminal(stderr)};
}

void progress_advance(Progress *progress) {
    enum { BAR = 20 };
    progress->done++;
    if (!progress->is_enabled || clock_seconds() - progress->last_shown < 0.1)
        return;
    progress->last_shown = clock_seconds();
    double rate = (double)progress->done / (progress->last_shown - progress->started);
    long left = lround((double)(progress->total - progress->done) / rate);
    int filled = (int)(BAR * progress->done / progress->total);
    Text line = {0};
    if (progress->total == PROGRESS_NO_TOTAL)
        text_format(&line, "%zu %s, %.1f/s  %s", progress->done, progress->unit, rate,
                    progress->label);
    else
        text_format(&line, "[%.*s%*s] %zu/%zu %s, %.1f/s, %ld:%02ld left  %s", filled,
                    "====================", BAR - filled, "", progress->done, progress->total,
                    progress->unit, rate, left / 60, left % 60, progress->label);
    // A line that wrapped could not be wiped.
    struct winsize window = {0};
    int columns =
        ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : 80;
    fprintf(stderr, "\r%.*s\033[K", columns - 1, line.data);
    text_finish(&line);
    progress->is_shown = true;
}

void progress_hide(Progress *progress) {
    if (progress->is_shown)
        fputs("\r\033[K", stderr);
    progress->is_shown = false;
}
