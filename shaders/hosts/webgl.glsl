// WebGL 1's extensions, under the names that desktop GLSL has for them.
#ifndef GL_ES
#if __VERSION__ < 130
#extension GL_ARB_shader_texture_lod : enable
#endif
#define gl_FragDepthEXT gl_FragDepth
#define texture2DLodEXT texture2DLod
#define texture2DProjLodEXT texture2DProjLod
#define textureCubeLodEXT textureCubeLod
#define texture2DGradEXT texture2DGradARB
#define texture2DProjGradEXT texture2DProjGradARB
#define textureCubeGradEXT textureCubeGradARB
#endif
