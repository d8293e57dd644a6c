#include "image/png_unfilter.h"

#include "image/png_rows.h"

#include <endian.h>
#include <string.h>

// Each pixel depends on the one before, so only its own four channels can go side by side.
typedef int16_t Pixel __attribute__((vector_size(8)));

// The order of the lanes does not matter, and GCC makes slow code of __builtin_convertvector.
static inline Pixel load(const uint8_t *at) {
    uint32_t bytes = 0;
    memcpy(&bytes, at, sizeof bytes);
    return (Pixel)((bytes & 0x00FF00FF) | (uint64_t)(bytes & 0xFF00FF00) << 24);
}

static inline uint32_t to_bytes(Pixel pixel) {
    return (uint32_t)((uint64_t)pixel | (uint64_t)pixel >> 24);
}

static inline Pixel choose(Pixel mask, Pixel if_set, Pixel otherwise) {
    return (mask & if_set) | (~mask & otherwise);
}

// The specification's choice with no absolute values: 3 * corner - left - up is past the higher
// of the two when the lower is nearest, and the other way round.
static inline Pixel predict_paeth(Pixel left, Pixel up, Pixel corner) {
    Pixel bound = corner * 3 - up - left;
    Pixel swap = (left > up) & (left ^ up);
    Pixel low = left ^ swap;
    Pixel high = up ^ swap;
    return choose(bound > low, choose(high > bound, corner, low), high);
}

static inline Pixel predict(Filter filter, Pixel left, Pixel up, Pixel corner) {
    switch (filter) {
    case FILTER_SUB:
        return left;
    case FILTER_UP:
        return up;
    case FILTER_AVERAGE:
        return (left + up) >> 1;
    case FILTER_PAETH:
        return predict_paeth(left, up, corner);
    default:
        return (Pixel){0};
    }
}

static inline void unfilter(Filter filter, const uint8_t *filtered, size_t width, size_t channels,
                            const uint8_t *above, uint8_t *row) {
    // With three channels, the fourth lane holds the next pixel's red until this covers it.
    uint32_t opaque = channels == 3 ? htobe32(UINT8_MAX) : 0;
    Pixel left = {0};
    Pixel corner = {0};
    for (size_t x = 0; x < width; x++) {
        Pixel up = load(above + x * 4);
        left = (load(filtered + x * channels) + predict(filter, left, up, corner)) & UINT8_MAX;
        corner = up;
        memcpy(row + x * 4, &(uint32_t){to_bytes(left) | opaque}, 4);
    }
}

bool png_unfilter(const uint8_t *filtered, size_t width, size_t channels, const uint8_t *above,
                  uint8_t *row) {
    // A constant gives the commonest filter a loop of its own.
    if (filtered[0] == FILTER_PAETH)
        unfilter(FILTER_PAETH, filtered + 1, width, channels, above, row);
    else
        unfilter(filtered[0], filtered + 1, width, channels, above, row);
    return filtered[0] <= FILTER_PAETH;
}
