// The names of three.js's <packing> for normals and depths.
#pragma once

vec3 packNormalToRGB(vec3 n) { return (normalize(n) + 1.0) / 2.0; }
vec3 unpackRGBToNormal(vec3 stored) { return stored * 2.0 - 1.0; }

// Four digits in base 256, the largest first. The last is the fraction that is left.
vec4 packDepthToRGBA(float depth) {
    vec3 digits = mod(floor(depth * vec3(256, 65536, 16777216)), 256.0);
    return depth >= 1.0 ? vec4(1) : depth <= 0.0 ? vec4(0) : vec4(digits / 255.0, fract(depth * 16777216.0));
}

float unpackRGBAToDepth(vec4 stored) {
    return dot(stored, vec4(255, 255, 255, 1) / vec4(256, 65536, 16777216, 16777216));
}

// z is negative in front of the camera.
float viewZToOrthographicDepth(float z, float near, float far) { return (-z - near) / (far - near); }
float orthographicDepthToViewZ(float depth, float near, float far) { return -mix(near, far, depth); }
float viewZToPerspectiveDepth(float z, float near, float far) { return far / (far - near) * (1.0 + near / z); }
float perspectiveDepthToViewZ(float depth, float near, float far) { return -near * far / mix(far, near, depth); }
