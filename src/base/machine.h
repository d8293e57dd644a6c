// How much of the machine this process may use, as a container or a batch system limits it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// The processors that it may run on, or fewer if its CPU quota or memory could not keep them busy.
int machine_cores(void);

// In bytes: the memory that is installed, or its limit if that is lower.
uint64_t machine_memory(void);

// Whether so many more could run at once. Where a limit might be near, it starts them to see.
bool machine_can_start_threads(int count);

// The tightest of a control group's and its ancestors'. Each is infinite where there is none.
typedef struct CgroupLimits {
    double cores, bytes, threads;
} CgroupLimits;

// `membership` is a file like /proc/self/cgroup, and `mounts` a folder like /sys/fs/cgroup.
CgroupLimits cgroup_read_limits(const char *membership, const char *mounts);
