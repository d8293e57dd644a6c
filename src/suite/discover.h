// Which files of a folder are jobs, and what the shaders among them are called.
#pragma once

#include "suite/find.h"

// Adds the jobs in and below the folder. False after reporting that there are none.
bool discover_in_folder(Suite *suite, const char *folder, Diag *diag);

// Adds a file that was named on the command line.
void discover_file(Suite *suite, const char *path);

// Reports an --out or --golden folder that holds jobs, which a search would then pass over.
bool discover_check_folder(Suite *suite, const char *option, const char *folder, Diag *diag);
