// Turns placed tiles into the pages' PNG files.
#pragma once

#include "image/deflate.h"
#include "sheet/sheet.h"

// Appends each page to `pictures[page]`. With split alpha those hold the cover, black with the
// frames' alpha, and `lights[page]` the colour to add, which is opaque.
void sheet_encode_pages(const Sheet *sheet, Compression compression, int threads, Text *pictures,
                        Text *lights);
