#include "base/process.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static char **environment_without(const char *const *unset, Arena *arena) {
    LIST(char *) kept = {0};
    for (char **entry = environ; *entry; entry++) {
        const char *const *name = unset;
        while (*name && !(string_starts_with(*entry, *name) && (*entry)[strlen(*name)] == '='))
            name++;
        if (!*name)
            *LIST_PUSH(arena, &kept) = *entry;
    }
    *LIST_PUSH(arena, &kept) = NULL;
    return kept.items;
}

// Returns 0 or an errno value.
static int start(pid_t *child, const char *const *arguments, const char *const *unset,
                 const int outputs[2]) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, outputs[0], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, outputs[1], STDERR_FILENO);

    // Signals that are blocked or ignored here would stay so there.
    posix_spawnattr_t attributes;
    sigset_t signals;
    posix_spawnattr_init(&attributes);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    Arena scratch = {0};
    int error = posix_spawnp(child, arguments[0], &actions, &attributes, (char *const *)arguments,
                             environment_without(unset, &scratch));
    arena_finish(&scratch);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

int process_run(const char *const *arguments, const char *const *unset, Text *output,
                Text *errors) {
    // Unlike pipes, these cannot fill up while the other one is being read.
    int files[2] = {memfd_create("output", MFD_CLOEXEC), memfd_create("errors", MFD_CLOEXEC)};
    pid_t child = 0;
    int status = 0;
    int error = files[0] < 0 || files[1] < 0 ? errno : start(&child, arguments, unset, files);
    if (!error && TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
        error = errno;
    for (int i = 0; i < 2; i++) {
        if (!error && lseek(files[i], 0, SEEK_SET) == 0)
            error = file_read_descriptor(files[i], UINT64_MAX, i ? errors : output);
        if (files[i] >= 0)
            close(files[i]);
    }
    if (error)
        text_format(errors, "cannot run %s: %s", arguments[0], strerror(error));
    else if (!WIFEXITED(status))
        text_format(errors, "%s was stopped: %s", arguments[0], strsignal(WTERMSIG(status)));
    return !error && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}
