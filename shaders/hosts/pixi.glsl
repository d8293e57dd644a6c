// With no #version, PixiJS 8 takes ES 3.00's spellings and compiles them as ES 1.00.
precision highp float;

#if __VERSION__ == 100
#ifdef GLBAKE_VERTEX
#define in attribute
#define out varying
#else
out vec4 finalColor;
#define gl_FragColor finalColor
#define in varying
#define texture texture2D
#endif
#endif
