#include "base/random.h"

// SplitMix64's output function.
static uint64_t scramble(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

uint64_t random_key(uint64_t key, uint64_t number) {
    return scramble(scramble(key) + (number + 1) * 0x9E3779B97F4A7C15U);
}

double random_unit(uint64_t key, uint64_t number) {
    return (double)(random_key(key, number) >> 11) * 0x1p-53;
}
