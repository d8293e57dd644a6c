// What a gl-transitions host declares before a transition.
precision highp float;

uniform sampler2D from;
uniform sampler2D to;
uniform float progress;
uniform float ratio;

vec4 getFromColor(vec2 uv) {
    return texture(from, uv);
}

vec4 getToColor(vec2 uv) {
    return texture(to, uv);
}
