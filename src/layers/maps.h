// What every layer needs in order to be drawn as maps. A layer type's part is `gives_maps`, and a
// fragment shader that writes what shaders/maps.glsl describes.
#pragma once

#include "layers/canvas.h"

// Before its shaders are built. Refuses a layer that shows and cannot give maps.
bool layer_load_maps(Layer *layer, Load *load);

// After the layer's own builtins. `next` holds those of the next frame.
void layer_add_map_builtins(const Layer *layer, const Scene *scene, const Builtins *next,
                            Builtins *builtins);

// Data is averaged by cover, so only light is ever added.
BlendMode layer_blend_mode(const Layer *layer, Channel channel);
