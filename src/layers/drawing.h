// A layer and its passes, made ready to draw on a job's picture.
#pragma once

#include "layers/canvas.h"

typedef struct Drawing Drawing;

// It lives in the canvas's arena. NULL after reporting why not.
Drawing *drawing_create(const Layer *layer, Canvas *canvas, const Scene *job_scene, Diag *diag);

// A layer with feedback has a state, which these take back to the start and move on by one step.
// The scene is the layer's own, as group_scene gives it.
void drawing_reset(Drawing *drawing);
void drawing_step(Drawing *drawing, const Scene *scene);

// With feedback, it shows the last step that was made.
void drawing_draw(Drawing *drawing, const Scene *job_scene);

// drawing_draw in two steps, for drawing a layer in parts between those of others.
typedef struct DrawCall {
    LayerRun *run;
    BlendMode blend_mode;
    Scene scene, next; // the layer's own
    Builtins builtins;
} DrawCall;

// Draws its passes. False if the layer is hidden.
bool drawing_prepare(Drawing *drawing, const Scene *job_scene, DrawCall *call);
void drawing_issue(const DrawCall *call);

// Whether an Inspector is to be shown the layer by itself.
bool drawing_is_inspected(const Drawing *drawing);

// What the layer's pass of that name has drawn.
const PassResult *drawing_pass(const Drawing *drawing, const char *name);
