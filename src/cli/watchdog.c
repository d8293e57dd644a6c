#include "cli/watchdog.h"

#include "cli/command.h"
#include "cli/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/time.h>
#include <unistd.h>

static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};

// A signal handler can format nothing, so both messages are written beforehand.
static struct {
    double timeout;
    atomic_bool is_armed;
    char on_timeout[4608], on_crash[4608];
    struct sigaction earlier[COUNT_OF(crash_signals)];
    char stack[1 << 16]; // a shader compiler may overflow the usual one
} watchdog;

static _Noreturn void stop(const char *message) {
    interrupt_say_last(message);
    _exit(EXIT_MACHINE);
}

static void on_alarm(int signal_number) {
    (void)signal_number;
    if (watchdog.is_armed)
        stop(watchdog.on_timeout);
}

// A crash while the driver is idle is not laid on the driver.
static void on_crash(int signal_number) {
    if (watchdog.is_armed)
        stop(watchdog.on_crash);
    for (size_t i = 0; i < COUNT_OF(crash_signals); i++)
        sigaction(crash_signals[i], &watchdog.earlier[i], NULL);
    raise(signal_number);
}

static void set_timer(double seconds) {
    struct itimerval timer = {.it_value = {(time_t)seconds, (suseconds_t)(fmod(seconds, 1) * 1e6)}};
    setitimer(ITIMER_REAL, &timer, NULL);
}

static void end(void *context) {
    (void)context;
    watchdog.is_armed = false;
    set_timer(0);
}

static void begin(void *context, const char *job_path, const char *doing) {
    end(context);
    snprintf(watchdog.on_timeout, sizeof watchdog.on_timeout,
             "%s: error: timed out after %g s while %s; a shader may loop for ever (--timeout sets "
             "the limit)\n",
             job_path, watchdog.timeout, doing);
    snprintf(watchdog.on_crash, sizeof watchdog.on_crash,
             "%s: error: the GL driver crashed while %s\n", job_path, doing);
    watchdog.is_armed = true;
    set_timer(watchdog.timeout);
}

Watch watchdog_install(double timeout_seconds) {
    watchdog.timeout = timeout_seconds;
    sigaltstack(&(stack_t){.ss_sp = watchdog.stack, .ss_size = sizeof watchdog.stack}, NULL);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_RESTART}, NULL);
    for (size_t i = 0; i < COUNT_OF(crash_signals); i++) {
        struct sigaction earlier;
        sigaction(crash_signals[i],
                  &(struct sigaction){.sa_handler = on_crash, .sa_flags = SA_ONSTACK}, &earlier);
        if (earlier.sa_handler != on_crash)
            watchdog.earlier[i] = earlier;
    }
    return (Watch){.begin = begin, .end = end};
}
