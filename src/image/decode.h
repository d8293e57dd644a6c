// PNG and JPEG files to pixels, as stored: gamma and colour profiles are ignored.
#pragma once

#include "base/diag.h"
#include "base/source.h"
#include "image/image.h"

// Fills in the size and depth from the header alone, and leaves `pixels` NULL.
bool image_probe(const Source *file, Image *image, Diag *diag);

// On failure the image is left zeroed.
bool image_decode(const Source *file, Image *image, Diag *diag);

// Reads and decodes a file that is no job's input.
bool image_load(const char *path, Image *image, Diag *diag);

// Likewise, as image_probe.
bool image_load_header(const char *path, Image *image, Diag *diag);
