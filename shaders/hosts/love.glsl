// What LÖVE 11 gives both stages.
uniform vec2 glbake_resolution;
uniform mat4 glbake_model_view, glbake_projection;
uniform mat3 glbake_normal_matrix;

#define extern uniform
#define number float
#define Image sampler2D
#define CubeImage samplerCube
#define VolumeImage sampler3D
#define LOVE_HIGHP_OR_MEDIUMP highp
#define love_ScreenSize vec4(glbake_resolution, -1, glbake_resolution.y)

// On a canvas, positions are pixels from the top left.
#ifdef GLBAKE_CANVAS
#define ClipSpaceFromView mat4(2.0 / glbake_resolution.x, 0, 0, 0, 0, -2.0 / glbake_resolution.y, 0, 0, 0, 0, -0.1, 0, -1, 1, 0, 1)
#else
#define ClipSpaceFromView glbake_projection
#endif
#define ViewSpaceFromLocal glbake_model_view
#define ClipSpaceFromLocal (ClipSpaceFromView * ViewSpaceFromLocal)
#define ViewNormalFromLocal glbake_normal_matrix
#define ProjectionMatrix ClipSpaceFromView
#define TransformMatrix ViewSpaceFromLocal
#define TransformProjectionMatrix ClipSpaceFromLocal
#define NormalMatrix ViewNormalFromLocal

#define gammaCorrectColor
#define gammaCorrectColorFast
#define gammaCorrectColorPrecise
#define unGammaCorrectColor
#define unGammaCorrectColorFast
#define unGammaCorrectColorPrecise

vec4 Texel(sampler2D image, vec2 at) { return texture(image, at); }
#if __VERSION__ >= 130
vec4 Texel(samplerCube image, vec3 at) { return texture(image, at); }
vec4 Texel(sampler3D image, vec3 at) { return texture(image, at); }
#elif !defined(GL_ES)
vec4 Texel(samplerCube image, vec3 at) { return textureCube(image, at); }
vec4 Texel(sampler3D image, vec3 at) { return texture3D(image, at); }
#endif

#ifdef GLBAKE_VERTEX
#define VERTEX
#define love_Position gl_Position
#define love_VertexID gl_VertexID
#define love_InstanceID gl_InstanceID
in vec4 a_position, a_texCoord, a_color;
#ifdef GLBAKE_CANVAS
#define VertexPosition vec4(a_texCoord.xy * glbake_resolution, 0, 1)
#else
#define VertexPosition a_position
#endif
#define VertexTexCoord a_texCoord
#define VertexColor a_color
#define ConstantColor vec4(1)
out vec4 VaryingTexCoord, VaryingColor;

vec4 position(mat4 transform, vec4 place);

void main() {
    VaryingTexCoord = VertexTexCoord;
    VaryingColor = VertexColor;
    gl_Position = position(ClipSpaceFromLocal, VertexPosition);
}

#if __VERSION__ >= 130
#define attribute in
#define varying out
#endif
#else
#define PIXEL
#define love_PixelCoord vec2(gl_FragCoord.x, glbake_resolution.y - gl_FragCoord.y)
uniform sampler2D MainTex;
in vec4 VaryingTexCoord, VaryingColor;
out vec4 love_PixelColor;

vec4 Texel(sampler2D image, vec2 at, float bias) { return texture(image, at, bias); }
vec4 effect(vec4 color, sampler2D image, vec2 at, vec2 pixel);

void main() {
    love_PixelColor = effect(VaryingColor, MainTex, VaryingTexCoord.xy, love_PixelCoord);
}

#if __VERSION__ >= 130
#define varying in
#endif
#endif
