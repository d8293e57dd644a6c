#include "suite/pool.h"

#include "base/file.h"
#include "base/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// A worker answers once, with no bytes, when it is ready, and then once for each task.
typedef struct Worker {
    pid_t process; // 0 while there is none
    int socket, log;
    bool has_task;
    size_t task;
} Worker;

typedef struct Slot {
    PoolResult result;
    bool is_done;
} Slot;

typedef struct Pool {
    const PoolSettings *settings;
    Arena arena;
    Worker *workers;
    struct pollfd *polled;
    size_t worker_count;
    Slot *slots;
    size_t handed_out, collected;
    Text *log;
    Diag *diag;
} Pool;

static bool send_all(int socket, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t sent =
            TEMP_FAILURE_RETRY(send(socket, (const char *)bytes + done, size - done, MSG_NOSIGNAL));
        if (sent < 0)
            return false;
        done += (size_t)sent;
    }
    return true;
}

static bool receive_all(int socket, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t got = TEMP_FAILURE_RETRY(recv(socket, (char *)bytes + done, size - done, 0));
        if (got <= 0)
            return false;
        done += (size_t)got;
    }
    return true;
}

static bool send_text(int socket, const Text *text) {
    return send_all(socket, &text->length, sizeof text->length) &&
           send_all(socket, text->data, text->length);
}

static bool receive_text(int socket, Text *text) {
    size_t size = 0;
    if (!receive_all(socket, &size, sizeof size) ||
        !receive_all(socket, text_reserve(text, size), size))
        return false;
    text->length = size;
    text->data[size] = '\0';
    return true;
}

static _Noreturn void serve(const PoolSettings *settings, pid_t parent, int socket, int log) {
    // SIGTERM lets a file that is being written be finished. The parent may be dead already.
    if (prctl(PR_SET_PDEATHSIG, SIGTERM) != 0 || getppid() != parent)
        _exit(EXIT_FAILURE);
    dup2(log, STDERR_FILENO);
    dup2(log, STDOUT_FILENO);
    bool is_ready = settings->start(settings->context);
    Text bytes = {0};
    size_t task = 0;
    while (is_ready && send_text(socket, &bytes) && receive_all(socket, &task, sizeof task)) {
        bytes.length = 0;
        settings->run(settings->context, task, &bytes);
    }
    text_finish(&bytes);
    settings->stop(settings->context);
    exit(is_ready ? EXIT_SUCCESS : EXIT_FAILURE);
}

static bool spawn(Pool *pool, Worker *worker) {
    int ends[2] = {-1, -1};
    int log = memfd_create("glbake-worker", MFD_CLOEXEC);
    pid_t parent = getpid();
    fflush(NULL);
    bool ok = log >= 0 && fcntl(log, F_SETFL, O_APPEND) == 0 &&
              socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
    pid_t process = ok ? fork() : -1;
    if (process == 0)
        serve(pool->settings, parent, ends[1], log);
    if (process < 0) {
        diag_machine_error(pool->diag, NOWHERE, "cannot start a worker: %s; try a smaller -j",
                           strerror(errno));
        close(log);
        close(ends[0]);
    } else {
        *worker = (Worker){.process = process, .socket = ends[0], .log = log};
    }
    close(ends[1]);
    return process > 0;
}

static void take_log(const Worker *worker, Text *log) {
    if (lseek(worker->log, 0, SEEK_END) > 0 && lseek(worker->log, 0, SEEK_SET) == 0) {
        file_read_descriptor(worker->log, LIMIT_JOB_BYTES, log);
        (void)!ftruncate(worker->log, 0);
    }
}

// Waits for the worker's end, and says what it was; NULL for a clean one.
static const char *reap(Pool *pool, Worker *worker, Text *log) {
    int status = 0;
    shutdown(worker->socket, SHUT_RDWR);
    TEMP_FAILURE_RETRY(waitpid(worker->process, &status, 0));
    take_log(worker, log);
    close(worker->socket);
    close(worker->log);
    *worker = (Worker){0};
    if (WIFSIGNALED(status))
        return arena_format(&pool->arena, "was ended by signal %d (%s)", WTERMSIG(status),
                            strsignal(WTERMSIG(status)));
    return status ? arena_format(&pool->arena, "ended with status %d", WEXITSTATUS(status)) : NULL;
}

// Workers start alike, and so have the same to say of that. Takes the text.
static void keep_once(Pool *pool, Text *log) {
    if (log->length && !(pool->log->length && strstr(pool->log->data, log->data)))
        text_append(pool->log, log->data, log->length);
    text_finish(log);
}

static bool retire(Pool *pool, Worker *worker) {
    Text log = {0};
    const char *death = reap(pool, worker, &log);
    if (death && !log.length)
        diag_machine_error(pool->diag, NOWHERE, "a worker %s", death);
    keep_once(pool, &log);
    return !death;
}

static bool give_task(Pool *pool, Worker *worker) {
    if (pool->handed_out == pool->settings->task_count)
        return retire(pool, worker);
    worker->has_task = true;
    worker->task = pool->handed_out++;
    // If this fails the worker is dead, which the next poll finds.
    send_all(worker->socket, &worker->task, sizeof worker->task);
    return true;
}

static bool hear_from(Pool *pool, Worker *worker) {
    Text bytes = {0};
    bool is_alive = receive_text(worker->socket, &bytes);
    if (!worker->has_task) {
        text_finish(&bytes);
        if (!is_alive) {
            retire(pool, worker);
            return false;
        }
        Text log = {0};
        take_log(worker, &log);
        keep_once(pool, &log);
        return give_task(pool, worker);
    }
    Slot *slot = &pool->slots[worker->task];
    *slot = (Slot){{.task = worker->task, .bytes = bytes}, true};
    if (is_alive) {
        take_log(worker, &slot->result.log);
        return give_task(pool, worker);
    }
    const char *death = reap(pool, worker, &slot->result.log);
    slot->result.death = death ? death : "ended early";
    return pool->handed_out == pool->settings->task_count || spawn(pool, worker);
}

static bool wait_for_workers(Pool *pool) {
    for (size_t i = 0; i < pool->worker_count; i++) {
        const Worker *worker = &pool->workers[i];
        pool->polled[i] =
            (struct pollfd){.fd = worker->process ? worker->socket : -1, .events = POLLIN};
    }
    if (TEMP_FAILURE_RETRY(poll(pool->polled, pool->worker_count, -1)) < 0)
        return diag_machine_error(pool->diag, NOWHERE, "cannot wait for the workers: %s",
                                  strerror(errno));
    bool ok = true;
    for (size_t i = 0; i < pool->worker_count && ok; i++)
        ok = !pool->polled[i].revents || hear_from(pool, &pool->workers[i]);
    return ok;
}

static void release(Slot *slot) {
    text_finish(&slot->result.bytes);
    text_finish(&slot->result.log);
}

static void collect_in_order(Pool *pool) {
    while (pool->collected < pool->handed_out && pool->slots[pool->collected].is_done) {
        Slot *slot = &pool->slots[pool->collected++];
        pool->settings->collect(pool->settings->context, &slot->result);
        release(slot);
    }
}

// Any that are left are still starting, or the pool has failed: either way they have nothing to
// add.
static void stop_workers(Pool *pool) {
    for (size_t i = 0; i < pool->worker_count; i++) {
        Text unread = {0};
        if (pool->workers[i].process) {
            kill(pool->workers[i].process, SIGTERM);
            reap(pool, &pool->workers[i], &unread);
        }
        text_finish(&unread);
    }
    for (size_t i = pool->collected; i < pool->handed_out; i++)
        release(&pool->slots[i]);
}

bool pool_run(const PoolSettings *settings, Text *log, Diag *diag) {
    Pool pool = {.settings = settings,
                 .worker_count = MIN((size_t)settings->workers, settings->task_count),
                 .log = log,
                 .diag = diag};
    pool.workers = ARENA_NEW(&pool.arena, Worker, pool.worker_count);
    pool.polled = ARENA_NEW(&pool.arena, struct pollfd, pool.worker_count);
    pool.slots = ARENA_NEW(&pool.arena, Slot, settings->task_count);
    bool ok = true;
    for (size_t i = 0; i < pool.worker_count && ok; i++)
        ok = spawn(&pool, &pool.workers[i]);
    while (ok && pool.collected < settings->task_count) {
        ok = wait_for_workers(&pool);
        collect_in_order(&pool);
    }
    stop_workers(&pool);
    arena_finish(&pool.arena);
    return ok;
}
