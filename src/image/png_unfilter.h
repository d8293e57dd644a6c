// Undoes PNG's filter on a row of 8-bit pixels.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// `filtered` is the filter's number, `width` pixels of 3 or 4 channels, and one byte of slack.
// `above` and `row` are RGBA. False if there is no such filter.
bool png_unfilter(const uint8_t *filtered, size_t width, size_t channels, const uint8_t *above,
                  uint8_t *row);
