#include "cli/watchdog.h"

#include "base/clock.h"
#include "cli/command.h"
#include "cli/interrupt.h"

#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum { FEWEST_TICKS = 20 };

static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};

// A thread that calls the driver. A signal handler can format nothing, so its messages are
// written beforehand.
typedef struct Caller {
    struct Caller *later; // in the list of those that are in the driver
    atomic_bool is_in_driver;
    char on_timeout[5632], on_crash[5632];
    bool runs_users_shader, is_on_processor;
    _Alignas(16) char stack[1 << 16]; // a shader compiler may overflow the usual one
} Caller;

// Callers wait for each other inside a driver. So there is one clock, which starts afresh whenever
// any of them gets on, and the one that has been in there the longest is blamed. The clock
// counts ticks: however long the process is stopped or frozen, that time brings only one.
static struct {
    double timeout;
    int ticks_in_timeout;
    atomic_int ticks;
    _Atomic double worked_before; // the process's time on the processor when the clock started
    pthread_mutex_t lock;
    Caller *_Atomic longest;
    pthread_key_t freeing;
    struct sigaction earlier[COUNT_OF(crash_signals)];
} watchdog = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Thread_local Caller *own;

static _Noreturn void stop(const char *message, const char *ending) {
    // Several threads may meet one fault.
    static atomic_flag is_stopping = ATOMIC_FLAG_INIT;
    static char whole[sizeof own->on_timeout + 256];
    while (atomic_flag_test_and_set(&is_stopping))
        pause();
    stpcpy(stpcpy(whole, message), ending);
    interrupt_say_last(whole);
    _exit(EXIT_MACHINE);
}

// A software driver that runs a shader keeps the processor busy. A GPU does not.
static const char *explain_timeout(const Caller *caller) {
    double worked = clock_process_seconds() - watchdog.worked_before;
    if (caller->is_on_processor && worked < watchdog.timeout / 100)
        return "; the driver is stuck and doing no work, as when a limit on processes keeps it "
               "from starting its threads (--timeout sets the limit)\n";
    return caller->runs_users_shader ? "; a shader may loop for ever (--timeout sets the limit)\n"
                                     : " (--timeout sets the limit)\n";
}

static void on_alarm(int signal_number) {
    (void)signal_number;
    const Caller *caller = watchdog.longest;
    if (caller && ++watchdog.ticks >= watchdog.ticks_in_timeout)
        stop(caller->on_timeout, explain_timeout(caller));
}

// A crash while the driver is idle is not laid on the driver.
static void on_crash(int signal_number) {
    const Caller *caller = !own ? watchdog.longest : own->is_in_driver ? own : NULL;
    if (caller)
        stop(caller->on_crash, "\n");
    for (size_t i = 0; i < COUNT_OF(crash_signals); i++)
        sigaction(crash_signals[i], &watchdog.earlier[i], NULL);
    raise(signal_number);
}

static void set_in_driver(bool is_in_driver) {
    pthread_mutex_lock(&watchdog.lock);
    Caller *first = watchdog.longest;
    Caller **link = &first;
    while (*link) {
        if (*link == own)
            *link = own->later;
        else
            link = &(*link)->later;
    }
    own->later = NULL;
    *link = is_in_driver ? own : NULL;
    own->is_in_driver = is_in_driver;
    watchdog.longest = first;
    watchdog.ticks = 0;
    watchdog.worked_before = clock_process_seconds();
    double seconds = first ? watchdog.timeout / watchdog.ticks_in_timeout : 0;
    struct timeval tick = {(time_t)seconds, (suseconds_t)(fmod(seconds, 1) * 1e6)};
    setitimer(ITIMER_REAL, &(struct itimerval){tick, tick}, NULL);
    pthread_mutex_unlock(&watchdog.lock);
}

static void end(void) {
    if (own && own->is_in_driver)
        set_in_driver(false);
}

static void free_caller(void *caller) {
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    own = NULL;
    free(caller);
}

static void begin(const DriverWork *work) {
    end();
    if (!own) {
        own = memory_zeroed(1, sizeof *own);
        pthread_setspecific(watchdog.freeing, own);
        sigaltstack(&(stack_t){.ss_sp = own->stack, .ss_size = sizeof own->stack}, NULL);
    }
    snprintf(own->on_timeout, sizeof own->on_timeout, "%s: error: timed out after %g s while %s",
             work->job_path, watchdog.timeout, work->doing);
    snprintf(own->on_crash, sizeof own->on_crash, "%s: error: the GL driver crashed while %s",
             work->job_path, work->doing);
    own->runs_users_shader = work->runs_users_shader;
    own->is_on_processor = work->driver && work->driver->kind == DRIVER_SOFTWARE;
    set_in_driver(true);
}

static void install_handlers(void) {
    pthread_key_create(&watchdog.freeing, free_caller);
    for (size_t i = 0; i < COUNT_OF(crash_signals); i++)
        sigaction(crash_signals[i],
                  &(struct sigaction){.sa_handler = on_crash, .sa_flags = SA_ONSTACK},
                  &watchdog.earlier[i]);
}

Watch watchdog_install(double timeout_seconds) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handlers);
    watchdog.timeout = timeout_seconds;
    watchdog.ticks_in_timeout = (int)fmax(ceil(timeout_seconds), FEWEST_TICKS);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_RESTART}, NULL);
    return (Watch){.begin = begin, .end = end, .seconds = timeout_seconds};
}
