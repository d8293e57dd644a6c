// A libEGL.so.1 that passes calls on to the real one (at $REAL_EGL), but plays a driver that lacks
// something or goes wrong. $FAULT says how.

#define EGL_NO_X11
#include <EGL/egl.h>
#include <GLES3/gl32.h>

#include <dlfcn.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef void (*Function)(void);

static Function real(const char *name) {
    Function (*load)(const char *) = NULL;
    void *symbol = dlsym(dlopen(getenv("REAL_EGL"), RTLD_LAZY | RTLD_LOCAL), "eglGetProcAddress");
    memcpy(&load, &symbol, sizeof load);
    return load(name);
}

#define REAL(name) ((__typeof__(name) *)real(#name))

static bool has_fault(const char *word) {
    const char *faults = getenv("FAULT");
    return faults && strstr(faults, word);
}

// An extension named in $FAULT is blanked out.
static const char *query_string(EGLDisplay display, EGLint name) {
    static char kept[1 << 14];
    const char *answer = REAL(eglQueryString)(display, name);
    if (!answer || name != EGL_EXTENSIONS)
        return answer;
    strncpy(kept, answer, sizeof kept - 1);
    for (char *at = kept; *at; at += strspn(at, " ")) {
        char extension[128] = "";
        size_t length = strcspn(at, " ");
        memcpy(extension, at, length % sizeof extension);
        if (has_fault(extension))
            memset(at, ' ', length);
        at += length;
    }
    return kept;
}

static EGLBoolean make_current(EGLDisplay display, EGLSurface draw, EGLSurface read,
                               EGLContext context) {
    if (context && !draw && has_fault("EGL_KHR_surfaceless_context"))
        return EGL_FALSE;
    return REAL(eglMakeCurrent)(display, draw, read, context);
}

static EGLContext create_context(EGLDisplay display, EGLConfig config, EGLContext shared,
                                 const EGLint *wanted) {
    const EGLint impossible[] = {EGL_CONTEXT_MAJOR_VERSION, 99, EGL_NONE};
    bool refuses = has_fault(REAL(eglQueryAPI)() == EGL_OPENGL_ES_API ? "no-gles" : "no-desktop");
    return REAL(eglCreateContext)(display, config, shared, refuses ? impossible : wanted);
}

static void draw_arrays(GLenum mode, GLint first, GLsizei count) {
    while (has_fault("hang"))
        pause();
    if (has_fault("crash"))
        raise(SIGSEGV);
    static unsigned draws;
    if (has_fault("unsteady"))
        REAL(glColorMask)(GL_TRUE, GL_TRUE, draws++ % 2, GL_TRUE);
    REAL(glDrawArrays)(has_fault("gl-error") ? 0x7777 : mode, first, count);
}

Function eglGetProcAddress(const char *name) {
    if (strcmp(name, "eglQueryString") == 0)
        return (Function)query_string;
    if (strcmp(name, "eglMakeCurrent") == 0)
        return (Function)make_current;
    if (strcmp(name, "eglCreateContext") == 0)
        return (Function)create_context;
    return strcmp(name, "glDrawArrays") == 0 ? (Function)draw_arrays : real(name);
}
