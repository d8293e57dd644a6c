// Reads hosts, built in or the user's, with what they extend laid under them.
#pragma once

#include "host/host.h"

typedef LIST(const Host *) HostList;

// Those that one job has read. A zeroed one is empty.
typedef struct Hosts {
    LIST(struct HostEntry) entries;
    size_t bytes; // of the user's files
} Hosts;

// NULL after reporting, at `place`, that there is none.
const Source *host_find_built_in(Arena *arena, const char *name, Field place, Diag *diag);

// The hosts that a layer's `dialect` allows: a name, a file, "auto" for all that are built in, or a
// list of those. False after reporting a fault.
bool hosts_read(Hosts *hosts, Reader *reader, Field dialect, HostList *out);
