// A PNG file read from the top, a band of rows at a time, so that it is never held whole.
#pragma once

#include "base/diag.h"
#include "image/image.h"

typedef struct PngStream PngStream;

// NULL unless it is a regular file that starts as a sound PNG and is not interlaced; image_load
// reads the others. Faults go to `diag`, which must outlive the stream.
PngStream *png_stream_create(const char *path, Diag *diag);
void png_stream_destroy(PngStream *stream);

// The size and depth of the whole, with no pixels.
const Image *png_stream_header(const PngStream *stream);

// Makes a picture of the next rows. The caller finishes it, even after a failure.
bool png_stream_read(PngStream *stream, int rows, Image *band);
