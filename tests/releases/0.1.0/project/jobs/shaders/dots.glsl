uniform float columns; // = 8.0
uniform vec2 direction; // = vec2(0.7, 0.3)

vec4 transition(vec2 uv) {
    vec2 cell = fract(uv * vec2(columns, columns / ratio)) - 0.5;
    float radius = progress * 2.0 - dot(uv, direction) * 1.1 - 0.05;
    return mix(getToColor(uv), getFromColor(uv), smoothstep(-0.04, 0.04, length(cell) - radius));
}
