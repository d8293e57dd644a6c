#include "image/png_rows.h"

#include "base/hot_loop.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

// Zeros before each packed row stand for the pixel left of the first, and give slack after it.
enum { MARGIN = 8 };

typedef struct Rows {
    const uint8_t *current, *above;
    size_t size, pixel_size;
} Rows;

INLINED void drop_alpha(const uint8_t *row, size_t width, uint8_t *restrict packed) {
    for (size_t x = 0; x < width; x++) {
        for (size_t c = 0; c < 3; c++)
            packed[x * 3 + c] = row[x * 4 + c];
    }
}

// The row as PNG stores it: big-endian, and perhaps with no alpha.
INLINED void pack_row(const Image *image, int y, size_t channels, uint8_t *restrict packed) {
    const uint8_t *row = image_row(image, y);
    size_t width = (size_t)image->width;
    if (image->depth == 16) {
        for (size_t i = 0; i < width * channels; i++) {
            uint16_t value = ((const uint16_t *)row)[i / channels * 4 + i % channels];
            packed[2 * i] = (uint8_t)(value >> 8);
            packed[2 * i + 1] = (uint8_t)value;
        }
    } else if (channels == 4) {
        memcpy(packed, row, width * 4);
    } else {
        drop_alpha(row, width, packed);
    }
}

INLINED uint8_t byte_distance(uint8_t a, uint8_t b) {
    uint8_t high = MAX(a, b);
    uint8_t low = MIN(a, b);
    return high - low;
}

// The specification's choice, worked out in bytes so that a vector holds twice as many. The corner
// can only be nearest when it lies between the other two.
INLINED uint8_t paeth_prediction(uint8_t left, uint8_t up, uint8_t corner) {
    uint8_t from_left = byte_distance(up, corner);
    uint8_t from_up = byte_distance(left, corner);
    uint8_t is_outside = (up >= corner ? UINT8_MAX : 0) ^ (left >= corner ? 0 : UINT8_MAX);
    uint8_t from_corner = byte_distance(from_left, from_up) | is_outside;
    uint8_t least = MIN(from_left, from_up);
    uint8_t side = from_left == least ? left : up;
    return least <= from_corner ? side : corner;
}

INLINED void filter_row(const Rows *rows, Filter filter, uint8_t *restrict out) {
    const uint8_t *row = rows->current;
    const uint8_t *up = rows->above;
    const uint8_t *left = row - rows->pixel_size;
    const uint8_t *corner = up - rows->pixel_size;
    size_t size = rows->size;
    switch (filter) {
    case FILTER_NONE:
        memcpy(out, row, size);
        break;
    case FILTER_SUB:
        for (size_t i = 0; i < size; i++)
            out[i] = (uint8_t)(row[i] - left[i]);
        break;
    case FILTER_UP:
        for (size_t i = 0; i < size; i++)
            out[i] = (uint8_t)(row[i] - up[i]);
        break;
    case FILTER_AVERAGE:
        for (size_t i = 0; i < size; i++)
            out[i] = (uint8_t)(row[i] - (left[i] + up[i]) / 2);
        break;
    case FILTER_PAETH:
        for (size_t i = 0; i < size; i++)
            out[i] = (uint8_t)(row[i] - paeth_prediction(left[i], up[i], corner[i]));
        break;
    }
}

// The PNG specification's rule of thumb: the filter that leaves the smallest signed bytes.
INLINED Filter choose_filter(const Rows *rows, uint8_t *scratch) {
    Filter best = FILTER_NONE;
    uint32_t least = UINT32_MAX;
    for (Filter filter = FILTER_NONE; filter <= FILTER_PAETH; filter++) {
        filter_row(rows, filter, scratch);
        uint32_t sum = 0;
        for (size_t i = 0; i < rows->size; i++)
            sum += (uint32_t)abs((int8_t)scratch[i]);
        if (sum < least) {
            least = sum;
            best = filter;
        }
    }
    return best;
}

HOT_LOOP static void append_rows(const Image *image, int channels, Compression compression,
                                 Text *out) {
    Rows rows = {.pixel_size = (size_t)(channels * image->depth / 8)};
    rows.size = rows.pixel_size * (size_t)image->width;
    size_t pitch = MARGIN + rows.size;
    uint8_t *two_rows = memory_zeroed(2 * pitch + MARGIN, 1);
    size_t total = (rows.size + 1) * (size_t)image->height;
    uint8_t *target = (uint8_t *)text_reserve(out, total);

    for (int y = 0; y < image->height; y++, target += rows.size + 1) {
        uint8_t *packed = two_rows + MARGIN + pitch * (size_t)(y % 2);
        pack_row(image, y, (size_t)channels, packed);
        rows.current = packed;
        rows.above = two_rows + MARGIN + pitch * (size_t)(1 - y % 2);
        // Paeth alone is nearly as small as the best for each row, and the quickest to deflate.
        Filter filter =
            compression == COMPRESSION_FAST ? FILTER_PAETH : choose_filter(&rows, target + 1);
        target[0] = (uint8_t)filter;
        filter_row(&rows, filter, target + 1);
    }
    out->length += total;
    free(two_rows);
}

void png_rows_append(const Image *image, int channels, Compression compression, Text *out) {
    append_rows(image, channels, compression, out);
}
