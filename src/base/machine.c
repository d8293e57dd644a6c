#include "base/machine.h"

#include "base/file.h"
#include "base/limits.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

// About twice what a worker of `test` takes for a small job.
#define BYTES_FOR_A_CORE (256.0 * MIB)

// The file's `index`th word. Where there is no limit, it is missing, "max" or -1, and this is NaN.
static double read_number(Arena *arena, const char *folder, const char *name, int index) {
    Text text = {0};
    double number = 0;
    if (file_read(arena_format(arena, "%s/%s", folder, name), MIB, &text) == 0 && text.length) {
        char *at = text.data;
        for (int i = 0; i <= index; i++)
            number = strtod(at, &at);
    }
    text_finish(&text);
    return number > 0 ? number : NAN;
}

// The names of version 2, then of version 1. fmin passes over NaN.
static void tighten(CgroupLimits *limits, const char *folder, Arena *arena) {
    limits->cores = fmin(limits->cores, read_number(arena, folder, "cpu.max", 0) /
                                            read_number(arena, folder, "cpu.max", 1));
    limits->bytes = fmin(limits->bytes, read_number(arena, folder, "memory.max", 0));
    limits->threads = fmin(limits->threads, read_number(arena, folder, "pids.max", 0));
    limits->cores = fmin(limits->cores, read_number(arena, folder, "cpu.cfs_quota_us", 0) /
                                            read_number(arena, folder, "cpu.cfs_period_us", 0));
    limits->bytes = fmin(limits->bytes, read_number(arena, folder, "memory.limit_in_bytes", 0));
}

// A line is NUMBER:CONTROLLERS:PATH. A container may have its own group mounted as the root while
// the path is still the host's, so folders that are missing are passed over.
static void read_group(CgroupLimits *limits, char *line, const char *mounts, Arena *arena) {
    strsep(&line, ":");
    const char *controllers = strsep(&line, ":");
    if (!line)
        return;
    const char *listed = arena_format(arena, ",%s,", controllers);
    const char *mount = !*controllers                ? ""
                        : strstr(listed, ",cpu,")    ? "/cpu"
                        : strstr(listed, ",memory,") ? "/memory"
                        : strstr(listed, ",pids,")   ? "/pids"
                                                     : NULL;
    for (char *end = line + strlen(line); mount && end; end = strrchr(line, '/')) {
        *end = '\0';
        tighten(limits, arena_format(arena, "%s%s%s", mounts, mount, line), arena);
    }
}

CgroupLimits cgroup_read_limits(const char *membership, const char *mounts) {
    CgroupLimits limits = {INFINITY, INFINITY, INFINITY};
    Arena arena = {0};
    Text text = {0};
    file_read(membership, MIB, &text);
    for (char *rest = text.data; rest;)
        read_group(&limits, strsep(&rest, "\n"), mounts, &arena);
    text_finish(&text);
    arena_finish(&arena);
    return limits;
}

static CgroupLimits own_limits;

static void read_own_limits(void) {
    own_limits = cgroup_read_limits("/proc/self/cgroup", "/sys/fs/cgroup");
}

static CgroupLimits get_own_limits(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_own_limits);
    return own_limits;
}

uint64_t machine_memory(void) {
    double installed = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return (uint64_t)fmin(installed, get_own_limits().bytes);
}

int machine_cores(void) {
    cpu_set_t allowed;
    double cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                       ? CPU_COUNT(&allowed)
                       : (double)sysconf(_SC_NPROCESSORS_ONLN);
    CgroupLimits limits = get_own_limits();
    return (int)fmax(fmin(fmin(cores, ceil(limits.cores)), limits.bytes / BYTES_FOR_A_CORE), 1);
}

static void *pass_gate(void *gate) {
    pthread_mutex_lock(gate);
    pthread_mutex_unlock(gate);
    return NULL;
}

// A limit counts other processes too, so only trying tells how much of it is left.
bool machine_can_start_threads(int count) {
    enum { FAR_LIMIT = 16384, STACK_BYTES = 256 << 10 };
    struct rlimit processes = {0};
    getrlimit(RLIMIT_NPROC, &processes);
    if (fmin((double)processes.rlim_cur, get_own_limits().threads) > FAR_LIMIT + count)
        return true;
    pthread_t *threads = memory_zeroed((size_t)count, sizeof *threads);
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_mutex_lock(&gate);
    int started = 0;
    while (started < count && pthread_create(&threads[started], &attributes, pass_gate, &gate) == 0)
        started++;
    pthread_mutex_unlock(&gate);
    for (int i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    pthread_attr_destroy(&attributes);
    free(threads);
    return started == count;
}
