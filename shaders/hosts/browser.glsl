// A desktop browser computes in 32 bits whatever precision a shader asks for.
#include <glbake/hosts/integers.glsl>
#ifndef GLBAKE_KEEP_PRECISION
#define lowp highp
#define mediump highp
#endif
