// What Shadertoy declares before a shader.
#include <glbake/hosts/browser.glsl>
#define HW_PERFORMANCE 1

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
