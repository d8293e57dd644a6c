#include "param/value.h"

#include "param/json_scan.h"
#include "param/key_index.h"

#include <cJSON.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Walks cJSON's tree and the text side by side.
typedef struct Walk {
    Arena *arena;
    const Source *source;
    size_t at;
    Diag *diag;
} Walk;

static uint32_t next_token(Walk *walk) {
    const char *text = walk->source->bytes;
    walk->at = json_skip_space(text, walk->at);
    if (text[walk->at] == ',' || text[walk->at] == ':')
        walk->at = json_skip_space(text, walk->at + 1);
    size_t start = walk->at;
    walk->at = strchr("[]{}", text[start]) ? start + 1 : json_token_end(text, start);
    return (uint32_t)start;
}

static int compare_keys(const void *left, const void *right) {
    const Value *a = left;
    const Value *b = right;
    int order = strcmp(a->key, b->key);
    return order ? order : (a->key_offset > b->key_offset) - (a->key_offset < b->key_offset);
}

static void report_repeated_keys(const Value *object, Diag *diag) {
    Value *sorted = memory_zeroed(object->count, sizeof *sorted);
    memcpy(sorted, object->items, object->count * sizeof *sorted);
    qsort(sorted, object->count, sizeof *sorted, compare_keys);
    for (uint32_t i = 1; i < object->count && !diag_is_full(diag); i++) {
        if (string_equals(sorted[i].key, sorted[i - 1].key))
            diag_error(diag, value_key_place(&sorted[i]),
                       "the key \"%s\" is repeated; it is first given on line %d", sorted[i].key,
                       value_key_place(&sorted[i - 1]).line);
    }
    free(sorted);
}

static KeyIndex *index_of(const Value *object) {
    return object->has_index ? object->items[-1].index : NULL;
}

// Gives the container new, zeroed items. A few keys are as quick to find without an index.
static Value *allocate_items(Arena *arena, Value *container, size_t capacity) {
    enum { MOST_WITHOUT_INDEX = 32 };
    container->has_index = container->kind == VALUE_OBJECT && capacity > MOST_WITHOUT_INDEX;
    Value *items = ARENA_NEW(arena, Value, container->has_index + capacity);
    if (container->has_index)
        items++->index = key_index_create(arena, capacity);
    container->items = items;
    return items;
}

static void index_keys(const Value *container, uint32_t from) {
    for (uint32_t i = from; container->has_index && i < container->count; i++)
        key_index_add(index_of(container), container->items[i].key, i);
}

static void convert(Walk *walk, cJSON *json, Value *value);

// Each of cJSON's nodes is freed once it is read, so that two whole trees are never held.
static void convert_items(Walk *walk, cJSON *json, Value *value) {
    value->kind = cJSON_IsArray(json) ? VALUE_LIST : VALUE_OBJECT;
    value->count = (uint32_t)cJSON_GetArraySize(json);
    Value *item = allocate_items(walk->arena, value, value->count);
    for (cJSON *child; (child = cJSON_DetachItemFromArray(json, 0)); item++) {
        if (child->string) {
            item->key = arena_string(walk->arena, child->string);
            item->key_offset = next_token(walk);
        }
        convert(walk, child, item);
        cJSON_Delete(child);
    }
    next_token(walk);
    index_keys(value, 0);
    if (value->kind == VALUE_OBJECT)
        report_repeated_keys(value, walk->diag);
}

static void convert(Walk *walk, cJSON *json, Value *value) {
    value->source = walk->source;
    value->offset = next_token(walk);
    if (cJSON_IsArray(json) || cJSON_IsObject(json)) {
        convert_items(walk, json, value);
    } else if (cJSON_IsString(json)) {
        value->kind = VALUE_STRING;
        value->string = arena_string(walk->arena, json->valuestring);
    } else if (cJSON_IsNumber(json)) {
        value->kind = VALUE_NUMBER;
        value->number = json->valuedouble;
    } else if (cJSON_IsBool(json)) {
        value->kind = VALUE_BOOL;
        value->number = cJSON_IsTrue(json);
    }
}

const Value *value_parse(Arena *arena, const Source *source, Diag *diag) {
    if (!source_check_text(source, diag) || !json_check_nesting(source, diag))
        return NULL;
    size_t start = source_text_start(source);
    const char *stopped_at = source->bytes;
    cJSON *json = cJSON_ParseWithOpts(source->bytes + start, &stopped_at, true);
    if (!json) {
        json_report_syntax_error(source, (size_t)(stopped_at - source->bytes), diag);
        return NULL;
    }
    // cJSON also skips a second byte order mark.
    start += string_starts_with(source->bytes + start, "\uFEFF") ? 3 : 0;
    Walk walk = {arena, source, start, diag};
    Value *root = ARENA_NEW(arena, Value, 1);
    convert(&walk, json, root);
    cJSON_Delete(json);
    return root;
}

const Value *value_parse_or_string(Arena *arena, const Source *source) {
    Diag ignored = {0};
    const Value *parsed = value_parse(arena, source, &ignored);
    bool is_json = parsed && !ignored.errors;
    diag_finish(&ignored);
    if (is_json)
        return parsed;
    Value *string = ARENA_NEW(arena, Value, 1);
    *string = (Value){.kind = VALUE_STRING, .source = source, .string = source->bytes};
    return string;
}

Place value_place(const Value *value) {
    return source_place(value->source, value->offset);
}

Place value_key_place(const Value *value) {
    return source_place(value->source, value->key_offset);
}

const char *value_spelling(Arena *arena, const Value *value) {
    if (value->kind == VALUE_STRING)
        return value->string;
    if (value->kind == VALUE_BOOL)
        return value->number != 0 ? "true" : "false";
    const char *text = value->source->bytes;
    return arena_copy(arena, text + value->offset,
                      json_token_end(text, value->offset) - value->offset);
}

const char *value_describe(Arena *arena, const Value *value) {
    enum { LONGEST_QUOTE = 60 };
    switch (value->kind) {
    case VALUE_STRING:
        return strlen(value->string) > LONGEST_QUOTE
                   ? "a long text"
                   : arena_format(arena, "the text \"%s\"", value->string);
    case VALUE_LIST:
        return value->count ? arena_format(arena, "a list of %u", value->count) : "an empty list";
    case VALUE_OBJECT:
        return "an object";
    default:
        return value_spelling(arena, value);
    }
}

bool value_is_absent(const Value *value) {
    return !value || value->kind == VALUE_NULL;
}

bool value_to_number(const Value *value, double *number) {
    if (value->kind == VALUE_STRING)
        return string_to_number(value->string, number);
    if (value->kind != VALUE_NUMBER)
        return false;
    *number = value->number;
    return isfinite(*number);
}

static uint32_t place_after(const KeyIndex *index, uint32_t place) {
    return index ? key_index_next(index, place) : place + 1;
}

const Value *value_next_member(const Value *object, const char *key, size_t length,
                               const Value *previous) {
    if (!object || object->kind != VALUE_OBJECT)
        return NULL;
    const KeyIndex *index = index_of(object);
    uint32_t i = previous ? place_after(index, (uint32_t)(previous - object->items))
                 : index  ? key_index_first(index, key, length)
                          : 0;
    for (; i < object->count; i = place_after(index, i)) {
        const Value *member = &object->items[i];
        if (strncasecmp(member->key, key, length) == 0 && !member->key[length])
            return member;
    }
    return NULL;
}

const Value *value_member(const Value *object, const char *key) {
    const Value *member = NULL;
    do
        member = value_next_member(object, key, strlen(key), member);
    while (member && value_is_absent(member));
    return member;
}

const Value *value_named(const Value *object, const char *name) {
    const Value *member = NULL;
    do
        member = value_next_member(object, name, strlen(name), member);
    while (member && (value_is_absent(member) || !string_equals(member->key, name)));
    return member;
}

const char *value_member_string(const Value *object, const char *key) {
    const Value *member = value_member(object, key);
    return member && member->kind == VALUE_STRING ? member->string : NULL;
}

Value value_empty(ValueKind kind, const Value *origin) {
    return (Value){.kind = kind,
                   .source = origin->source,
                   .offset = origin->offset,
                   .key_offset = origin->offset};
}

Value value_string(const char *string, const Value *origin) {
    Value value = value_empty(VALUE_STRING, origin);
    value.string = string;
    return value;
}

Value value_bool(bool flag, const Value *origin) {
    Value value = value_empty(VALUE_BOOL, origin);
    value.number = flag;
    return value;
}

// A draft has room for this many items.
static size_t draft_capacity(uint32_t count) {
    size_t capacity = 1;
    while (capacity < count)
        capacity += capacity / 4 + 1;
    return capacity;
}

void value_set_item(Arena *arena, Value *container, uint32_t index, Value item) {
    uint32_t count = container->count + (index == container->count);
    const Value *old = container->items;
    bool moves = !container->is_draft || count > draft_capacity(container->count);
    Value *items = moves ? allocate_items(arena, container, draft_capacity(count)) : (Value *)old;
    if (moves && container->count)
        memcpy(items, old, container->count * sizeof *items);
    uint32_t indexed = moves ? 0 : container->count;
    items[index] = item;
    container->count = count;
    container->is_draft = true;
    index_keys(container, indexed);
}

void value_append(Arena *arena, Value *container, const char *key, Value item) {
    item.key = key;
    value_set_item(arena, container, container->count, item);
}

void value_seal(Value *value) {
    for (uint32_t i = 0; value->is_draft && i < value->count; i++)
        value_seal((Value *)&value->items[i]);
    value->is_draft = false;
}
