// A divisor as it is, but with a zero that the compiler cannot see.
uniform bool glbake_never;

float glbake_divisor(float x) {
    return x == 0.0 && glbake_never ? 1.0 : x;
}

vec2 glbake_divisor(vec2 v) {
    return vec2(glbake_divisor(v.x), glbake_divisor(v.y));
}

vec3 glbake_divisor(vec3 v) {
    return vec3(glbake_divisor(v.xy), glbake_divisor(v.z));
}

vec4 glbake_divisor(vec4 v) {
    return vec4(glbake_divisor(v.xy), glbake_divisor(v.zw));
}

#define GLBAKE_KEPT(T) T glbake_divisor(T x) { return x; }
GLBAKE_KEPT(int) GLBAKE_KEPT(ivec2) GLBAKE_KEPT(ivec3) GLBAKE_KEPT(ivec4)
GLBAKE_KEPT(mat2) GLBAKE_KEPT(mat3) GLBAKE_KEPT(mat4)
#if __VERSION__ >= 120
GLBAKE_KEPT(mat2x3) GLBAKE_KEPT(mat2x4) GLBAKE_KEPT(mat3x2)
GLBAKE_KEPT(mat3x4) GLBAKE_KEPT(mat4x2) GLBAKE_KEPT(mat4x3)
#endif
#if __VERSION__ >= 130
GLBAKE_KEPT(uint) GLBAKE_KEPT(uvec2) GLBAKE_KEPT(uvec3) GLBAKE_KEPT(uvec4)
#endif
