#version 300 es
uniform sampler2D u_before;
uniform vec2 u_resolution;
uniform float u_time;
out vec4 light;

void main() {
    vec2 p = gl_FragCoord.xy / u_resolution * 2.0 - 1.0;
    light = texelFetch(u_before, ivec2(gl_FragCoord.xy), 0) * 0.985;
    for (float step = 0.0; step < 1.0; step += 0.25) {
        float t = u_time + step / 60.0;
        vec2 away = p - 0.72 * vec2(sin(t * 6.3), sin(t * 9.4 + 0.8));
        vec3 hue = 0.55 + 0.45 * cos(t * 3.0 + vec3(0.0, 2.0, 4.0));
        light.rgb += hue * 0.0006 / (dot(away, away) * (1.0 + 30.0 * length(away)) + 0.0006);
    }
}
