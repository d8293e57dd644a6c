// Tells from a shader's code which host it was written for.
#pragma once

#include "glsl/program_source.h"
#include "host/host_file.h"

// `source` has been inspected with no host. `reason` is set to such as "it defines mainImage()".
// If no clue holds, the result is the first of the hosts that has none, or else the first.
const Host *host_recognise(HostList hosts, const ProgramSource *source, Arena *arena,
                           const char **reason);
