// Deflate with no search for repeats, which is most of the cost of writing a PNG.
#pragma once

#include "base/text.h"

#include <stdint.h>

// Appends a zlib stream whose Huffman code suits `sample`, and can spell any byte.
void deflate_literals_append(const uint8_t *bytes, size_t size, const Text *sample, Text *out);

// About how many bytes the sample itself would take.
size_t deflate_literals_size(const Text *sample);
