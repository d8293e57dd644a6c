#include "base/suggest.h"
#include "cli/command.h"
#include "cli/interrupt.h"
#include "cli/print.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern const Command render_command;
extern const Command test_command;
extern const Command merge_command;
extern const Command diff_command;
extern const Command sheet_command;
extern const Command check_command;
extern const Command mutate_command;
extern const Command eval_command;
extern const Command init_command;
extern const Command info_command;
extern const Command schema_command;

static const Command *const commands[] = {
    &render_command, &test_command, &merge_command, &diff_command, &sheet_command,  &check_command,
    &mutate_command, &eval_command, &init_command,  &info_command, &schema_command,
};

static void exit_for_lack_of_memory(void) {
    interrupt_say_last("glbake: error: out of memory\n");
    _exit(EXIT_MACHINE);
}

// Without this, cJSON would report running out of memory as a syntax error.
static void *allocate_for_json(size_t size) {
    return memory_resize(NULL, size);
}

static void print_usage(FILE *stream) {
    fputs("Usage: glbake COMMAND [OPTION]...\n"
          "Render shaders, effects and models to pictures and video with no display or GPU.\n\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-8s %s\n", commands[i]->name, commands[i]->summary);
    fputs(
        "\n`glbake COMMAND --help` shows a command's options; `glbake --version` the version.\n"
        "Exit status: 0 done, 1 pictures differ, 2 bad usage or input, 3 a fault of the machine.\n",
        stream);
}

static ExitStatus dispatch(int count, char **arguments) {
    const char *name = arguments[0];
    if (string_equals(name, "help") && count > 1)
        return dispatch(2, (char *[]){arguments[1], (char[]){"--help"}, NULL});
    if (string_equals(name, "--help") || string_equals(name, "-h") || string_equals(name, "help")) {
        print_usage(stdout);
        return EXIT_DONE;
    }
    if (string_equals(name, "--version")) {
        puts("glbake " GLBAKE_VERSION);
        return EXIT_DONE;
    }
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (string_equals(name, commands[i]->name))
            return command_run(commands[i], count, arguments);
        suggestion_offer(&suggestion, commands[i]->name);
    }
    Diag diag = {0};
    diag_error(&diag, NOWHERE, "unknown command \"%s\"%s", name,
               suggestion.nearest ? suggestion_phrase(&suggestion, &diag.arena)
                                  : "; see `glbake --help`");
    print_diag(&diag);
    diag_finish(&diag);
    return EXIT_BAD_INPUT;
}

// Each frame frees megabytes that the next one needs. Were they handed back to the system, every
// page would be faulted in and zeroed again.
static void keep_freed_memory(void) {
#ifdef M_TRIM_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

// Otherwise the next file to be opened would take a closed one's number, and its place. Each is
// opened the wrong way round, so that using it still fails.
static void fill_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
}

int main(int count, char **arguments) {
    fill_closed_streams();
    streams_init();
    // A closed pipe, or a file past `ulimit -f`, is then a failed write like any other.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    interrupt_install();
    memory_set_exhaustion_handler(exit_for_lack_of_memory);
    keep_freed_memory();
    cJSON_InitHooks(&(cJSON_Hooks){allocate_for_json, free});
    if (count < 2) {
        print_usage(stderr);
        return EXIT_BAD_INPUT;
    }
    ExitStatus status = dispatch(count - 1, arguments + 1);
    // The reason for an earlier failure is no longer known.
    int error = fflush(stdout) != 0 ? errno : 0;
    if (ferror(stdout)) {
        fprintf(stderr, "glbake: error: cannot write to standard output%s%s\n", error ? ": " : "",
                error ? strerror(error) : "");
        return EXIT_MACHINE;
    }
    return (int)status;
}
