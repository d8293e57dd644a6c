#include "cli/command.h"
#include "cli/print.h"
#include "job/job.h"

static ExitStatus run_schema(void *options, StringList operands, Diag *diag) {
    (void)options;
    (void)operands;
    (void)diag;
    print_json(job_schema_create());
    return EXIT_DONE;
}

const Command schema_command = {
    .name = "schema",
    .operands = "",
    .summary = "Print the job's JSON Schema",
    .description = "Print the JSON Schema of a job, for editors and validators.",
    .run = run_schema,
};
