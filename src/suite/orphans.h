// Goldens and records that belong to no job.
#pragma once

#include "suite/find.h"

typedef struct Orphans {
    StringList proven; // records, and the pictures that they list
    StringList strays; // pictures that no record shows to be goldens
} Orphans;

// For a whole suite only. A file that a job reads is neither, nor is one that may belong to a case
// of a job that cannot be read, or to a job outside the suite.
Orphans orphans_find(Suite *suite, Diag *diag);

// Folders that this leaves empty go too.
bool orphans_remove(Suite *suite, StringList orphans, Diag *diag);

// False if the golden folder holds the jobs or the current folder, and so pictures of all kinds.
bool orphans_can_be_told(Suite *suite);
