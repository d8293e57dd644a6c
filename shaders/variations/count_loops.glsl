// Comes before a shader in which every loop's condition adds one to glbake_rounds.
highp float glbake_rounds = 0.0;

// llvmpipe has one allowance of rounds for all the loops of several neighbouring pixels, so it can
// run out before any one of them has counted to the limit. It has if a short loop ends early.
bool glbake_looped_too_long() {
    highp float glbake_wanted = mod(glbake_rounds, 2.0) + 3.0;
    highp float glbake_done = 0.0;
    while (glbake_done < glbake_wanted)
        glbake_done++;
    return glbake_done < glbake_wanted || glbake_rounds >= 65535.0;
}

#ifndef GLBAKE_COUNTS_VERTEX
#define glbake_vertex_overran 0.0
#elif defined(GLBAKE_VERTEX)
out highp float glbake_vertex_overran;
#else
in highp float glbake_vertex_overran;
#endif
