// smoothstep, but a step where its edges are equal. At the edge itself it is 0, as on a GPU.
float glbake_smoothstep(float from, float to, float x) {
    return from == to ? float(x > to) : smoothstep(from, to, x);
}

// For a shader with 16-bit parts, whose precision the result must not raise.
mediump float glbake_step(float edge, float x) {
    return float(x > edge);
}

#define GLBAKE_FOR_VECTORS(T, EACH)                                                                \
    T glbake_smoothstep(T from, T to, T x) {                                                       \
        return T EACH;                                                                             \
    }                                                                                              \
    T glbake_smoothstep(float from, float to, T x) {                                               \
        return glbake_smoothstep(T(from), T(to), x);                                               \
    }                                                                                              \
    mediump T glbake_step(T edge, T x) {                                                           \
        return T(greaterThan(x, edge));                                                            \
    }                                                                                              \
    mediump T glbake_step(float edge, T x) {                                                       \
        return glbake_step(T(edge), x);                                                            \
    }
#define GLBAKE_PART(i) glbake_smoothstep(from[i], to[i], x[i])

GLBAKE_FOR_VECTORS(vec2, (GLBAKE_PART(0), GLBAKE_PART(1)))
GLBAKE_FOR_VECTORS(vec3, (GLBAKE_PART(0), GLBAKE_PART(1), GLBAKE_PART(2)))
GLBAKE_FOR_VECTORS(vec4, (GLBAKE_PART(0), GLBAKE_PART(1), GLBAKE_PART(2), GLBAKE_PART(3)))
