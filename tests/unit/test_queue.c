#include "unit.h"

#include "base/queue.h"
#include "base/random.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

enum { ITEMS = 2000, ROOM = 5 };

typedef struct Tally {
    int items[ITEMS];
    atomic_int committed;
    bool is_out_of_order;
} Tally;

static void process(void *context, void *item) {
    int index = (int)((int *)item - ((Tally *)context)->items);
    usleep((useconds_t)(random_key(1, (uint64_t)index) % 100));
    *(int *)item = index + 1;
}

static void commit(void *context, void *item) {
    Tally *tally = context;
    tally->is_out_of_order |= *(int *)item != ++tally->committed;
}

UNIT_TEST(commits_keep_their_order_and_the_bytes_their_limit) {
    for (int threads = 0; threads <= 8; threads += 4) {
        Tally tally = {0};
        Queue *queue = queue_create(&(QueueSettings){threads, ROOM, &tally, process, commit});
        for (int i = 0; i < ITEMS; i++) {
            queue_push(queue, &tally.items[i], i % 100 ? 1 : 10 * ROOM);
            assert_true(i + 1 - tally.committed <= ROOM);
        }
        queue_destroy(queue);
        assert_int_equal(tally.committed, ITEMS);
        assert_false(tally.is_out_of_order);
    }
}

UNIT_TEST(a_task_does_not_wait_for_a_partner_that_never_comes) {
    Tally tally = {0};
    Queue *queue = queue_create(&(QueueSettings){2, ROOM, &tally, process, commit});
    usleep(10000);
    for (int i = 0; i < 2; i++) {
        queue_push(queue, &tally.items[i], 1);
        for (int waited = 0; waited < 60000 && tally.committed <= i; waited++)
            usleep(1000);
        assert_int_equal(tally.committed, i + 1);
    }
    queue_destroy(queue);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commits_keep_their_order_and_the_bytes_their_limit),
        cmocka_unit_test(a_task_does_not_wait_for_a_partner_that_never_comes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
