// Follows every fragment shader: runs its main(), then readies the colour for blending.
// There are no swizzles here, since a shader may well have a macro called `a` or `rgb`.
#undef main

#if defined(GLBAKE_LEGACY_OUTPUT)
#define GLBAKE_CLEAR GLBAKE_LEGACY_OUTPUT = vec4(0);
#define GLBAKE_RESULT GLBAKE_LEGACY_OUTPUT
#define glbake_output GLBAKE_LEGACY_OUTPUT
#elif __VERSION__ < 130
#define glbake_output gl_FragColor
#else
out highp vec4 glbake_output;
#endif

uniform highp float glbake_opacity;

void main() {
#ifdef GLBAKE_RESULT
    GLBAKE_CLEAR
    GLBAKE_START
    glbake_main();
    highp vec4 glbake_result = GLBAKE_RESULT;
#ifdef GLBAKE_LOOP_MARK
    // A pass keeps its other values, since the loops of later steps may depend on them.
#ifndef GLBAKE_PASS
    glbake_result = vec4(0);
#endif
    if (glbake_looped_too_long() || glbake_vertex_overran > 0.0)
        glbake_result = vec4(-1, 1, -1, 1) * GLBAKE_LOOP_MARK;
#endif
#if !defined(GLBAKE_PASS) && !defined(GLBAKE_RAW)
    highp float glbake_alpha = min(max(glbake_result[3], 0.0), 1.0);
#if !defined(GLBAKE_PREMULTIPLIED) && !defined(GLBAKE_STORED)
    glbake_result *= glbake_alpha;
#endif
    glbake_result = vec4(vec3(glbake_result), glbake_alpha) * glbake_opacity;
#endif
    glbake_output = glbake_result;
#endif
}
