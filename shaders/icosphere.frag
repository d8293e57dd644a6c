#version 300 es
#include <glbake/varyings.glsl>

uniform sampler2D glbake_texture;
uniform vec4 glbake_eye; // w is 0 for a camera with no perspective
uniform vec3 glbake_light_position;
uniform vec3 glbake_ambient;
uniform vec3 glbake_diffuse;
uniform vec3 glbake_specular;
uniform float glbake_shininess;

out vec4 color;

#ifdef GLBAKE_EQUIRECT
in vec3 v_direction;

// Worked out for each pixel, since coordinates cut across a triangle would pinch at the poles.
vec4 surface_texel() {
    const float pi = 3.14159265358979;
    vec3 d = v_direction;
    float from_axis = length(d.xz);
    float longitude = from_axis > 0.0 ? atan(d.x, d.z) : 0.0;
    vec2 uv = vec2(0.5 + longitude / (2.0 * pi), atan(from_axis, d.y) / pi);
    // At the seam u jumps by 1, which must not count as a step when a mipmap level is chosen.
    vec2 across = dFdx(uv);
    vec2 upward = dFdy(uv);
    return textureGrad(glbake_texture, uv, across - round(across), upward - round(upward));
}
#elif defined(GLBAKE_TEXTURED)
vec4 surface_texel() {
    return texture(glbake_texture, v_texcoord);
}
#else
vec4 surface_texel() {
    return vec4(1.0);
}
#endif

#if !defined(GLBAKE_UNLIT) && !defined(GLBAKE_NO_NORMAL)
// Phong's model, with one point light that does not fade with distance.
vec4 lit(vec4 surface) {
    vec3 normal = normalize(gl_FrontFacing ? v_normal : -v_normal);
    vec3 to_light = normalize(glbake_light_position - v_position.xyz);
    vec3 to_eye = normalize(glbake_eye.xyz - v_position.xyz * glbake_eye.w);
    float facing = max(dot(normal, to_light), 0.0);
    float mirrored = max(dot(reflect(-to_light, normal), to_eye), 1e-6);
    // Fading in keeps the highlight from ending in a hard edge where the light grazes.
    float highlight = pow(mirrored, glbake_shininess) * min(facing * 8.0, 1.0);
    vec3 shaded = surface.rgb * (glbake_ambient + glbake_diffuse * facing) +
                  glbake_specular * highlight * surface.a;
#ifndef GLBAKE_STORED
    shaded = min(shaded, surface.a);
#endif
    return vec4(shaded, surface.a);
}
#else
#define lit(surface) (surface)
#endif

void main() {
    color = lit(premultiplied(v_color) * surface_texel());
}
