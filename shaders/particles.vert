#version 300 es
#include <glbake/point_square.glsl>
#include <glbake/varyings.glsl>

uniform mat4 glbake_mvp;
uniform mat4 glbake_model;
uniform float glbake_time; // since the burst began
uniform vec3 glbake_gravity;
uniform vec4 glbake_color;

in vec3 a_velocity;

void main() {
    float t = glbake_time;
    vec4 position = vec4(a_velocity * t + 0.5 * glbake_gravity * t * t, 1.0);
    gl_Position = glbake_square_corner(glbake_mvp * position);
    v_color = glbake_color;
    v_texcoord = glbake_point_coord;
    v_normal = vec3(0.0, 0.0, 1.0);
    v_position = glbake_model * position;
}
