#include "gl/backend.h"
#include "gl/shader_cache.h"

#define EGL_NO_X11
#define EGL_EGLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <dlfcn.h>
#include <string.h>

enum { MOST_DEVICES = 64 };

// clang-format off
#define EGL_FUNCTIONS(X) \
    X(BindAPI) X(ChooseConfig) X(CreateContext) X(CreatePbufferSurface) X(DestroyContext) \
    X(DestroySurface) X(GetDisplay) X(GetError) X(GetPlatformDisplayEXT) X(Initialize) \
    X(MakeCurrent) X(QueryDeviceStringEXT) X(QueryDevicesEXT) X(QueryString)
// clang-format on

// NOLINTNEXTLINE(bugprone-macro-parentheses): the name is a member's, not an expression
#define EGL_DECLARE(name) __typeof__(egl##name) *name;
#define EGL_LOAD(name) egl->name = (__typeof__(egl->name))egl->load("egl" #name);

// Loaded at run time, so that a machine with no libEGL can still compare pictures and be told
// what to install. It is never unloaded: drivers leave threads and exit handlers behind.
typedef struct Egl {
    GlLoader load;
    EGL_FUNCTIONS(EGL_DECLARE)
} Egl;

typedef struct EglContext {
    Context base;
    Egl egl;
    EGLDisplay display;
    EGLContext context;
    EGLSurface surface;
} EglContext;

static const char *load_egl(Egl *egl) {
    void *library = dlopen("libEGL.so.1", RTLD_LAZY | RTLD_LOCAL);
    void *loader = library ? dlsym(library, "eglGetProcAddress") : NULL;
    if (!loader)
        return gl_library_failure();
    memcpy(&egl->load, &loader, sizeof loader);
    EGL_FUNCTIONS(EGL_LOAD)
    return egl->QueryString ? NULL : "this libEGL is older than EGL 1.5";
}

static bool has_extension(const Egl *egl, EGLDisplay display, const char *name) {
    return string_has_word(egl->QueryString(display, EGL_EXTENSIONS), name);
}

static const char *failed_call(const Egl *egl, Arena *arena, const char *call) {
    static const char *const names[] = {
        "EGL_SUCCESS",       "EGL_NOT_INITIALIZED",     "EGL_BAD_ACCESS",
        "EGL_BAD_ALLOC",     "EGL_BAD_ATTRIBUTE",       "EGL_BAD_CONFIG",
        "EGL_BAD_CONTEXT",   "EGL_BAD_CURRENT_SURFACE", "EGL_BAD_DISPLAY",
        "EGL_BAD_MATCH",     "EGL_BAD_NATIVE_PIXMAP",   "EGL_BAD_NATIVE_WINDOW",
        "EGL_BAD_PARAMETER", "EGL_BAD_SURFACE",         "EGL_CONTEXT_LOST"};
    size_t index = (size_t)(egl->GetError() - EGL_SUCCESS);
    return arena_format(arena, "%s failed with %s", call,
                        index < COUNT_OF(names) ? names[index] : "an unknown error");
}

static bool bind_api(const EglContext *self) {
    return self->egl.BindAPI(self->base.info.is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
}

static bool make_current(Context *context) {
    EglContext *self = (EglContext *)context;
    return bind_api(self) &&
           self->egl.MakeCurrent(self->display, self->surface, self->surface, self->context);
}

// The display stays open: another context may share it, and the process is about to end.
static void destroy(Context *context) {
    EglContext *self = (EglContext *)context;
    self->egl.MakeCurrent(self->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    if (self->context)
        self->egl.DestroyContext(self->display, self->context);
    if (self->surface)
        self->egl.DestroySurface(self->display, self->surface);
}

// Desktop GL's compatibility profile comes first, since it compiles every older #version.
static EGLContext create_context(const EglContext *self, EGLConfig config) {
    const EGLint es[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    if (self->base.info.is_es)
        return self->egl.CreateContext(self->display, config, EGL_NO_CONTEXT, es);
    const EGLint profiles[] = {EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT,
                               EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT};
    EGLContext context = EGL_NO_CONTEXT;
    for (size_t i = 0; i < COUNT_OF(profiles) && !context; i++) {
        const EGLint desktop[] = {EGL_CONTEXT_MAJOR_VERSION,
                                  3,
                                  EGL_CONTEXT_MINOR_VERSION,
                                  3,
                                  EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                  profiles[i],
                                  EGL_NONE};
        context = self->egl.CreateContext(self->display, config, EGL_NO_CONTEXT, desktop);
    }
    return context;
}

// Returns why it failed, or NULL.
static const char *open_context(EglContext *self, ContextSearch *search) {
    Arena *arena = &search->contexts->arena;
    const Egl *egl = &self->egl;
    DriverInfo *info = &self->base.info;
    info->uses_pbuffer = !has_extension(egl, self->display, "EGL_KHR_surfaceless_context");
    if (!bind_api(self))
        return failed_call(egl, arena, "eglBindAPI");
    const EGLint wanted[] = {EGL_SURFACE_TYPE, info->uses_pbuffer ? EGL_PBUFFER_BIT : 0,
                             EGL_RENDERABLE_TYPE, info->is_es ? EGL_OPENGL_ES3_BIT : EGL_OPENGL_BIT,
                             EGL_NONE};
    EGLConfig config = NULL;
    EGLint count = 0;
    if (!egl->ChooseConfig(self->display, wanted, &config, 1, &count) || !count)
        return "no config supports it";
    self->context = create_context(self, config);
    if (!self->context)
        return failed_call(egl, arena, "eglCreateContext");
    if (info->uses_pbuffer) {
        const EGLint one_pixel[] = {EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_NONE};
        self->surface = egl->CreatePbufferSurface(self->display, config, one_pixel);
        if (!self->surface)
            return failed_call(egl, arena, "eglCreatePbufferSurface");
    }
    return context_adopt(&self->base, search);
}

typedef struct Search {
    Contexts *contexts;
    ContextSearch *wanted;
    Egl egl;
} Search;

static Context *try_display(const Search *search, EGLDisplay display, const char *platform,
                            const char *label) {
    Arena *arena = &search->contexts->arena;
    contexts_note_try(search->contexts, arena_format(arena, "EGL, %s", label));
    if (!display || !search->egl.Initialize(display, NULL, NULL)) {
        contexts_note_failure(search->contexts, "EGL, %s: %s", label,
                              display ? failed_call(&search->egl, arena, "eglInitialize")
                                      : "no driver offers it");
        return NULL;
    }
    for (int is_es = !search->wanted->needs_desktop; is_es >= 0; is_es--) {
        EglContext *self = ARENA_NEW(arena, EglContext, 1);
        *self = (EglContext){.egl = search->egl, .display = display};
        self->base = (Context){{.backend = BACKEND_EGL, .platform = platform, .is_es = is_es},
                               search->egl.load,
                               make_current,
                               destroy};
        const char *failure = open_context(self, search->wanted);
        if (!failure)
            return &self->base;
        destroy(&self->base);
        contexts_note_failure(search->contexts, "EGL, %s, %s: %s", label,
                              is_es ? "GLES 3" : "desktop GL 3.3", failure);
        DriverKind kind = self->base.info.kind;
        if (kind && search->wanted->kind && kind != search->wanted->kind)
            break;
    }
    return NULL;
}

static bool has_platform(const Search *search, const char *extension, const char *label) {
    if (has_extension(&search->egl, EGL_NO_DISPLAY, extension))
        return true;
    contexts_note_failure(search->contexts, "EGL, %s: no driver offers %s", label, extension);
    return false;
}

static Context *try_surfaceless(const Search *search) {
    const char *label = "surfaceless platform";
    if (!has_platform(search, "EGL_MESA_platform_surfaceless", label))
        return NULL;
    EGLDisplay display =
        search->egl.GetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    return try_display(search, display, "surfaceless", label);
}

static int query_devices(const Egl *egl, EGLDeviceEXT devices[MOST_DEVICES]) {
    EGLint count = 0;
    bool has_devices = has_extension(egl, EGL_NO_DISPLAY, "EGL_EXT_platform_device");
    return has_devices && egl->QueryDevicesEXT(MOST_DEVICES, devices, &count) ? count : 0;
}

static bool is_software(const Egl *egl, EGLDeviceEXT device) {
    return string_has_word(egl->QueryDeviceStringEXT(device, EGL_EXTENSIONS),
                           "EGL_MESA_device_software");
}

static Context *try_devices(const Search *search, int wanted) {
    if (!has_platform(search, "EGL_EXT_platform_device", "device platform"))
        return NULL;
    EGLDeviceEXT devices[MOST_DEVICES];
    int count = query_devices(&search->egl, devices);
    if (!count || wanted >= count)
        contexts_note_failure(search->contexts, "EGL, device platform: %s (%d found, from 0)",
                              count ? "no such device" : "no devices", count);
    Context *context = NULL;
    for (int i = 0; i < count && !context; i++) {
        if (wanted == DEVICE_MESA_SOFTWARE ? !is_software(&search->egl, devices[i])
                                           : wanted != DEVICE_ANY && wanted != i)
            continue;
        EGLDisplay display =
            search->egl.GetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
        context = try_display(search, display, "device",
                              arena_format(&search->contexts->arena, "device %d", i));
    }
    return context;
}

static bool has_gpu(const Egl *egl) {
    EGLDeviceEXT devices[MOST_DEVICES];
    for (int i = query_devices(egl, devices); i-- > 0;) {
        if (!is_software(egl, devices[i]))
            return true;
    }
    return false;
}

Context *egl_context_create(ContextSearch *wanted) {
    Contexts *contexts = wanted->contexts;
    Search search = {.contexts = contexts, .wanted = wanted};
    contexts_note_try(contexts, "loading libEGL.so.1");
    const char *failure = load_egl(&search.egl);
    if (failure) {
        contexts_note_failure(contexts, "EGL: %s", failure);
        return NULL;
    }
    // The first question has libglvnd load each vendor's library.
    search.egl.QueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    shader_cache_keep_apart("libEGL_mesa");
    if (contexts->settings.device != DEVICE_ANY)
        return try_devices(&search, contexts->settings.device);
    // Mesa's surfaceless platform would wake the GPU, only to be passed over.
    bool avoids_gpu = wanted->kind == DRIVER_SOFTWARE && has_gpu(&search.egl);
    Context *context = avoids_gpu ? try_devices(&search, DEVICE_MESA_SOFTWARE) : NULL;
    context = context ? context : try_surfaceless(&search);
    context = context ? context : try_devices(&search, DEVICE_ANY);
    return context ? context
                   : try_display(&search, search.egl.GetDisplay(EGL_DEFAULT_DISPLAY), "default",
                                 "default display");
}

static const char *describe_device(const Egl *egl, EGLDeviceEXT device) {
    const char *extensions = egl->QueryDeviceStringEXT(device, EGL_EXTENSIONS);
    const char *name = NULL;
    if (string_has_word(extensions, "EGL_EXT_device_drm"))
        name = egl->QueryDeviceStringEXT(device, EGL_DRM_DEVICE_FILE_EXT);
    if (!name && is_software(egl, device))
        name = "Mesa's software renderer";
    if (!name && string_has_word(extensions, "EGL_NV_device_cuda"))
        name = "an NVIDIA GPU";
    return name ? name : "unnamed";
}

StringList egl_list_devices(Contexts *contexts) {
    Egl egl = {0};
    EGLDeviceEXT devices[MOST_DEVICES];
    int count = load_egl(&egl) ? 0 : query_devices(&egl, devices);
    StringList names = {0};
    for (int i = 0; i < count; i++)
        *LIST_PUSH(&contexts->arena, &names) =
            arena_string(&contexts->arena, describe_device(&egl, devices[i]));
    return names;
}
