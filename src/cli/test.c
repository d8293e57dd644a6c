#include "cli/command.h"

static ExitStatus run_test(void *options, StringList operands, Diag *diag) {
    (void)options;
    (void)operands;
    diag_error(diag, NOWHERE, "`test` is not implemented");
    return EXIT_BAD_INPUT;
}

const Command test_command = {.name = "test",
                              .operands = "",
                              .summary = "Not implemented",
                              .description = "Not implemented.",
                              .run = run_test};
