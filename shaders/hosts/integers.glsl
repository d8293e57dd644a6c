// In a fragment shader int is mediump by default, which may be 16 bits.
#ifdef GL_ES
precision highp int;
#endif
