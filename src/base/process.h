// Running another program, with no shell.
#pragma once

#include "base/text.h"

// Waits for the program, which is looked for on the PATH, and appends what it prints. It gets an
// empty standard input, and this process's environment less the variables named in `unset`. Both
// lists end in NULL. Returns its exit status, or -1 after putting into `errors` why there is none.
int process_run(const char *const *arguments, const char *const *unset, Text *output, Text *errors);
