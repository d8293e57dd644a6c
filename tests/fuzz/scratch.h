// The only folder that a fuzzed job can reach. It starts as a copy of jobs/, and goes at exit.
#pragma once

#include <stddef.h>

// Makes it the current folder, once.
void scratch_enter(void);

void scratch_write(const char *name, const void *bytes, size_t size);
