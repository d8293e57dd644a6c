// The files as they were at one Git commit, read from the repository.
#pragma once

#include "base/inputs.h"
#include "glsl/name_map.h"

typedef struct Revision {
    FileView view;
    Arena arena;
    const char *top, *commit;
    NameMap entries; // by their absolute paths

    // What reading has met with. The reader may reset them.
    const char *untracked; // a file that Git does not keep, which came from the disk
    const char *failure;   // something that Git keeps and could not give
} Revision;

// `commit` is a full name. Files outside `top`, and those that Git ignores, are as they are now.
Revision *revision_create(const char *top, const char *commit);
void revision_destroy(Revision *revision);
