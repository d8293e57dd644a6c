#version 300 es
#include <glbake/varyings.glsl>

uniform sampler2D glbake_texture;

out vec4 color;

void main() {
    color = premultiplied(v_color);
#ifdef GLBAKE_TEXTURED
    color *= texture(glbake_texture, v_texcoord);
#endif
}
