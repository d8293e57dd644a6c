#include "param/key_index.h"

#include "base/random.h"

#include <ctype.h>
#include <string.h>

typedef struct Bucket {
    uint32_t first, last;
} Bucket;

struct KeyIndex {
    size_t capacity;
    Bucket *buckets;
    uint32_t *next; // for each place, the following one in its bucket
};

KeyIndex *key_index_create(Arena *arena, size_t capacity) {
    KeyIndex *index = ARENA_NEW(arena, KeyIndex, 1);
    *index = (KeyIndex){capacity, ARENA_NEW(arena, Bucket, capacity),
                        ARENA_NEW(arena, uint32_t, capacity)};
    for (size_t i = 0; i < capacity; i++)
        index->buckets[i].first = NO_PLACE;
    return index;
}

static Bucket *bucket_of(const KeyIndex *index, const char *key, size_t length) {
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = random_key(hash, (uint64_t)tolower((unsigned char)key[i]));
    return &index->buckets[hash % index->capacity];
}

void key_index_add(KeyIndex *index, const char *key, uint32_t place) {
    Bucket *bucket = bucket_of(index, key, strlen(key));
    *(bucket->first == NO_PLACE ? &bucket->first : &index->next[bucket->last]) = place;
    bucket->last = place;
    index->next[place] = NO_PLACE;
}

uint32_t key_index_first(const KeyIndex *index, const char *key, size_t length) {
    return bucket_of(index, key, length)->first;
}

uint32_t key_index_next(const KeyIndex *index, uint32_t place) {
    return index->next[place];
}
