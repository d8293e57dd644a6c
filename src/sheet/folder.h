// A folder of PNG frames, which may stand where a job does.
#pragma once

#include "sheet/sheet.h"

// Fills in the clip's name, frames and size from the folder at `clip->path`.
bool folder_read_clip(Clip *clip, Arena *arena, Diag *diag);

// One frame at 8 bits. The files are taken to hold straight alpha.
bool folder_load_frame(const Clip *clip, size_t number, bool premultiply, Image *picture,
                       Diag *diag);
