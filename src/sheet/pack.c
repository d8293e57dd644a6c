#include "sheet/pack.h"

#include "sheet/max_rects.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

// A page is packed many times over, at different widths and in different orders, and the best is
// kept. The search is bounded by a count of placements, never by the clock.
enum { PLACEMENT_BUDGET = 40000, FEWEST_ATTEMPTS = 2, MOST_ATTEMPTS = 1200 };
#define FULL_AT_ONCE 0.96
#define FULL_AFTER_A_WHILE 0.90

// A page chooses among the next few pages' worth of boxes, so a long run of frames costs linear
// time, and neighbouring frames stay on neighbouring pages.
enum { WINDOW_PAGES = 4, WINDOW_LEAST_BOXES = 64 };

typedef enum Order { BY_HEIGHT, BY_AREA, BY_WIDTH, BY_SHAKEN_HEIGHT, ORDER_COUNT } Order;

// A box with the padding on its right and below, in a bin that is larger by as much.
typedef struct Item {
    PackBox *box;
    int width, height;
    double rank;
    bool is_placed;
    Space place;
} Item;

typedef struct Search {
    Item *items;
    size_t count;
    PackRules rules;
    double area;
    int least_width, least_height, widest;
} Search;

typedef struct Outcome {
    PageSize size;
    bool has_all;
    double fill, score;
} Outcome;

int pack_page_side(int content, bool pot) {
    int side = pot ? 1 : content;
    while (side < content)
        side *= 2;
    return side;
}

// Spreads successive numbers evenly over [0, 1), however many are taken.
static double golden_fraction(size_t number) {
    return fmod((double)number * 0.6180339887498949, 1);
}

static double rank_of(const Item *item, size_t attempt, size_t box_number) {
    double width = item->width;
    double height = item->height;
    switch (attempt % ORDER_COUNT) {
    case BY_HEIGHT:
        return height + width / (width + 1);
    case BY_AREA:
        return width * height;
    case BY_WIDTH:
        return width + height / (height + 1);
    default:
        return height * (1 + 0.3 * golden_fraction(attempt * (box_number + 1)));
    }
}

static int compare_ranks(const void *a, const void *b) {
    const Item *first = a;
    const Item *second = b;
    if (first->rank != second->rank)
        return first->rank > second->rank ? -1 : 1;
    return (first->box > second->box) - (first->box < second->box);
}

// The first attempt is near square. The second has the whole side, in case only that holds all.
static int attempt_width(const Search *search, size_t attempt) {
    double most = search->rules.side + search->rules.padding;
    double square = fmin(sqrt(search->area), most);
    double narrow = fmax(0.6 * square, search->widest);
    double wide = fmax(fmin(1.6 * square, most), narrow);
    double width = narrow + (wide - narrow) * fmod(0.5 + golden_fraction(attempt), 1);
    if (attempt == 1 || (square == most && attempt % 3 == 0))
        width = square > most / 2 ? most : wide;
    return pack_page_side((int)width - search->rules.padding, search->rules.pot) +
           search->rules.padding;
}

static Outcome judge(const Search *search) {
    const PackRules *rules = &search->rules;
    double placed = 0;
    int right = 0;
    int bottom = 0;
    for (const Item *item = search->items; item < search->items + search->count; item++) {
        if (!item->is_placed)
            continue;
        placed += (double)item->width * item->height;
        right = MAX(right, item->place.right);
        bottom = MAX(bottom, item->place.bottom);
    }
    PageSize size = {pack_page_side(right - rules->padding, rules->pot),
                     pack_page_side(bottom - rules->padding, rules->pot)};
    double fill = placed / (size.width + rules->padding) / (size.height + rules->padding);
    double squareness = (double)MIN(size.width, size.height) / MAX(size.width, size.height);
    // A fuller page is worth a somewhat smaller one; of two as full, the squarer is better.
    return (Outcome){size, placed == search->area, fill,
                     placed * fill * fill * fill * (1 + 0.1 * squareness)};
}

static Outcome run_attempt(Search *search, size_t attempt, const PackBox *boxes) {
    Item *end = search->items + search->count;
    for (Item *item = search->items; item < end; item++)
        item->rank = rank_of(item, attempt, (size_t)(item->box - boxes));
    qsort(search->items, search->count, sizeof(Item), compare_ranks);
    Bin bin;
    bin_init(&bin, attempt_width(search, attempt), search->rules.side + search->rules.padding,
             search->least_width, search->least_height);
    for (Item *item = search->items; item < end; item++)
        item->is_placed = bin_place(&bin, item->width, item->height, &item->place);
    return judge(search);
}

static bool is_good_enough(const Search *search, Outcome best, size_t made, size_t allowed) {
    double page = search->rules.side + search->rules.padding;
    bool could_hold_more = !best.has_all && (search->area <= page * page || made < allowed / 8);
    return made >= FEWEST_ATTEMPTS && !could_hold_more &&
           best.fill >= (made < allowed / 8 ? FULL_AT_ONCE : FULL_AFTER_A_WHILE);
}

// Leaves the items as the best attempt placed them.
static PageSize search_page(Search *search, size_t allowed, const PackBox *boxes) {
    Outcome best = {0};
    size_t best_attempt = 0;
    for (size_t i = 0; i < allowed && !is_good_enough(search, best, i, allowed); i++) {
        Outcome outcome = run_attempt(search, i, boxes);
        if (outcome.has_all != best.has_all ? outcome.has_all : outcome.score > best.score) {
            best = outcome;
            best_attempt = i;
        }
    }
    return run_attempt(search, best_attempt, boxes).size;
}

static Search open_window(Item *items, size_t count, PackRules rules) {
    Search search = {items, 0, rules, 0, items[0].width, items[0].height, 0};
    double page = rules.side + rules.padding;
    while (search.count < count &&
           (search.count < WINDOW_LEAST_BOXES || search.area < WINDOW_PAGES * page * page)) {
        const Item *item = &items[search.count++];
        search.area += (double)item->width * item->height;
        search.least_width = MIN(search.least_width, item->width);
        search.least_height = MIN(search.least_height, item->height);
        search.widest = MAX(search.widest, item->width);
    }
    return search;
}

// Moves the items that are still to be placed to the window's end. Returns how many were placed.
static size_t settle_page(const Search *search, size_t page) {
    size_t placed = search->count;
    for (size_t i = search->count; i-- > 0;) {
        Item item = search->items[i];
        if (item.is_placed)
            *item.box =
                (PackBox){item.box->width, item.box->height, page, item.place.left, item.place.top};
        else
            search->items[--placed] = item;
    }
    return placed;
}

PageSizes pack_boxes(PackBox *boxes, size_t count, PackRules rules, Arena *arena) {
    Item *items = memory_zeroed(count, sizeof *items);
    for (size_t i = 0; i < count; i++)
        items[i] = (Item){.box = &boxes[i],
                          .width = boxes[i].width + rules.padding,
                          .height = boxes[i].height + rules.padding};
    PageSizes pages = {0};
    for (size_t done = 0; done < count;) {
        Search search = open_window(items + done, count - done, rules);
        size_t allowed = MAX(FEWEST_ATTEMPTS, MIN(PLACEMENT_BUDGET / count, MOST_ATTEMPTS));
        PageSize size = search_page(&search, allowed, boxes);
        done += settle_page(&search, pages.count);
        *LIST_PUSH(arena, &pages) = size;
    }
    free(items);
    return pages;
}
