#include "compare/comparison_json.h"

static void add_numbers(cJSON *object, const char *key, const int *numbers, int count, bool known) {
    cJSON_AddItemToObject(object, key,
                          known ? cJSON_CreateIntArray(numbers, count) : cJSON_CreateNull());
}

void comparison_add_to_json(const Comparison *comparison, cJSON *object) {
    const PixelRect *box = &comparison->bounds;
    cJSON_AddBoolToObject(object, "match", comparison->match);
    cJSON_AddNumberToObject(object, "pixels", (double)comparison->pixels);
    cJSON_AddNumberToObject(object, "max", comparison->max);
    if (comparison->has_flip)
        cJSON_AddNumberToObject(object, "flip", comparison->flip);
    add_numbers(object, "max_at", comparison->worst, 2,
                comparison->same_size && comparison->max > 0);
    add_numbers(object, "bounds", (int[]){box->x, box->y, box->width, box->height}, 4,
                comparison->pixels > 0);
    add_numbers(object, "expected_size", comparison->expected_size, 2, true);
    add_numbers(object, "actual_size", comparison->actual_size, 2, true);
}
