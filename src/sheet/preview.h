// A web page that plays a sheet. It holds the pages themselves, so it works from anywhere.
#pragma once

#include "sheet/atlas.h"

// `pictures` are the PNG files: every page, then every page of light if alpha is split.
void preview_write(const Atlas *atlas, const OutputFile *pictures, size_t count, const char *path);
