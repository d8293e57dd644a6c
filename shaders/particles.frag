#version 300 es
#include <glbake/varyings.glsl>

out vec4 color;

void main() {
    color = premultiplied(v_color);
}
