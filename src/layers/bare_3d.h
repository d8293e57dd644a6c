// A shader that is given with no job, and is meant for a model, is drawn on an icosphere.
#pragma once

#include "layers/canvas.h"

// With room for a `shader` layer to become the icosphere.
size_t bare_3d_layer_size(const LayerType *type);

// The layer's shaders have been inspected.
bool bare_3d_is_wanted(const Layer *layer, const Load *load);

// Makes the layer an icosphere with the same shaders, which must then be inspected again.
bool bare_3d_make_icosphere(Layer *layer, Load *load);
