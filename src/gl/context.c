#include "gl/backend.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

// Names that only desktop GL has, most of them switches for what GLES always does.
enum {
    DESKTOP_PROGRAM_POINT_SIZE = 0x8642,
    DESKTOP_POINT_SIZE_RANGE = 0x0B12,
    DESKTOP_POINT_SPRITE = 0x8861,
    DESKTOP_CUBE_MAP_SEAMLESS = 0x884F,
    DESKTOP_FRAMEBUFFER_SRGB = 0x8DB9,
    DESKTOP_PROFILE_MASK = 0x9126,
    DESKTOP_CORE_PROFILE_BIT = 1,
};

const char *const backend_names[] = {"auto", "egl", "osmesa", NULL};
const char *const driver_kind_names[] = {"any", "software", "gpu", NULL};

static _Thread_local const Context *current;

// No call tells the kind. ANGLE and Zink give the name of the driver under them inside their own.
DriverKind driver_kind_of(const char *renderer) {
    static const char *const software[] = {"llvmpipe", "softpipe", "SwiftShader", "SWR ("};
    for (size_t i = 0; i < COUNT_OF(software); i++) {
        if (strstr(renderer, software[i]))
            return DRIVER_SOFTWARE;
    }
    return DRIVER_GPU;
}

// Those that are set, as ", with NAME=VALUE ...". A wrong one is a common reason for no context.
static const char *list_driver_variables(Arena *arena) {
    static const char *const names[] = {"GALLIUM_DRIVER",
                                        "MESA_LOADER_DRIVER_OVERRIDE",
                                        "LIBGL_DRIVERS_PATH",
                                        "EGL_PLATFORM",
                                        "__EGL_VENDOR_LIBRARY_DIRS",
                                        "__EGL_VENDOR_LIBRARY_FILENAMES",
                                        "VK_ICD_FILENAMES",
                                        "VK_DRIVER_FILES",
                                        "ANGLE_DEFAULT_PLATFORM"};
    Text list = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *value = getenv(names[i]);
        if (value)
            text_format(&list, "%s %s=%s", list.length ? "" : ", with", names[i], value);
    }
    return text_move(&list, arena);
}

void contexts_note_try(Contexts *contexts, const char *way) {
    Arena *arena = &contexts->arena;
    if (contexts->on_try)
        contexts->on_try(contexts->context,
                         arena_format(arena, "%s%s", way, list_driver_variables(arena)));
}

void contexts_note_failure(Contexts *contexts, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *failure = arena_vformat(&contexts->arena, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < contexts->failures.count; i++) {
        if (string_equals(contexts->failures.items[i], failure))
            return;
    }
    *LIST_PUSH(&contexts->arena, &contexts->failures) = failure;
}

static const char *missing_desktop_extension(void) {
    static const char *const names[] = {"GL_ARB_ES3_compatibility", "GL_ARB_texture_storage",
                                        "GL_ARB_sampler_objects", NULL};
    const char *const *needed = names;
    while (*needed && gl_has_extension(*needed))
        needed++;
    return *needed;
}

static int top_of_range(GLenum name) {
    GLfloat range[2] = {1, 1};
    gl.GetFloatv(name, range);
    return (int)range[1];
}

static const char *keep_string(Arena *arena, GLenum name) {
    const char *string = (const char *)gl.GetString(name);
    return arena_string(arena, string ? string : "");
}

static void read_info(DriverInfo *info, Arena *arena) {
    info->vendor = keep_string(arena, GL_VENDOR);
    info->renderer = keep_string(arena, GL_RENDERER);
    info->kind = driver_kind_of(info->renderer);
    info->is_mesa_software = string_starts_with(info->renderer, "llvmpipe") ||
                             string_starts_with(info->renderer, "softpipe");
    info->version = keep_string(arena, GL_VERSION);
    info->glsl_version = keep_string(arena, GL_SHADING_LANGUAGE_VERSION);
    info->max_texture_size = gl_integer(GL_MAX_TEXTURE_SIZE);
    info->max_target_size = MIN(info->max_texture_size, gl_integer(GL_MAX_RENDERBUFFER_SIZE));
    info->max_texture_units = gl_integer(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS);
    info->max_attributes = gl_integer(GL_MAX_VERTEX_ATTRIBS);
    info->max_line_width = top_of_range(GL_ALIASED_LINE_WIDTH_RANGE);
    info->max_point_size =
        top_of_range(info->is_es ? GL_ALIASED_POINT_SIZE_RANGE : DESKTOP_POINT_SIZE_RANGE);
    for (unsigned rest = gl.lacks; rest; rest &= rest - 1)
        *LIST_PUSH(arena, &info->missing_extensions) = gl_feature_extension(rest);
}

static void set_lasting_state(bool is_es) {
    gl.Disable(GL_DITHER);
    gl.DepthFunc(GL_LEQUAL);
    if (is_es)
        return;
    gl.Enable(DESKTOP_PROGRAM_POINT_SIZE);
    gl.Enable(DESKTOP_CUBE_MAP_SEAMLESS);
    gl.Enable(DESKTOP_FRAMEBUFFER_SRGB);
    if (!(gl_integer(DESKTOP_PROFILE_MASK) & DESKTOP_CORE_PROFILE_BIT))
        gl.Enable(DESKTOP_POINT_SPRITE);
}

static const char *why_passed_over(const DriverInfo *info, ContextSearch *search) {
    Arena *arena = &search->contexts->arena;
    if (search->kind != DRIVER_ANY && info->kind != search->kind) {
        search->met_other_kind = true;
        return arena_format(arena, "%s is not %s", info->renderer,
                            search->kind == DRIVER_GPU ? "a GPU" : "a software driver");
    }
    if (!search->needs_all_features || !info->missing_extensions.count)
        return NULL;
    search->met_fewer_features = true;
    return arena_format(arena, "%s has no %s", info->renderer, info->missing_extensions.items[0]);
}

const char *context_adopt(Context *context, ContextSearch *search) {
    Arena *arena = &search->contexts->arena;
    if (!context->make_current(context))
        return "the context cannot be made current";
    const char *missing = gl_load(context->load, context->info.is_es);
    missing = missing || context->info.is_es ? missing : missing_desktop_extension();
    if (missing)
        return arena_format(arena, "the driver has no %s", missing);
    read_info(&context->info, arena);
    set_lasting_state(context->info.is_es);
    Diag diag = {0};
    const char *failure = gl_check(&diag, "setting up")
                              ? why_passed_over(&context->info, search)
                              : arena_string(arena, diag.entries.items[0].message);
    diag_finish(&diag);
    return failure;
}

static void report_search(Contexts *contexts, DiagKind kind, const char *message,
                          const char *advice, Diag *diag) {
    Arena *arena = &contexts->arena;
    Text detail = {0};
    for (size_t i = 0; i < contexts->failures.count; i++)
        text_format(&detail, "  tried %s\n", contexts->failures.items[i]);
    text_format(&detail, "  %s", advice);
    message = arena_format(arena, "%s%s", message, list_driver_variables(arena));
    diag_add(diag, (DiagEntry){kind, NOWHERE, message, detail.data});
    text_finish(&detail);
}

static const char *advise(const ContextSettings *settings) {
    if (settings->backend == BACKEND_OSMESA && settings->kind != DRIVER_GPU)
        return "To get OSMesa, install libosmesa6 (Debian, Ubuntu). Mesa 25.1 and later have none; "
               "use --backend egl there.";
    if (settings->device != DEVICE_ANY ||
        (settings->kind == DRIVER_GPU && !settings->takes_other_kind))
        return "`glbake info`, with no device chosen, lists the devices.";
    return "To render with no GPU, install Mesa: libegl1 libegl-mesa0 libgl1-mesa-dri (Debian, "
           "Ubuntu), mesa-libEGL mesa-dri-drivers (Fedora) or mesa (Arch).";
}

// A driver with every feature comes first, so that all jobs can be drawn on the one that is taken.
static Context *search_kind(Contexts *contexts, bool needs_desktop, bool may_use_osmesa,
                            DriverKind kind, bool takes_other_kind) {
    ContextSearch search = {contexts, needs_desktop, kind, .needs_all_features = true};
    Context *context =
        contexts->settings.backend == BACKEND_OSMESA ? NULL : egl_context_create(&search);
    if (!context && may_use_osmesa && kind == DRIVER_GPU)
        search.met_other_kind = true;
    else if (!context && may_use_osmesa)
        context = osmesa_context_create(&search);
    search.needs_all_features = false;
    if (!context && search.met_fewer_features)
        context = egl_context_create(&search);
    if (!context && search.met_other_kind && takes_other_kind)
        return search_kind(contexts, needs_desktop, may_use_osmesa, DRIVER_ANY, false);
    current = context;
    return context;
}

static Context *create(Contexts *contexts, bool needs_desktop, Diag *diag) {
    const ContextSettings *settings = &contexts->settings;
    bool may_fall_back = settings->backend == BACKEND_AUTO && settings->device == DEVICE_ANY;
    contexts->failures.count = 0;
    Context *context =
        search_kind(contexts, needs_desktop, may_fall_back || settings->backend == BACKEND_OSMESA,
                    settings->kind, settings->takes_other_kind);
    if (!context)
        report_search(contexts, DIAG_MACHINE,
                      needs_desktop ? "no desktop GL context, which a shader's #version needs"
                                    : "no GL context",
                      advise(settings), diag);
    else if (may_fall_back && context->info.backend == BACKEND_OSMESA)
        report_search(contexts, DIAG_WARNING,
                      needs_desktop ? "OSMesa draws this, since EGL gave no desktop GL context"
                                    : "OSMesa draws this, since EGL gave no context that will do",
                      "--backend osmesa chooses it with no warning, and --backend egl never does.",
                      diag);
    return context;
}

// Another backend's desktop GL, or another kind's, is no reason to leave the usual driver, even if
// an earlier job had to.
static bool has_desktop(Contexts *contexts) {
    const ContextSettings *settings = &contexts->settings;
    DriverKind kind = settings->takes_other_kind ? contexts->usual->info.kind : settings->kind;
    if (!contexts->desktop && !contexts->lacks_desktop && settings->backend != BACKEND_OSMESA) {
        contexts->desktop = search_kind(contexts, true, false, kind, false);
        contexts->lacks_desktop = !contexts->desktop;
    }
    const DriverInfo *found = contexts->desktop ? &contexts->desktop->info : NULL;
    return found && found->backend == BACKEND_EGL && (kind == DRIVER_ANY || found->kind == kind);
}

const DriverInfo *contexts_activate(Contexts *contexts, DesktopNeed need, Diag *diag) {
    // The usual context shows which kind the machine has.
    if (contexts->settings.takes_other_kind && !contexts->usual &&
        !(contexts->usual = create(contexts, false, diag)))
        return NULL;
    bool needs_desktop =
        need == DESKTOP_REQUIRED || (need == DESKTOP_PREFERRED && has_desktop(contexts));
    bool usual_will_do =
        !needs_desktop || (!contexts->desktop && contexts->usual && !contexts->usual->info.is_es);
    Context **kept = usual_will_do ? &contexts->usual : &contexts->desktop;
    Context *context = *kept = *kept ? *kept : create(contexts, needs_desktop, diag);
    if (!context)
        return NULL;
    if (context != current &&
        (!context->make_current(context) || gl_load(context->load, context->info.is_es))) {
        diag_machine_error(diag, NOWHERE, "the GL context cannot be made current again");
        return NULL;
    }
    current = context;
    return &context->info;
}

StringList contexts_list_devices(Contexts *contexts) {
    return contexts->settings.backend == BACKEND_OSMESA ? (StringList){0}
                                                        : egl_list_devices(contexts);
}

void contexts_finish(Contexts *contexts) {
    if (contexts->usual)
        contexts->usual->destroy(contexts->usual);
    if (contexts->desktop)
        contexts->desktop->destroy(contexts->desktop);
    current = NULL;
    arena_finish(&contexts->arena);
    *contexts = (Contexts){.settings = contexts->settings};
}
