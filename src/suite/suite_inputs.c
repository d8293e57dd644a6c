#include "suite/suite_inputs.h"

#include "base/file.h"
#include "base/limits.h"
#include "base/path.h"

#include <string.h>

static void note_faulty_text(Suite *suite, const SuiteFile *source) {
    if (!source->file)
        file_read(source->path, LIMIT_JOB_BYTES, &suite->faulty_text);
    for (size_t i = 0; source->file && i < source->file->inputs.files.count; i++)
        text_add(&suite->faulty_text, source->file->inputs.files.items[i]->bytes);
}

static void add_job_inputs(Suite *suite) {
    const SuiteFile *last_faulty = NULL;
    for (size_t i = 0; i < suite->jobs.count; i++) {
        Diag reported_elsewhere = {0};
        Job *job = suite_job_load(&suite->jobs.items[i], &reported_elsewhere);
        if (job) {
            input_set_add_all(&suite->inputs, &job->inputs);
        } else if (last_faulty != suite->jobs.items[i].source) {
            last_faulty = suite->jobs.items[i].source;
            note_faulty_text(suite, last_faulty);
        }
        job_destroy(job);
        diag_finish(&reported_elsewhere);
    }
}

const InputSet *suite_inputs(Suite *suite) {
    if (suite->inputs.identities)
        return &suite->inputs;
    add_job_inputs(suite);
    // A job with a fault gives no inputs, not even itself, and may extend any base.
    for (size_t i = 0; i < suite->files.count; i++)
        input_set_add(&suite->inputs, suite->files.items[i].path);
    for (size_t i = 0; i < suite->bases.count && suite->faulty_text.length; i++)
        file_read(suite->bases.items[i], LIMIT_JOB_BYTES, &suite->faulty_text);
    return &suite->inputs;
}

bool suite_may_read(Suite *suite, const char *path) {
    const char *name = path_name(path);
    const Text *faulty = &suite->faulty_text;
    return file_exists(path) &&
           (input_set_has(suite_inputs(suite), path) ||
            (faulty->length && memmem(faulty->data, faulty->length, name, strlen(name))));
}

bool suite_spares(Suite *suite, const char *output, const char *cure, Diag *diag) {
    return !file_exists(output) || input_set_spares(suite_inputs(suite), output, cure, diag);
}
