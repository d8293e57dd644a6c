// Compresses bytes into a zlib stream.
#pragma once

#include "base/text.h"

typedef enum Compression { COMPRESSION_FAST, COMPRESSION_SMALL } Compression;

// In the order of the enum, then NULL.
extern const char *const compression_names[];

void deflate_append(const void *bytes, size_t size, Compression compression, Text *out);

// The library behind COMPRESSION_FAST in this build.
const char *deflate_fast_library(void);
