#include "fuzz.h"

#include "job/job.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void fuzz_fail(const char *file, int line, const char *condition) {
    dprintf(STDERR_FILENO, "%s:%d: this does not hold: %s\n", file, line, condition);
    abort();
}

const char *fuzz_take_part(char **rest, const char *separator) {
    const char *part = *rest;
    char *end = part ? strstr(part, separator) : NULL;
    if (end)
        *end = '\0';
    *rest = end ? end + strlen(separator) : NULL;
    return part;
}

void fuzz_check_outcome(bool ok, const Diag *diag) {
    REQUIRE(ok == !diag->errors);
    REQUIRE(!diag->machine_fault);
    Text printed = {0};
    for (size_t i = 0; i < diag->entries.count; i++) {
        REQUIRE(*diag->entries.items[i].message);
        diag_entry_format(&diag->entries.items[i], false, &printed);
    }
    text_finish(&printed);
}

static void load_case(const JobFile *file, size_t index) {
    Diag diag = {0};
    Job *job = job_create(file, index, &diag);
    fuzz_check_outcome(job != NULL, &diag);
    if (job) {
        REQUIRE(job->width >= 1 && job->height >= 1 && job->timeline.frame_count >= 1);
        double time = job_frame_time(job, job->timeline.frame_count - 1);
        REQUIRE(isfinite(time));
        for (size_t i = 0; i < job->layers.count; i++) {
            double opacity = track_number(&job->layers.items[i]->opacity, time);
            REQUIRE(opacity >= 0 && opacity <= 1);
        }
        job_compare_settings(job, &job->arena);
    }
    job_destroy(job);
    diag_finish(&diag);
}

void fuzz_load_job(const char *path, const JobOptions *options) {
    Diag diag = {0};
    JobFile *file = job_file_create(path, options, &diag);
    bool ok = file && job_file_check_chosen(file, &diag);
    fuzz_check_outcome(ok, &diag);
    if (ok)
        load_case(file, 0);
    if (ok && file->chosen.count > 1)
        load_case(file, file->chosen.count - 1);
    job_file_destroy(file);
    diag_finish(&diag);
}
