// A layer and its passes, made ready to draw on a job's picture.
#pragma once

#include "layers/layer.h"

typedef struct Drawing Drawing;

// It lives in the canvas's arena. NULL after reporting why not.
Drawing *drawing_create(const Layer *layer, Canvas *canvas, const Scene *scene, Diag *diag);

// A layer with feedback has a state, which these take back to the start and move on by one step.
void drawing_reset(Drawing *drawing);
void drawing_step(Drawing *drawing, const Scene *scene);

// With feedback, it shows the last step that was made.
void drawing_draw(Drawing *drawing, const Scene *scene);

// What the layer's pass of that name has drawn.
const PassResult *drawing_pass(const Drawing *drawing, const char *name);
