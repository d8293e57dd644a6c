// The names of three.js's <common> that need no lights.
#pragma once

#define PI 3.141592653589793
#define PI2 (2.0 * PI)
#define PI_HALF (PI / 2.0)
#define RECIPROCAL_PI (1.0 / PI)
#define RECIPROCAL_PI2 (0.5 / PI)
#define EPSILON 1e-6
#ifndef saturate
#define saturate(x) clamp(x, 0.0, 1.0)
#endif
#define whiteComplement(x) (1.0 - saturate(x))

float pow2(float x) { return x * x; }
vec3 pow2(vec3 x) { return x * x; }
float pow3(float x) { return pow2(x) * x; }
float pow4(float x) { return pow2(pow2(x)); }
float max3(vec3 v) { return max(v.x, max(v.y, v.z)); }
float average(vec3 v) { return (v.x + v.y + v.z) / 3.0; }

float rand(vec2 place) {
    return fract(43758.5453 * sin(mod(dot(place, vec2(12.9898, 78.233)), PI)));
}

vec3 transformDirection(vec3 direction, mat4 transform) {
    return normalize(vec3(transform * vec4(direction, 0)));
}

vec3 inverseTransformDirection(vec3 direction, mat4 transform) {
    return normalize(vec3(vec4(direction, 0) * transform));
}

bool isPerspectiveMatrix(mat4 projection) {
    return projection[2][3] == -1.0;
}

vec2 equirectUv(vec3 direction) {
    return 0.5 + vec2(atan(direction.z, direction.x) / PI2, asin(clamp(direction.y, -1.0, 1.0)) / PI);
}
