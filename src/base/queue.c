#include "base/queue.h"

#include "base/clock.h"
#include "base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>

#define QUICK_SECONDS 0.02
enum { NANOSECONDS = 1000000000 };

typedef struct Task {
    struct Task *next;
    void *item;
    size_t bytes;
    bool processed;
} Task;

struct Queue {
    QueueSettings settings;
    pthread_mutex_t lock;
    pthread_cond_t has_work, has_room;
    Task *oldest, *unclaimed, *newest;
    size_t bytes;
    double last_push; // in seconds
    bool committing, closing, is_holding_back;
    int thread_count;
    pthread_t threads[];
};

// Called with the lock held. Whoever is committing also takes the tasks that finish meanwhile.
static void commit_ready_tasks(Queue *queue) {
    if (queue->committing)
        return;
    queue->committing = true;
    while (queue->oldest && queue->oldest->processed) {
        Task *task = queue->oldest;
        pthread_mutex_unlock(&queue->lock);
        queue->settings.commit(queue->settings.context, task->item);
        pthread_mutex_lock(&queue->lock);
        queue->oldest = task->next;
        queue->bytes -= task->bytes;
        free(task);
        pthread_cond_signal(&queue->has_room);
    }
    queue->committing = false;
}

// It wakes now and then, for a task that was held back and whose partner is slow to come.
static void wait_for_work(Queue *queue) {
    struct timespec until;
    timespec_get(&until, TIME_UTC);
    until.tv_nsec += NANOSECONDS / 10;
    until.tv_sec += until.tv_nsec / NANOSECONDS;
    until.tv_nsec %= NANOSECONDS;
    pthread_cond_timedwait(&queue->has_work, &queue->lock, &until);
}

static void *work(void *argument) {
    Queue *queue = argument;
    pthread_mutex_lock(&queue->lock);
    while (queue->unclaimed || !queue->closing) {
        Task *task = queue->unclaimed;
        if (!task) {
            wait_for_work(queue);
            continue;
        }
        queue->unclaimed = task->next;
        pthread_mutex_unlock(&queue->lock);
        queue->settings.process(queue->settings.context, task->item);
        pthread_mutex_lock(&queue->lock);
        task->processed = true;
        commit_ready_tasks(queue);
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

Queue *queue_create(const QueueSettings *settings) {
    Queue *queue = memory_zeroed(1, sizeof *queue + (size_t)settings->threads * sizeof(pthread_t));
    queue->settings = *settings;
    pthread_mutex_init(&queue->lock, NULL);
    pthread_cond_init(&queue->has_work, NULL);
    pthread_cond_init(&queue->has_room, NULL);
    while (queue->thread_count < settings->threads &&
           pthread_create(&queue->threads[queue->thread_count], NULL, work, queue) == 0)
        queue->thread_count++;
    return queue;
}

static void release_held_task(Queue *queue) {
    if (queue->is_holding_back)
        pthread_cond_signal(&queue->has_work);
    queue->is_holding_back = false;
}

// Tasks that come quickly start in pairs. A lone worker holds up one of a software driver's
// threads, and the others wait for that one while their cores stand idle.
static void wake_workers(Queue *queue) {
    double now = clock_seconds();
    bool is_quick = now - queue->last_push < QUICK_SECONDS;
    queue->last_push = now;
    if (is_quick && queue->thread_count > 1 && !queue->is_holding_back) {
        queue->is_holding_back = true;
        return;
    }
    release_held_task(queue);
    pthread_cond_signal(&queue->has_work);
}

void queue_push(Queue *queue, void *item, size_t bytes) {
    if (!queue->thread_count) {
        queue->settings.process(queue->settings.context, item);
        queue->settings.commit(queue->settings.context, item);
        return;
    }
    Task *task = memory_zeroed(1, sizeof *task);
    *task = (Task){.item = item, .bytes = bytes};
    pthread_mutex_lock(&queue->lock);
    while (queue->oldest && queue->bytes + bytes > queue->settings.byte_limit) {
        release_held_task(queue);
        pthread_cond_wait(&queue->has_room, &queue->lock);
    }
    if (queue->oldest)
        queue->newest->next = task;
    else
        queue->oldest = task;
    queue->newest = task;
    if (!queue->unclaimed)
        queue->unclaimed = task;
    queue->bytes += bytes;
    wake_workers(queue);
    pthread_mutex_unlock(&queue->lock);
}

void queue_destroy(Queue *queue) {
    if (!queue)
        return;
    pthread_mutex_lock(&queue->lock);
    queue->closing = true;
    pthread_cond_broadcast(&queue->has_work);
    pthread_mutex_unlock(&queue->lock);
    for (int i = 0; i < queue->thread_count; i++)
        pthread_join(queue->threads[i], NULL);
    pthread_cond_destroy(&queue->has_room);
    pthread_cond_destroy(&queue->has_work);
    pthread_mutex_destroy(&queue->lock);
    free(queue);
}

int processor_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}
