#version 300 es
// The default burst through the default camera, as squares of 2 whole pixels.
uniform vec2 u_resolution;
uniform float u_time;
layout(location = 0) in vec2 corner;
layout(location = 1) in vec3 velocity;

void main() {
    vec3 place = velocity * u_time + vec3(0.0, -0.5, 0.0) * u_time * u_time;
    vec2 seen = place.xy / ((6.0 - place.z) * tan(radians(22.5)));
    vec2 pixel = floor((seen * 0.5 + 0.5) * u_resolution - 0.5) + 2.0 * corner;
    gl_Position = vec4(pixel / u_resolution * 2.0 - 1.0, 0.0, 1.0);
}
