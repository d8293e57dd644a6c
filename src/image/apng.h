// An animated PNG that loops for ever, built up frame by frame.
#pragma once

#include "image/png_write.h"

// Set `frame_count` and `fps`, and zero the rest.
typedef struct Apng {
    size_t frame_count;
    double fps;
    Text file;
    uint32_t sequence;
} Apng;

// Safe on any thread: makes the `data` that apng_add_frame takes.
void apng_compress_frame(const Image *picture, Compression compression, Text *data);

// Frames come in order, all of one size. The file is whole once the last has been added.
void apng_add_frame(Apng *apng, const Image *picture, size_t number, const Text *data);
