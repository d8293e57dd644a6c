// Collects errors and warnings for the command line to print. A zeroed Diag is ready to use.
// One Diag belongs to one thread.
#pragma once

#include "base/arena.h"
#include "base/text.h"

#include <stdbool.h>

// `path` may be NULL, and `line` 0, where there is none.
typedef struct Place {
    const char *path;
    int line, column;
} Place;

#define NOWHERE ((Place){0})
#define IN_FILE(file) ((Place){.path = (file)})

typedef enum DiagKind {
    DIAG_WARNING,
    DIAG_INPUT,   // the user can mend it in a job, a file or the command line
    DIAG_MACHINE, // no context, a failed write, a driver fault
} DiagKind;

typedef struct DiagEntry {
    DiagKind kind;
    Place place;
    const char *message;
    const char *detail; // lines shown under the message, or NULL
} DiagEntry;

typedef struct Diag {
    Arena arena;
    LIST(DiagEntry) entries;
    size_t errors;  // every error reported, repeats included
    size_t dropped; // entries past the most that are kept
    bool machine_fault;
} Diag;

// Copies the entry, unless it repeats an earlier one.
void diag_add(Diag *diag, DiagEntry entry);

// These two return false, so that a failing function can end with `return diag_error(...)`.
bool diag_error(Diag *diag, Place place, const char *format, ...) PRINTF_LIKE(3, 4);
bool diag_machine_error(Diag *diag, Place place, const char *format, ...) PRINTF_LIKE(3, 4);
void diag_warning(Diag *diag, Place place, const char *format, ...) PRINTF_LIKE(3, 4);

// True once further entries would only be counted; long loops can stop there.
bool diag_is_full(const Diag *diag);

void diag_merge(Diag *diag, const Diag *other);

// Appends `path:line:column: error: message` and the detail, with ANSI colour if asked.
void diag_entry_format(const DiagEntry *entry, bool color, Text *out);

void diag_finish(Diag *diag);
