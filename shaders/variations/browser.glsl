// Lets a driver that lacks WebGL 1's explicit mip levels check the code that uses them.
#if __VERSION__ == 100
#define texture2DLodEXT texture2D
#define texture2DProjLodEXT texture2DProj
#define textureCubeLodEXT textureCube
#define texture2DGradEXT(picture, at, dx, dy) texture2D(picture, at)
#define texture2DProjGradEXT(picture, at, dx, dy) texture2DProj(picture, at)
#define textureCubeGradEXT(picture, at, dx, dy) textureCube(picture, at)
#endif
