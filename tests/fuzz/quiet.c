#include "quiet.h"

#include "fuzz.h"

#include <getopt.h>
#include <stdio.h>

// The descriptors stay as they are, since libFuzzer and the sanitizers report on them.
ExitStatus quiet_run(const Command *command, int count, char **arguments) {
    static FILE *nowhere;
    nowhere = nowhere ? nowhere : fopen("/dev/null", "we");
    REQUIRE(nowhere);
    FILE *out = stdout;
    FILE *errors = stderr;
    stdout = stderr = nowhere;
    optind = 0;
    ExitStatus status = command_run(command, count, arguments);
    stdout = out;
    stderr = errors;
    return status;
}
