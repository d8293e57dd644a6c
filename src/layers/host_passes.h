// The passes that a host makes from a layer's own shader, by compiling it again with a macro
// defined.
#pragma once

#include "layers/passes.h"

// Appends them to the layer's, binds their samplers as defaults, and may set the layer's `output`.
bool host_passes_add(Layer *layer, Load *load);
