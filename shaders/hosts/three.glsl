// What three.js gives both stages of a ShaderMaterial.
precision highp float;

uniform mat4 viewMatrix;
uniform vec3 cameraPosition;
#define isOrthographic (glbake_projection[3][3] == 1.0)
uniform mat4 glbake_projection;

#ifdef GLBAKE_VERTEX
uniform mat4 modelMatrix;
uniform mat4 modelViewMatrix;
uniform mat4 projectionMatrix;
uniform mat3 normalMatrix;
in vec3 position;
in vec3 normal;
in vec2 uv;
#else
out vec4 pc_fragColor;

vec4 sRGBTransferOETF(vec4 linear) {
    vec3 curve = 1.055 * pow(max(linear.rgb, 0.0), vec3(1.0 / 2.4)) - 0.055;
    return vec4(mix(12.92 * linear.rgb, curve, step(0.0031308, linear.rgb)), linear.a);
}

vec4 sRGBTransferEOTF(vec4 stored) {
    vec3 curve = pow(max((stored.rgb + 0.055) / 1.055, 0.0), vec3(2.4));
    return vec4(mix(stored.rgb / 12.92, curve, step(0.04045, stored.rgb)), stored.a);
}

vec4 linearToOutputTexel(vec4 linear) {
    return sRGBTransferOETF(linear);
}

float luminance(vec3 color) {
    return 0.2126 * color.r + 0.7152 * color.g + 0.0722 * color.b;
}
#define gl_FragColor pc_fragColor
#endif

#if __VERSION__ >= 130
#ifdef GLBAKE_VERTEX
#define attribute in
#define varying out
#else
#define varying in
#endif
#define gl_FragDepthEXT gl_FragDepth
#define texture2D texture
#define texture2DProj textureProj
#define texture2DLodEXT textureLod
#define texture2DGradEXT textureGrad
#define textureCube texture
#define textureCubeLodEXT textureLod
#define textureCubeGradEXT textureGrad
#endif
