#version 300 es
// Copies a texture, texel for texel where the sizes are the same.
precision highp float;
precision highp int;

uniform highp sampler2D picture;
uniform vec2 size; // of the target
uniform bvec4 changes; // upside down; divide by alpha; multiply by it; red is a depth

out vec4 color;

void main() {
    ivec2 texels = textureSize(picture, 0);
    ivec2 at = ivec2(gl_FragCoord.xy * (vec2(texels) / size));
    color = texelFetch(picture, ivec2(at.x, changes.x ? texels.y - 1 - at.y : at.y), 0);
    // Added light has colour and no alpha, so alpha is first raised to cover it.
    float alpha = min(max(max(color.r, color.g), max(color.b, color.a)), 1.0);
    if (changes.y && alpha > 0.0)
        color = vec4(color.rgb / alpha, alpha);
    if (changes.z)
        color = vec4(color.rgb, 1.0) * clamp(color.a, 0.0, 1.0);
    if (changes.w)
        color = vec4(color.rrr, 1.0);
}
