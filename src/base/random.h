// Random numbers with no state: each is a hash of its key, so any one can be had alone, and
// they are alike on every machine. Stored goldens depend on these exact values.
#pragma once

#include <stdint.h>

// A new key from a key and a number: chain it to name a layer, a particle, a property.
uint64_t random_key(uint64_t key, uint64_t number);

// Even over [0, 1).
double random_unit(uint64_t key, uint64_t number);
