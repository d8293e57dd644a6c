// Turns a driver's log into errors at the user's own files and lines. Each call reports at least
// one error, whatever the log holds.
#pragma once

#include "glsl/program_source.h"

void compiler_log_report(const ProgramSource *source, ShaderStage stage, const char *log,
                         Diag *diag);
void linker_log_report(const ProgramSource *source, const char *log, Diag *diag);
