#include "cli/command.h"

static ExitStatus run_sheet(void *options, StringList operands, Diag *diag) {
    (void)options;
    (void)operands;
    diag_error(diag, NOWHERE, "`sheet` is not implemented");
    return EXIT_BAD_INPUT;
}

const Command sheet_command = {.name = "sheet",
                               .operands = "",
                               .summary = "Not implemented",
                               .description = "Not implemented.",
                               .run = run_sheet};
