// Reads what a sheet is to be made of, and checks all that can be known without drawing.
#pragma once

#include "sheet/sheet.h"

// Fills in the settings, the clips and the inputs. Each path is a job or a folder of frames.
// The options must outlive the sheet.
bool sheet_plan(Sheet *sheet, StringList paths, const JobOptions *options, Diag *diag);
