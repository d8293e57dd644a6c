"""What a host of gl-transitions needs, for the moderngl renderings of the tests and the bench."""

FRAGMENT = """#version 130
in vec2 _uv; out vec4 _color;
uniform sampler2D from, to; uniform float progress, ratio;
vec4 getFromColor(vec2 uv) { return texture(from, uv); }
vec4 getToColor(vec2 uv) { return texture(to, uv); }
%s
void main() { _color = transition(_uv); }"""

# The package's index lacks the first default, and reads the second's "= 1" as false.
INDEX_ERRATA: dict[str, dict[str, object]] = {"burn": {"color": [0.9, 0.4, 0.2]},
                                              "luminance_melt": {"direction": True}}
