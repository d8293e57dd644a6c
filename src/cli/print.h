// Writing to the terminal. Results go to standard output, and all else to standard error.
#pragma once

#include "base/diag.h"

#include <cJSON.h>
#include <stdint.h>
#include <stdio.h>

// Replaces stdout and stderr with streams that wait when their descriptor is non-blocking and full,
// where the C library's would fail. fileno() does not work on them.
void streams_init(void);

// `stream` is stdout or stderr.
bool stream_is_terminal(FILE *stream);
bool stream_has_color(FILE *stream);

void print_diag(const Diag *diag);

// Prints the document to standard output, and deletes it.
void print_json(cJSON *document);

// [{"severity", "file", "line", "column", "message"}]; the place's parts are null where unknown.
cJSON *diag_to_json(const Diag *diag);

// A bar on standard error, shown only on a terminal and only once the work has taken a moment.
typedef struct Progress {
    const char *label, *unit;
    size_t total, done;
    double started, last_shown;
    bool is_enabled, is_shown;
} Progress;

#define PROGRESS_NO_TOTAL SIZE_MAX

void progress_init(Progress *progress, const char *label, const char *unit, size_t total);
void progress_advance(Progress *progress);

// Wipes the bar, so that a line can be printed. It comes back as the work goes on.
void progress_hide(Progress *progress);
