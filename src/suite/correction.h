// Goldens that were drawn before a shader was given its own host's picture.
#pragma once

#include "suite/frame_check.h"

// For a job whose pixels differ. If keys that undo that correction make it pass, adds a cause that
// names them and returns true. With `may_predate`, a likely cause is added even if they do not.
bool correction_explain(Verdict *verdict, PictureSet goldens, RenderContext *render_context,
                        int depth, bool may_predate);
