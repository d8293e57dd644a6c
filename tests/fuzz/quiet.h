// Runs a command inside a fuzz target.
#pragma once

#include "cli/command.h"

// As command_run, with all that it prints thrown away.
ExitStatus quiet_run(const Command *command, int count, char **arguments);
