// What the fuzz targets share. A target is linked with libFuzzer, or else with replay.c.
#pragma once

#include "job/job_file.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Unlike assert, it stays in a release build.
#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))
_Noreturn void fuzz_fail(const char *file, int line, const char *condition);

// Takes the text before the next `separator` off the front of `rest`, which is NULL at the end.
const char *fuzz_take_part(char **rest, const char *separator);

// A step fails exactly when it reports an error, and every entry can be printed.
void fuzz_check_outcome(bool ok, const Diag *diag);

// Loads a job's first and last cases, as every command does before it needs GL.
void fuzz_load_job(const char *path, const JobOptions *options);
