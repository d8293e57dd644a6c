// Hands items to worker threads, holding the producer back while too many bytes wait.
#pragma once

#include <stddef.h>

typedef struct QueueSettings {
    int threads; // with 0, queue_push does the work itself
    size_t byte_limit;
    void *context;
    void (*process)(void *context, void *item); // on any worker, several at once
    void (*commit)(void *context, void *item);  // after process; one at a time, in pushed order
} QueueSettings;

typedef struct Queue Queue;

Queue *queue_create(const QueueSettings *settings);

// Waits for room. An item larger than the limit goes in once the queue is empty.
void queue_push(Queue *queue, void *item, size_t bytes);

// Waits until every item is committed.
void queue_destroy(Queue *queue);

// The processors that this process may run on.
int processor_count(void);
