// Compares two picture files.
#pragma once

#include "base/diag.h"
#include "compare/compare.h"

// `diff` may be NULL. Without it, a shift or FLIP, two PNGs are read a few rows at a time, on
// two threads. False after reporting a file that cannot be read.
bool compare_files(const char *expected_path, const char *actual_path,
                   const CompareSettings *settings, Comparison *comparison, Image *diff,
                   Diag *diag);
