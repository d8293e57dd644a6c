// The input's first line names one of jobs/. Each further line is the PATH=VALUE of a --set, or
// else starts with -D, -I, "--case " or "--scale ".
#include "fuzz.h"
#include "scratch.h"

#include <string.h>

static void add_option(Arena *arena, const char *line, JobOptions *options) {
    size_t length = strcspn(line, "=");
    double scale = 0;
    if (string_starts_with(line, "-D")) {
        *LIST_PUSH(arena, &options->defines) = line + 2;
    } else if (string_starts_with(line, "-I")) {
        *LIST_PUSH(arena, &options->include_dirs) = line + 2;
    } else if (string_starts_with(line, "--case ")) {
        options->case_glob = line + strlen("--case ");
    } else if (string_starts_with(line, "--scale ")) {
        if (string_to_number(line + strlen("--scale "), &scale))
            options->scale = scale >= 0.0001 && scale <= 16384 ? scale : 0;
    } else if (length && line[length]) {
        // Each is a block of its own, so that AddressSanitizer sees a read past its end.
        *LIST_PUSH(arena, &options->overrides) = (Override){
            arena_copy(arena, line, length), arena_string(arena, line + length + 1), "--set"};
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    scratch_enter();
    Arena arena = {0};
    JobOptions options = {0};
    char *rest = arena_copy(&arena, data, size);
    // The extension keeps "-" from meaning standard input.
    const char *job = arena_format(&arena, "%s.json", fuzz_take_part(&rest, "\n"));
    while (rest)
        add_option(&arena, fuzz_take_part(&rest, "\n"), &options);
    fuzz_load_job(job, &options);
    arena_finish(&arena);
    return 0;
}
