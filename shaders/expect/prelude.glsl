// Each row of the picture is one expression. Its first 16 pixels are components, column by column,
// and the last says its kind, its columns and its rows. See src/suite/numbers.c.
out highp vec4 glbake_result;

highp vec3 glbake_evaluate(int glbake_row, int glbake_index);

void main() {
    glbake_result = vec4(glbake_evaluate(int(gl_FragCoord.y), int(gl_FragCoord.x)), 1.0);
    // llvmpipe silently ends every loop once a shader has gone 65,535 rounds. It has if this one
    // ends early.
    highp float wanted = fract(gl_FragCoord.x) + 2.0;
    highp float done = 0.0;
    while (done < wanted)
        done++;
    if (done < wanted)
        glbake_result = vec4(0.0);
}

// A float holds 24 bits, so an integer travels in two halves.
highp vec3 glbake_component(highp float value) {
    return vec3(value, 0.0, 0.0);
}
highp vec3 glbake_component(bool value) {
    return vec3(value ? 1.0 : 0.0, 0.0, 0.0);
}
highp vec3 glbake_component(highp int value) {
    highp int high = value / 65536;
    return vec3(float(value - high * 65536), float(high), 0.0);
}

// Old versions index only with constants and loop counters.
#define GLBAKE_SHOW(TYPE, KIND, COLUMNS, ROWS, COMPONENT) \
    highp vec3 glbake_scalar_vector_or_matrix(TYPE v, int index) { \
        for (int c = 0; c < COLUMNS; c++) \
            for (int r = 0; r < ROWS; r++) \
                if (c * ROWS + r == index) \
                    return glbake_component(COMPONENT); \
        return vec3(KIND, COLUMNS, ROWS); \
    }
#define GLBAKE_SHOW_KIND(KIND, ONE, TWO, THREE, FOUR) \
    GLBAKE_SHOW(ONE, KIND, 1, 1, v) \
    GLBAKE_SHOW(TWO, KIND, 1, 2, v[r]) \
    GLBAKE_SHOW(THREE, KIND, 1, 3, v[r]) \
    GLBAKE_SHOW(FOUR, KIND, 1, 4, v[r])

GLBAKE_SHOW_KIND(1, float, vec2, vec3, vec4)
GLBAKE_SHOW_KIND(2, int, ivec2, ivec3, ivec4)
GLBAKE_SHOW_KIND(3, bool, bvec2, bvec3, bvec4)
GLBAKE_SHOW(mat2, 1, 2, 2, v[c][r])
GLBAKE_SHOW(mat3, 1, 3, 3, v[c][r])
GLBAKE_SHOW(mat4, 1, 4, 4, v[c][r])

#if __VERSION__ >= 120
GLBAKE_SHOW(mat2x3, 1, 2, 3, v[c][r])
GLBAKE_SHOW(mat2x4, 1, 2, 4, v[c][r])
GLBAKE_SHOW(mat3x2, 1, 3, 2, v[c][r])
GLBAKE_SHOW(mat3x4, 1, 3, 4, v[c][r])
GLBAKE_SHOW(mat4x2, 1, 4, 2, v[c][r])
GLBAKE_SHOW(mat4x3, 1, 4, 3, v[c][r])
#endif

#if __VERSION__ >= 130
highp vec3 glbake_component(highp uint value) {
    return vec3(float(value & 65535u), float(value >> 16), 0.0);
}
GLBAKE_SHOW_KIND(4, uint, uvec2, uvec3, uvec4)
#endif

// The source may be a whole shader.
#define main glbake_main_of_the_source
