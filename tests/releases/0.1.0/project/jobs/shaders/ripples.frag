#include "waves.glsl"

uniform vec2 u_resolution;
uniform vec2 u_mouse;
uniform float u_time;
uniform float u_rings;
uniform vec3 u_deep;
uniform vec3 u_crest;

void main() {
    vec2 here = gl_FragCoord.xy / u_resolution.y;
    vec2 mouse = u_mouse / u_resolution.y;
    float height = ripple(distance(here, mouse), u_rings, u_time) +
                   ripple(distance(here, 1.0 - mouse), u_rings, u_time);
    gl_FragColor = vec4(mix(u_deep, u_crest, smoothstep(-0.7, 1.2, height)), 1.0);
}
