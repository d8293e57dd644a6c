#include "cli/command.h"

static ExitStatus run_diff(void *options, StringList operands, Diag *diag) {
    (void)options;
    (void)operands;
    diag_error(diag, NOWHERE, "`diff` is not implemented");
    return EXIT_BAD_INPUT;
}

const Command diff_command = {.name = "diff",
                              .operands = "",
                              .summary = "Not implemented",
                              .description = "Not implemented.",
                              .run = run_diff};
