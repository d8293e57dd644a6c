#version 300 es
// Draws a pass in the place of its layer.
#include <glbake/varyings.glsl>

uniform sampler2D glbake_shown;

out vec4 color;

void main() {
    color = texture(glbake_shown, v_texcoord);
#ifndef GLBAKE_SHOWN_PREMULTIPLIED
    color = premultiplied(vec4(color.rgb, clamp(color.a, 0.0, 1.0)));
#endif
}
