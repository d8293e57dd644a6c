#version 300 es
precision highp float;
uniform highp samplerCube cube;
uniform highp sampler2DArray slices;
uniform highp sampler3D volume;
uniform highp sampler2D solid, picture;
out vec4 color;
void main() {
    vec2 at = gl_FragCoord.xy / 16.0;
    color = at.x < 0.25 ? texture(cube, vec3(at - 0.4, 1))
          : at.x < 0.5 ? texture(slices, vec3(at, 1))
          : at.x < 0.75 ? texture(volume, vec3(at, 0.3)) * texture(solid, at)
          : textureLod(picture, at * 1.7, 0.0);
}
