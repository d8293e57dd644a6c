// What Shadertoy puts before a shader. Its main() comes first too, so a macro may wrap mainImage.
precision highp float;

uniform vec3 iResolution;
uniform float iTime;
uniform float iTimeDelta;
uniform float iFrameRate;
uniform int iFrame;
uniform float iSampleRate;
uniform vec4 iMouse;
uniform vec4 iDate;
uniform float iChannelTime[4];
uniform vec3 iChannelResolution[4];

// The layer names another sampler type for a channel that is fed a cube map or a volume.
#ifndef GLBAKE_SAMPLER_iChannel0
#define GLBAKE_SAMPLER_iChannel0 sampler2D
#endif
#ifndef GLBAKE_SAMPLER_iChannel1
#define GLBAKE_SAMPLER_iChannel1 sampler2D
#endif
#ifndef GLBAKE_SAMPLER_iChannel2
#define GLBAKE_SAMPLER_iChannel2 sampler2D
#endif
#ifndef GLBAKE_SAMPLER_iChannel3
#define GLBAKE_SAMPLER_iChannel3 sampler2D
#endif
uniform GLBAKE_SAMPLER_iChannel0 iChannel0;
uniform GLBAKE_SAMPLER_iChannel1 iChannel1;
uniform GLBAKE_SAMPLER_iChannel2 iChannel2;
uniform GLBAKE_SAMPLER_iChannel3 iChannel3;

out vec4 glbake_image;

#ifdef GLBAKE_CUBE
uniform mat3 glbake_cube_face;

void mainCubemap(out vec4 color, in vec2 pixel, in vec3 origin, in vec3 direction);

void main() {
    vec2 across = gl_FragCoord.xy / iResolution.xy * 2.0 - 1.0;
    mainCubemap(glbake_image, gl_FragCoord.xy, vec3(0.0),
                normalize(glbake_cube_face * vec3(across, 1.0)));
}

#elif defined(GLBAKE_PASS)
void mainImage(out vec4 color, in vec2 pixel);

void main() {
    mainImage(glbake_image, gl_FragCoord.xy);
}

#else
// Only the Image pass has the channels as structs, and assertions.
#define GLBAKE_CHANNEL(type) uniform struct { type sampler; vec3 size; float time; int loaded; }
GLBAKE_CHANNEL(GLBAKE_SAMPLER_iChannel0) iCh0;
GLBAKE_CHANNEL(GLBAKE_SAMPLER_iChannel1) iCh1;
GLBAKE_CHANNEL(GLBAKE_SAMPLER_iChannel2) iCh2;
GLBAKE_CHANNEL(GLBAKE_SAMPLER_iChannel3) iCh3;

// The highest kind that has failed paints the pixel: 0 red, 1 green, 2 blue and any other yellow.
int glbake_failed_kind = -1;

void st_assert(bool holds, int kind) {
    int known_kind = kind >= 0 && kind < 3 ? kind : 3;
    if (!holds && known_kind > glbake_failed_kind)
        glbake_failed_kind = known_kind;
}

void st_assert(bool holds) {
    st_assert(holds, 0);
}

void mainImage(out vec4 color, in vec2 pixel);

void main() {
    mainImage(glbake_image, gl_FragCoord.xy);
    int kind = glbake_failed_kind;
    if (kind >= 0)
        glbake_image.rgb = vec3(kind == 0 || kind == 3, kind == 1 || kind == 3, kind == 2);
    glbake_image.a = 1.0;
}
#endif
