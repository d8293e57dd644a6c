#include "unit.h"

#include "base/random.h"
#include "sheet/pack.h"

#include <string.h>
#include <sys/param.h>

static int random_between(uint64_t key, uint64_t number, int least, int most) {
    return least + (int)(random_unit(key, number) * (most - least + 1));
}

static PackBox *random_boxes(Arena *arena, uint64_t key, size_t count, int least, int most) {
    PackBox *boxes = ARENA_NEW(arena, PackBox, count);
    for (size_t i = 0; i < count; i++)
        boxes[i] = (PackBox){.width = random_between(key, 100 + 2 * i, least, most),
                             .height = random_between(key, 101 + 2 * i, least, most),
                             .page = SIZE_MAX};
    return boxes;
}

static void assert_side(int side, int content, PackRules rules) {
    assert_in_range(side, content, rules.side);
    assert_true(content > 0);
    if (rules.pot)
        assert_true((side & (side - 1)) == 0 && side < 2 * content);
    else
        assert_int_equal(side, content);
}

// Paints each box with its padding, so that any two that come too near meet on a pixel.
static void assert_page(const PackBox *boxes, size_t count, size_t page, PageSize size,
                        PackRules rules, Arena *arena) {
    size_t pitch = (size_t)size.width + (size_t)rules.padding;
    char *taken = ARENA_NEW(arena, char, pitch *(size_t)(size.height + rules.padding));
    int right = 0;
    int bottom = 0;
    for (const PackBox *box = boxes; box < boxes + count; box++) {
        if (box->page != page)
            continue;
        assert_in_range(box->x, 0, size.width - box->width);
        assert_in_range(box->y, 0, size.height - box->height);
        right = MAX(right, box->x + box->width);
        bottom = MAX(bottom, box->y + box->height);
        for (int y = box->y; y < box->y + box->height + rules.padding; y++) {
            char *row = taken + (size_t)y * pitch + box->x;
            assert_null(memchr(row, 1, (size_t)box->width + (size_t)rules.padding));
            memset(row, 1, (size_t)box->width + (size_t)rules.padding);
        }
    }
    assert_side(size.width, right, rules);
    assert_side(size.height, bottom, rules);
}

static PageSizes pack_and_check(PackBox *boxes, size_t count, PackRules rules, Arena *arena) {
    PageSizes pages = pack_boxes(boxes, count, rules, arena);
    for (size_t i = 0; i < count; i++)
        assert_true(boxes[i].page < pages.count);
    for (size_t i = 0; i < pages.count; i++)
        assert_page(boxes, count, i, pages.items[i], rules, arena);
    return pages;
}

UNIT_TEST(boxes_stay_apart_on_pages_cropped_to_them) {
    for (uint64_t seed = 0; seed < 120; seed++) {
        Arena arena = {0};
        uint64_t key = random_key(1, seed);
        PackRules rules = {.padding = random_between(key, 0, 0, 5), .pot = seed % 3 == 0};
        rules.side = rules.pot ? 1 << random_between(key, 1, 0, 9) : random_between(key, 1, 1, 500);
        size_t count = (size_t)random_between(key, 2, 1, 40);
        int most = random_between(key, 3, 1, rules.side);
        pack_and_check(random_boxes(&arena, key, count, 1, most), count, rules, &arena);
        arena_finish(&arena);
    }
}

static void assert_one_full_page(uint64_t key, size_t count, int least, int most) {
    Arena arena = {0};
    PackBox *boxes = random_boxes(&arena, key, count, least, most);
    PageSizes pages = pack_and_check(boxes, count, (PackRules){16384, 2, false}, &arena);
    double used = 0;
    for (size_t i = 0; i < count; i++)
        used += (boxes[i].width + 2) * (boxes[i].height + 2);
    assert_int_equal(pages.count, 1);
    assert_true(used >= 0.85 * (pages.items[0].width + 2) * (pages.items[0].height + 2));
    arena_finish(&arena);
}

UNIT_TEST(a_page_is_at_least_85_percent_full) {
    for (uint64_t seed = 0; seed < 60; seed++) {
        uint64_t key = random_key(2, seed);
        assert_one_full_page(key, (size_t)random_between(key, 0, 16, 200),
                             random_between(key, 1, 1, 200), 256);
    }
}

UNIT_TEST(so_is_one_with_more_holes_than_the_bin_remembers) {
    assert_one_full_page(3, 20000, 1, 40);
}

UNIT_TEST(boxes_that_tile_a_page_exactly_share_one) {
    Arena arena = {0};
    PackBox *boxes = random_boxes(&arena, 4, 32, 30, 30);
    PageSizes pages = pack_and_check(boxes, 32, (PackRules){126, 2, false}, &arena);
    assert_int_equal(pages.count, 2);
    arena_finish(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boxes_stay_apart_on_pages_cropped_to_them),
        cmocka_unit_test(a_page_is_at_least_85_percent_full),
        cmocka_unit_test(so_is_one_with_more_holes_than_the_bin_remembers),
        cmocka_unit_test(boxes_that_tile_a_page_exactly_share_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
