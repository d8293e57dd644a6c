#include "image/sampling.h"

#include <stddef.h>

const char *const texture_filter_names[] = {"linear", "nearest", NULL};
const char *const texture_wrap_names[] = {"clamp", "repeat", "mirror", "border", NULL};
