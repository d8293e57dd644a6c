// A HOT_LOOP is compiled a second time for AVX2, with all that is INLINED into it, and the
// processor picks. Both give the same bits, since no multiply and add are ever fused.
// It must be static, as Clang 14 gives it a name that no other file can link to.
#pragma once

#include <limits.h> // for __GLIBC__: other C libraries cannot pick

// The tests define ONE_TARGET for a build with no code for any particular processor.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(ONE_TARGET)
#define HOT_LOOP __attribute__((target_clones("avx2", "default")))
#else
#define HOT_LOOP
#endif

#define INLINED static inline __attribute__((always_inline))
