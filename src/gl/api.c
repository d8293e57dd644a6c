#include "gl/api.h"

_Thread_local GlApi gl;

#define GL_LOAD(name) gl.name = (__typeof__(gl.name))load("gl" #name);
#define GL_LOAD_KHR(name) gl.name = (__typeof__(gl.name))load("gl" #name "KHR");
#define GL_NAME(name) "gl" #name,

// In the order of GlFeature's bits.
static const struct {
    const char *extension, *ability;
} features[] = {
    {"GL_EXT_color_buffer_float", "draw into floats"},
    {"GL_EXT_float_blend", "blend 32-bit floats"},
    {"GL_OES_texture_float_linear", "filter 32-bit floats"},
};

// Errors from the API then come with the driver's own words. GLES's extension adds a suffix to the
// names, and before GLES 3.2 a driver may hand out the plain ones only to refuse their calls.
static void keep_error_messages(GlLoader load, bool is_es) {
    if (is_es) {
        GL_DEBUG_FUNCTIONS(GL_LOAD_KHR)
    } else {
        GL_DEBUG_FUNCTIONS(GL_LOAD)
    }
    if (!gl.DebugMessageControl || !gl.GetDebugMessageLog || !gl_has_extension("GL_KHR_debug")) {
        gl.GetDebugMessageLog = NULL;
        return;
    }
    gl.DebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_FALSE);
    gl.DebugMessageControl(GL_DEBUG_SOURCE_API, GL_DEBUG_TYPE_ERROR, GL_DONT_CARE, 0, NULL,
                           GL_TRUE);
    gl.Enable(GL_DEBUG_OUTPUT);
}

const char *gl_load(GlLoader load, bool is_es) {
    static const char *const names[] = {GL_FUNCTIONS(GL_NAME)};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!load(names[i]))
            return names[i];
    }
    GL_FUNCTIONS(GL_LOAD)
    keep_error_messages(load, is_es);
    gl.lacks = gl.missed = 0;
    for (size_t i = 0; is_es && i < COUNT_OF(features); i++)
        gl.lacks |= (unsigned)!gl_has_extension(features[i].extension) << i;
    return NULL;
}

const char *gl_feature_extension(unsigned bits) {
    return features[__builtin_ctz(bits)].extension;
}

int gl_integer(GLenum name) {
    GLint value = 0;
    gl.GetIntegerv(name, &value);
    return value;
}

bool gl_has_extension(const char *name) {
    for (int i = gl_integer(GL_NUM_EXTENSIONS); i-- > 0;) {
        if (string_equals((const char *)gl.GetStringi(GL_EXTENSIONS, (GLuint)i), name))
            return true;
    }
    return false;
}

void gl_switch(GLenum capability, bool on) {
    (on ? gl.Enable : gl.Disable)(capability);
}

static const char *error_name(GLenum error) {
    static const char *const names[] = {"GL_INVALID_ENUM",
                                        "GL_INVALID_VALUE",
                                        "GL_INVALID_OPERATION",
                                        "GL_STACK_OVERFLOW",
                                        "GL_STACK_UNDERFLOW",
                                        "GL_OUT_OF_MEMORY",
                                        "GL_INVALID_FRAMEBUFFER_OPERATION",
                                        "GL_CONTEXT_LOST"};
    size_t index = error - GL_INVALID_ENUM;
    return index < COUNT_OF(names) ? names[index] : "an unknown GL error";
}

bool gl_check(Diag *diag, const char *doing) {
    // A lost context gives its error for ever.
    enum { MOST_ERRORS = 8 };
    unsigned missed = gl.missed;
    gl.missed = 0;
    for (size_t i = 0; i < COUNT_OF(features); i++) {
        if (missed >> i & 1)
            diag_machine_error(diag, NOWHERE,
                               "this driver cannot %s, which the job needs: it has no %s; try "
                               "--device software",
                               features[i].ability, features[i].extension);
    }
    int count = 0;
    for (GLenum error; count < MOST_ERRORS && (error = gl.GetError()) != GL_NO_ERROR; count++) {
        char words[4096] = "";
        if (gl.GetDebugMessageLog)
            gl.GetDebugMessageLog(1, sizeof words, NULL, NULL, NULL, NULL, NULL, words);
        if (!missed)
            diag_machine_error(diag, NOWHERE, "%s while %s%s%s", error_name(error), doing,
                               *words ? ": " : "", words);
    }
    return count == 0 && !missed;
}
