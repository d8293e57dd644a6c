// The steps of drawing one layer's own geometry, on the picture or in a pass.
#pragma once

#include "layers/canvas.h"

// Makes its vertices and compiles its shaders. The run lives in the canvas's arena. NULL after
// reporting why not.
LayerRun *layer_run_create(const Layer *layer, Canvas *canvas, const Scene *scene, Diag *diag);

// Finds something to feed each uniform and attribute.
bool layer_run_bind(LayerRun *run, PassResult *passes, const Scene *scene, Diag *diag);

// Does whatever needs other targets, and fills in the builtins.
void layer_run_update(LayerRun *run, const Scene *scene, Builtins *builtins);

// Draws on the target that is bound, with the blending that is set.
void layer_run_draw(LayerRun *run, const Scene *scene, const Builtins *builtins);

// For a type's `draw`, when its builtins change from one part to the next.
void layer_run_apply_builtins(LayerRun *run, const Scene *scene);
