// A libEGL.so.1 that passes calls on to the real one (at $REAL_EGL), but plays a driver that lacks
// something or goes wrong. $FAULT says how. Each thread that draws adds its process and its
// display to $DRAWING_LOG.
//
// As a "laptop", it has a GPU as device 0 and on the surfaceless platform, and notes each opening
// of that in $GPU_LOG. As a "phone", it has thin lines, small points and only KHR's debug
// functions.

#define EGL_NO_X11
#define EGL_EGLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl32.h>

#include <dlfcn.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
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

static bool is_main_thread(void) {
    return gettid() == getpid();
}

// An extension named in $FAULT is blanked out.
static const char *query_string(EGLDisplay display, EGLint name) {
    static _Thread_local char kept[1 << 14];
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

// A driver that is "busy" is slow for the first draws, from which glbake judges whether to add
// contexts, and then for as long as a context that it has added is yet to draw.
enum { FIRST_DRAWS = 16 };
static atomic_int busy_draws, waiting_threads;
static _Thread_local bool is_waiting;

static void set_waiting(bool waits) {
    waiting_threads += waits - is_waiting;
    is_waiting = waits;
}

static EGLContext create_context(EGLDisplay display, EGLConfig config, EGLContext shared,
                                 const EGLint *wanted) {
    const EGLint impossible[] = {EGL_CONTEXT_MAJOR_VERSION, 99, EGL_NONE};
    bool refuses = has_fault(REAL(eglQueryAPI)() == EGL_OPENGL_ES_API ? "no-gles" : "no-desktop");
    refuses |= has_fault("one-context") && !is_main_thread();
    set_waiting(true);
    return REAL(eglCreateContext)(display, config, shared, refuses ? impossible : wanted);
}

static char gpu_device;
static _Atomic(EGLDisplay) gpu_display;

// A real GPU is never listed.
static EGLBoolean query_devices(EGLint most, EGLDeviceEXT *devices, EGLint *count) {
    EGLDeviceEXT all[64];
    EGLint total = 0;
    EGLBoolean ok = REAL(eglQueryDevicesEXT)(64, all, &total);
    *count = has_fault("laptop");
    devices[0] = &gpu_device;
    for (int i = 0; i < total && *count < most; i++) {
        const char *extensions = REAL(eglQueryDeviceStringEXT)(all[i], EGL_EXTENSIONS);
        if (extensions && strstr(extensions, "EGL_MESA_device_software"))
            devices[(*count)++] = all[i];
    }
    return ok;
}

static const char *query_device_string(EGLDeviceEXT device, EGLint name) {
    if (device != &gpu_device)
        return REAL(eglQueryDeviceStringEXT)(device, name);
    return name == EGL_EXTENSIONS ? "EGL_EXT_device_drm" : "/dev/dri/card0";
}

static EGLDisplay get_platform_display(EGLenum platform, void *native, const EGLint *wanted) {
    if (!has_fault("laptop") || (platform == EGL_PLATFORM_DEVICE_EXT && native != &gpu_device))
        return REAL(eglGetPlatformDisplayEXT)(platform, native, wanted);
    const char *path = getenv("GPU_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log)
        fclose(log);
    gpu_display = REAL(eglGetPlatformDisplayEXT)(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    return gpu_display;
}

static void get_floats(GLenum name, GLfloat *values) {
    REAL(glGetFloatv)(name, values);
    if (has_fault("phone") && name == GL_ALIASED_LINE_WIDTH_RANGE)
        values[1] = 1;
    if (has_fault("phone") && name == GL_ALIASED_POINT_SIZE_RANGE)
        values[1] = 8;
}

static void set_line_width(GLfloat width) {
    REAL(glLineWidth)(has_fault("phone") ? 1 : width);
}

static void control_messages(GLenum source, GLenum type, GLenum severity, GLsizei count,
                             const GLuint *ids, GLboolean on) {
    REAL(glDebugMessageControl)(has_fault("phone") ? 0 : source, type, severity, count, ids, on);
}

static const GLubyte *get_string(GLenum name) {
    bool is_gpu = has_fault("gpu") || (has_fault("second-device") && !is_main_thread());
    is_gpu |= gpu_display && gpu_display == REAL(eglGetCurrentDisplay)();
    return name == GL_RENDERER && is_gpu ? (const GLubyte *)"Card 9000" : REAL(glGetString)(name);
}

static const GLubyte *get_extension(GLenum name, GLuint index) {
    const GLubyte *extension = REAL(glGetStringi)(name, index);
    return has_fault((const char *)extension) ? (const GLubyte *)"" : extension;
}

static void log_thread(void) {
    static _Thread_local bool is_logged;
    const char *path = getenv("DRAWING_LOG");
    FILE *log = path && !is_logged ? fopen(path, "a") : NULL;
    if (log) {
        fprintf(log, "%d %p\n", getpid(), REAL(eglGetCurrentDisplay)());
        fclose(log);
    }
    is_logged = true;
}

static long thread_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

// Makes a small job worth another context, on a machine of any speed.
static void work_hard(void) {
    for (long end = thread_milliseconds() + 20; thread_milliseconds() < end;)
        continue;
}

// As a compiler does that recurses through a very long expression.
static void use_much_stack(void) {
    volatile char room[6 << 20];
    for (size_t i = sizeof room; i > 0; i -= 1024)
        room[i - 1] = 0;
}

static void before_drawing(void) {
    log_thread();
    // Through a pointer, so that it is not inlined and paid for by every draw.
    void (*volatile recurse)(void) = use_much_stack;
    if (has_fault("deep"))
        recurse();
    set_waiting(false);
    if (has_fault("busy") && (busy_draws++ < FIRST_DRAWS || waiting_threads))
        work_hard();
    if (has_fault("not-on-main") && is_main_thread())
        return;
    while (has_fault("hang"))
        pause();
    while (has_fault("spin"))
        work_hard();
    if (has_fault("crash"))
        raise(SIGSEGV);
    if (has_fault("gl-error"))
        REAL(glDrawArrays)(0x7777, 0, 0);
    static atomic_uint draws;
    if (has_fault("unsteady"))
        REAL(glColorMask)(GL_TRUE, GL_TRUE, draws++ % 2, GL_TRUE);
}

static void draw_arrays(GLenum mode, GLint first, GLsizei count) {
    before_drawing();
    REAL(glDrawArrays)(mode, first, count);
}

static void draw_instances(GLenum mode, GLint first, GLsizei count, GLsizei instances) {
    before_drawing();
    REAL(glDrawArraysInstanced)(mode, first, count, instances);
}

static void draw_elements(GLenum mode, GLsizei count, GLenum type, const void *indices) {
    before_drawing();
    REAL(glDrawElements)(mode, count, type, indices);
}

Function eglGetProcAddress(const char *name) {
    static const struct {
        const char *name;
        Function function;
    } replaced[] = {
        {"eglQueryString", (Function)query_string},
        {"eglMakeCurrent", (Function)make_current},
        {"eglCreateContext", (Function)create_context},
        {"eglQueryDevicesEXT", (Function)query_devices},
        {"eglQueryDeviceStringEXT", (Function)query_device_string},
        {"eglGetPlatformDisplayEXT", (Function)get_platform_display},
        {"glGetFloatv", (Function)get_floats},
        {"glLineWidth", (Function)set_line_width},
        {"glDebugMessageControl", (Function)control_messages},
        {"glGetString", (Function)get_string},
        {"glGetStringi", (Function)get_extension},
        {"glDrawArrays", (Function)draw_arrays},
        {"glDrawArraysInstanced", (Function)draw_instances},
        {"glDrawElements", (Function)draw_elements},
    };
    for (size_t i = 0; i < sizeof replaced / sizeof *replaced; i++) {
        if (strcmp(name, replaced[i].name) == 0)
            return replaced[i].function;
    }
    return real(name);
}
