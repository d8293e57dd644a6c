// A software driver does much of a frame's work on the thread that calls it, and so does glbake. So
// a long run gets more threads, each with a context and a renderer of its own.
#include "base/clock.h"
#include "base/machine.h"
#include "render/frame_loop.h"

#include <stdatomic.h>
#include <sys/param.h>
#include <sys/resource.h>

enum { MOST_CONTEXTS = 64, UNLIMITED_STACK_BYTES = 256 << 20 };

// Making a context once the driver is loaded, and ending it, in seconds.
#define CONTEXT_SECONDS 0.015

typedef struct Workers {
    const Renderer *first; // the caller's
    FrameLoop loop;
    int most; // contexts, with the first
    int added;
    atomic_int started;
    pthread_t threads[MOST_CONTEXTS - 1];
} Workers;

// One context's share of the work.
typedef struct Worker {
    Renderer *renderer;
    size_t frames;
    double latest_seconds;
    // The time that its own thread worked, and not the driver's, which all contexts share.
    double first_work; // more, since drivers finish compiling then
    double later_work; // in all the other frames
} Worker;

static bool draw_frame(void *context, Frame *frame, Diag *diag) {
    Worker *worker = context;
    const Job *job = renderer_job(worker->renderer);
    double start = clock_seconds();
    double worked = clock_thread_seconds();
    bool ok = renderer_draw_with_maps(worker->renderer, job_frame_time(job, frame->number),
                                      job_frame_interval(job, frame->number), &frame->picture,
                                      frame->maps, diag);
    worker->latest_seconds = clock_seconds() - start;
    *(worker->frames++ ? &worker->later_work : &worker->first_work) +=
        clock_thread_seconds() - worked;
    return ok;
}

static size_t count_frame_bytes(const Renderer *renderer) {
    Image header = renderer_header(renderer);
    size_t bytes = image_size(&header);
    header.depth = 32;
    return bytes +
           image_size(&header) * (size_t)__builtin_popcount(renderer_job(renderer)->setup.maps);
}

static bool draw_next(Workers *workers, Worker *worker) {
    return frame_loop_step(&workers->loop,
                           &(FrameSource){worker, draw_frame, count_frame_bytes(worker->renderer)});
}

// Contexts slow each other down, which must not make a frame time out that would not alone.
static bool is_far_from_timeout(const Worker *worker, double slowing) {
    double timeout = renderer_watch(worker->renderer)->seconds;
    return timeout == 0 || worker->latest_seconds * slowing < timeout / 4;
}

// One that cannot start says nothing: the others draw its frames.
static void *run_worker(void *context) {
    Workers *workers = context;
    RenderContext render_context = {0};
    Worker worker = {.renderer =
                         renderer_create_twin(workers->first, &render_context, ++workers->started)};
    while (worker.renderer && draw_next(workers, &worker) && is_far_from_timeout(&worker, 1))
        continue;
    renderer_destroy(worker.renderer);
    contexts_finish(&render_context.contexts);
    return NULL;
}

// The process's peak after one frame is more than another context will take. A limit on addresses
// leaves no room to judge by, since each thread sets aside many that it never uses.
static int count_contexts_that_fit(int threads) {
    struct rusage usage;
    struct rlimit addresses;
    if (getrusage(RUSAGE_SELF, &usage) != 0 || getrlimit(RLIMIT_AS, &addresses) != 0 ||
        addresses.rlim_cur != RLIM_INFINITY)
        return 1;
    // Workers of `test` have a share of the cores each, and so of the memory.
    double share = fmin((double)threads / machine_cores(), 1);
    double room = (double)machine_memory() / 2 * share;
    return (int)fmin(room / ((double)usage.ru_maxrss * 1024), MOST_CONTEXTS);
}

// It would if each context then had work for longer than one takes to start.
static bool would_another_pay(const Workers *workers, const Worker *first) {
    if (first->frames < 2)
        return false;
    double frame = first->later_work / (double)(first->frames - 1);
    double start = CONTEXT_SECONDS + renderer_setup_seconds(first->renderer) +
                   fmax(first->first_work - frame, 0);
    int contexts = workers->added + 2;
    double left = (double)(workers->loop.end - workers->loop.next);
    return left >= contexts && frame * left / contexts > start &&
           is_far_from_timeout(first, contexts);
}

// A driver's compiler recurses, so each thread needs as much stack as the first. With no limit,
// glibc would give it only 2 MiB.
static bool start_worker(Workers *workers) {
    struct rlimit stack = {0};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur == RLIM_INFINITY)
        pthread_attr_setstacksize(&attributes, UNLIMITED_STACK_BYTES);
    bool is_started =
        pthread_create(&workers->threads[workers->added], &attributes, run_worker, workers) == 0;
    pthread_attr_destroy(&attributes);
    return is_started;
}

static void grow(Workers *workers, const Worker *first) {
    if (first->frames == 1 && workers->most > 1)
        workers->most = MIN(workers->most, count_contexts_that_fit(workers->loop.sink->threads));
    while (workers->added + 1 < workers->most && would_another_pay(workers, first)) {
        if (start_worker(workers))
            workers->added++;
        else
            workers->most = 0;
    }
}

bool frames_render(Renderer *renderer, FrameRange range, const FrameSink *sink, Diag *diag) {
    Workers workers = {renderer, .most = renderer_can_have_twins(renderer)
                                             ? MIN(MAX(sink->threads, 1), MOST_CONTEXTS)
                                             : 1};
    frame_loop_init(&workers.loop, range, sink, count_frame_bytes(renderer), workers.most);
    Worker first = {.renderer = renderer};
    while (draw_next(&workers, &first))
        grow(&workers, &first);
    for (int i = 0; i < workers.added; i++)
        pthread_join(workers.threads[i], NULL);
    return frame_loop_finish(&workers.loop, diag);
}
