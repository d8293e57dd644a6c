// What a job's goldens were drawn from and with: a small text file beside them.
#pragma once

#include "suite/goldens.h"

typedef struct Digest {
    uint64_t value;   // 0 for a golden that cannot be read
    const char *name; // for an input, its path from the job's folder
    const char *path; // as messages name it; NULL in a record that was read
} Digest;

typedef LIST(Digest) Digests;

typedef struct Record {
    const char *version, *driver;
    // Set if the inputs were last refreshed by another driver or version than the two above.
    const char *refreshed_on;
    uint64_t options;  // those that change the picture
    uint64_t settings; // those that only change how it is judged
    Digests inputs, goldens;
} Record;

// The record that the job and its goldens would have now.
Record record_of_job(PictureSet goldens, const JobOptions *options, const char *driver,
                     Arena *arena);

// False if there is none. A damaged one is a warning, and one in a later format an error.
bool record_read(Record *record, PictureSet goldens, Arena *arena, Diag *diag);

// Leaves the file alone if it already says this.
bool record_write(const Record *record, PictureSet goldens, Diag *diag);

// Names do not count: a checkout may lie at any distance from a shared include folder.
bool digests_equal(const Digests *a, const Digests *b);
