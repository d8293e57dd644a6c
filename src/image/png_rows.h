// A picture as PNG's filtered rows, ready to be deflated.
#pragma once

#include "base/text.h"
#include "image/deflate.h"
#include "image/image.h"

// `channels` is 4, or 3 to leave alpha out.
void png_rows_append(const Image *image, int channels, Compression compression, Text *out);

// The same bytes, without the instructions that only some processors have.
void png_rows_append_portably(const Image *image, int channels, Compression compression, Text *out);
