// What decode.c asks of each format's reader.
#pragma once

#include "base/diag.h"
#include "base/source.h"
#include "image/image.h"

// Both fill in the size and depth, and go on to the pixels if `with_pixels` is set.
bool image_read_png(const Source *file, bool with_pixels, Image *image, Diag *diag);
bool image_read_jpeg(const Source *file, bool with_pixels, Image *image, Diag *diag);

// Refuses a size past the limit; readers call it before they allocate.
bool image_check_size(const Source *file, uint32_t width, uint32_t height, Diag *diag);
