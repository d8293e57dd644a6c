#include "image/image.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

void image_init(Image *image, int width, int height, int depth) {
    *image = (Image){.width = width, .height = height, .depth = depth};
    image->pixels = memory_zeroed(image_size(image), 1);
}

void image_init_uncleared(Image *image, int width, int height, int depth) {
    *image = (Image){.width = width, .height = height, .depth = depth};
    image->pixels = memory_resize(NULL, image_size(image));
}

void image_finish(Image *image) {
    free(image->pixels);
    *image = (Image){0};
}

size_t image_row_size(const Image *image) {
    return (size_t)image->width * 4 * (size_t)(image->depth / 8);
}

size_t image_size(const Image *image) {
    return image_row_size(image) * (size_t)image->height;
}

uint8_t *image_row(const Image *image, int y) {
    return image->pixels + image_row_size(image) * (size_t)y;
}

float image_channel(const Image *image, size_t index) {
    if (image->depth == 8)
        return (float)image->pixels[index] / UINT8_MAX;
    return (float)((const uint16_t *)image->pixels)[index] / UINT16_MAX;
}

static bool row_is_opaque(const Image *image, int y) {
    size_t channels = (size_t)image->width * 4;
    const uint8_t *row = image_row(image, y);
    if (image->depth == 8) {
        uint8_t all = UINT8_MAX;
        for (size_t i = 3; i < channels; i += 4)
            all &= row[i];
        return all == UINT8_MAX;
    }
    uint16_t all = UINT16_MAX;
    for (size_t i = 3; i < channels; i += 4)
        all &= ((const uint16_t *)row)[i];
    return all == UINT16_MAX;
}

bool image_is_opaque(const Image *image) {
    for (int y = 0; y < image->height; y++) {
        if (!row_is_opaque(image, y))
            return false;
    }
    return true;
}

void image_flip_rows(Image *image) {
    size_t size = image_row_size(image);
    uint8_t *spare = memory_resize(NULL, size);
    for (int top = 0, bottom = image->height - 1; top < bottom; top++, bottom--) {
        memcpy(spare, image_row(image, top), size);
        memcpy(image_row(image, top), image_row(image, bottom), size);
        memcpy(image_row(image, bottom), spare, size);
    }
    free(spare);
}
