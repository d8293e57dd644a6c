// A small text file beside a job's goldens. It states that one build, on one driver, drew these
// inputs and got these goldens.
#pragma once

#include "suite/goldens.h"

enum { RECORD_FORMAT = 2 };

typedef struct Digest {
    uint64_t value;   // of a golden, its pixels'; 0 if they are not known
    uint64_t file;    // of a golden's bytes, which spares decoding it; 0 if it cannot be read
    const char *name; // for an input, its path from the job's folder
    const char *path; // as messages name it; NULL in a record that was read
} Digest;

typedef LIST(Digest) Digests;

typedef struct Record {
    int format;
    bool is_sealed;  // one run wrote all of it. If not, it proves nothing, but still names causes
    const char *job; // see owner.h; NULL in format 1
    bool is_discovered;
    const char *version, *driver;
    const char *refreshed_on; // the driver that drew these inputs, if it was not `driver`
    bool is_inexact;          // they matched only within the job's own settings
    uint64_t build, references, options, settings;
    Digests inputs, goldens;
} Record;

// What the job would be recorded with now, less `job`, `driver` and `goldens`.
Record record_of_job(const Job *job, const JobOptions *options, Arena *arena);

// The goldens as they are now. `pixels` has each frame's digest, or 0, and may be NULL; `then`
// spares decoding the files that it lists.
Digests record_goldens(PictureSet goldens, const uint64_t *pixels, const Record *then,
                       Arena *arena);

// False if there is none. A damaged one is a warning, and one in a later format an error.
bool record_read(Record *record, const char *stem, Arena *arena, Diag *diag);

// Leaves the file alone if it already says this.
bool record_write(const Record *record, const char *stem, Diag *diag);

// Whether the file is one of the goldens that the record lists, with the pixels that it had.
bool record_lists(const Record *record, const char *path);

bool digest_equals(const Digest *a, const Digest *b);

// Names do not count: a checkout may lie at any distance from a shared include folder.
bool digests_equal(const Digests *a, const Digests *b);
