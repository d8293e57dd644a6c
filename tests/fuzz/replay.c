// Stands in for libFuzzer: runs a target once on each file, named by its absolute path.
#include "fuzz.h"

#include "base/file.h"
#include "base/limits.h"

#include <stdio.h>

int main(int count, char **arguments) {
    for (int i = 1; i < count; i++) {
        Text input = {0};
        REQUIRE(file_read(arguments[i], LIMIT_JOB_BYTES, &input) == 0);
        fprintf(stderr, "Running: %s\n", arguments[i]);
        LLVMFuzzerTestOneInput((const uint8_t *)input.data, input.length);
        text_finish(&input);
    }
    printf("%d replayed\n", count - 1);
    return 0;
}
