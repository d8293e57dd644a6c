// Runs numbered tasks in worker processes, and hands back their bytes in order. A task that ends
// its worker, by a crash or through the watchdog, fails alone: a new worker takes the next one.
#pragma once

#include "base/diag.h"

typedef struct PoolResult {
    size_t task;
    const char *death; // NULL if the task finished; else how its worker ended
    Text bytes;
    Text log; // what the worker wrote to standard error meanwhile
} PoolResult;

typedef struct PoolSettings {
    size_t task_count;
    int workers;
    void *context;
    // In each worker. If `start` fails, it says why on standard error, and the pool stops.
    bool (*start)(void *context);
    void (*run)(void *context, size_t task, Text *bytes);
    void (*stop)(void *context);
    // In the caller's process.
    void (*collect)(void *context, const PoolResult *result);
} PoolSettings;

// The caller must have no threads, and so no GL context. No worker outlives it. False if no worker
// could start, or one ended badly between tasks; what that one wrote is then added to `log`.
bool pool_run(const PoolSettings *settings, Text *log, Diag *diag);
