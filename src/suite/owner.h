// Which job some goldens belong to. Two files may give one name, as sea.json and sea.frag do.
#pragma once

#include "suite/find.h"
#include "suite/record.h"

// The job's file as its record names it: from the folder that holds the golden folder if it is in
// there, else from the current one.
const char *owner_name(const char *job_path, const char *golden, Arena *arena);

// The file of the job that the record of `name` was made for, if that is still there. Of the places
// that it may be, `job_path` comes first; a record in format 1 is known to be of a file beside
// that.
const char *owner_find(const Record *record, const char *name, const char *job_path,
                       const char *golden, Arena *arena);

// Whether the goldens of `name` were recorded for that file. The record is zeroed if not.
bool owner_is(const char *job_path, const char *name, const char *golden, Record *record,
              Arena *arena);

// Reports goldens at `stem` that are another job's. `record` is theirs, or zeroed.
bool owner_allows_update(const SuiteJob *job, const Record *record, PictureSet goldens,
                         const char *golden, Diag *diag);
