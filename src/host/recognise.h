// Tells from a shader's code which host it was written for.
#pragma once

#include "glsl/program_source.h"
#include "host/host_file.h"

typedef struct Recognition {
    const Host *host;
    const char *reason;  // such as "it defines mainImage()"
    const char *refusal; // why the shader cannot run, or NULL
} Recognition;

// For when no clue holds: the first host that has none, or else the first.
const Host *host_by_default(HostList hosts);

// `source` has been inspected with no host.
Recognition host_recognise(HostList hosts, const ProgramSource *source, Arena *arena);
