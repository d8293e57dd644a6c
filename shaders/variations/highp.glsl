// Comes before a shader whose mediump and lowp have been made highp.
#include <glbake/hosts/integers.glsl>

// In GLSL ES 1.00, gl_FragCoord is mediump whatever the default precision is.
highp vec4 glbake_widen(highp vec4 glbake_narrow) {
    return glbake_narrow;
}
