#version 300 es
#include <glbake/varyings.glsl>

uniform mat4 glbake_mvp;

in vec4 a_position;
in vec4 a_color;
in vec2 a_texCoord;

void main() {
    v_color = a_color;
    v_texcoord = a_texCoord;
    v_normal = vec3(0.0, 0.0, 1.0);
    v_position = a_position;
    gl_Position = glbake_mvp * a_position;
}
