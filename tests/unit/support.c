#include "base/memory.h"

#include <stdlib.h>

void memory_exhausted(void) {
    abort();
}
