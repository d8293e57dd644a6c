precision highp float;
#include <blue.glsl>
uniform float u_time, glbake_seed, u_alpha;
uniform vec2 u_resolution;
void main() {
    vec2 at = gl_FragCoord.xy / u_resolution;
    gl_FragColor = vec4(at.x * 0.5 + u_time * 0.1, at.y * 0.5 + glbake_seed * 0.05, BLUE, u_alpha);
}
