// The defaults that every shader starts with; its own precision statements come later and win.
// Samplers would otherwise be lowp, and Mesa then reads a float texture at 16 bits.
#ifdef GL_ES
precision highp float;
// In a fragment shader int is mediump by default, which may be 16 bits.
#ifndef GLBAKE_NARROW_INTEGERS
precision highp int;
#endif
precision highp sampler2D;
precision highp samplerCube;
#if __VERSION__ >= 300
precision highp sampler3D;
precision highp sampler2DArray;
precision highp sampler2DShadow;
precision highp samplerCubeShadow;
precision highp sampler2DArrayShadow;
precision highp isampler2D;
precision highp isampler3D;
precision highp isamplerCube;
precision highp isampler2DArray;
precision highp usampler2D;
precision highp usampler3D;
precision highp usamplerCube;
precision highp usampler2DArray;
#endif
#endif
