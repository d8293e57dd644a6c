// The input is a job's file.
#include "fuzz.h"
#include "scratch.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    scratch_enter();
    scratch_write("input.json", data, size);
    fuzz_load_job("input.json", &(JobOptions){0});
    return 0;
}
