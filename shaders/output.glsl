// Comes before every fragment shader. Its result goes through this, to be ready for blending.
uniform highp float glbake_opacity;

highp vec4 glbake_finish(highp vec4 color) {
#ifdef GLBAKE_LOOP_MARK
    // A pass keeps its other values, since the loops of later steps may depend on them.
#ifndef GLBAKE_PASS
    color = vec4(0);
#endif
    if (glbake_looped_too_long() || glbake_vertex_overran > 0.0)
        color = vec4(-1, 1, -1, 1) * GLBAKE_LOOP_MARK;
#endif
#if !defined(GLBAKE_PASS) && !defined(GLBAKE_RAW)
#ifdef GLBAKE_OPAQUE
    color.a = 1.0;
#endif
#if defined(GLBAKE_UNCLAMPED) && defined(GLBAKE_STORED)
    highp float alpha = color.a;
#else
    highp float alpha = min(max(color.a, 0.0), 1.0);
#endif
#if !defined(GLBAKE_PREMULTIPLIED) && !defined(GLBAKE_STORED)
    color *= alpha;
#endif
    color = vec4(color.rgb, alpha) * glbake_opacity;
#endif
    return color;
}

#if __VERSION__ == 100
// An operation has the precision of its operands, and here gl_FragCoord is mediump.
highp vec4 glbake_widen(highp vec4 narrow) {
    return narrow;
}

// So are gl_FragColor and gl_FragData, for which these stand in.
highp vec4 glbake_gl_FragColor;
highp vec4 glbake_gl_FragData[gl_MaxDrawBuffers];
#endif
