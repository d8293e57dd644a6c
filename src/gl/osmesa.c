#include "gl/backend.h"

#if HAVE_OSMESA

#include "gl/shader_cache.h"

// osmesa.h wants desktop GL's header only for types that GLES's has already given.
#define __gl_h_ // NOLINT(bugprone-reserved-identifier)
#define GLAPI extern
#define GLAPIENTRY
#ifndef APIENTRY
#define APIENTRY
#endif
#include <GL/osmesa.h>

#include <dlfcn.h>
#include <string.h>

typedef struct OsmesaContext {
    Context base;
    __typeof__(OSMesaCreateContextAttribs) *create;
    __typeof__(OSMesaMakeCurrent) *bind;
    __typeof__(OSMesaDestroyContext) *release;
    OSMesaContext context;
    unsigned char pixel[4]; // OSMesa wants a window buffer, though nothing is drawn to it
} OsmesaContext;

static bool make_current(Context *context) {
    OsmesaContext *self = (OsmesaContext *)context;
    return self->bind(self->context, self->pixel, GL_UNSIGNED_BYTE, 1, 1);
}

static void destroy(Context *context) {
    OsmesaContext *self = (OsmesaContext *)context;
    self->release(self->context);
}

static const char *load_library(OsmesaContext *self) {
    void *library = dlopen("libOSMesa.so.8", RTLD_LAZY | RTLD_LOCAL);
    void *loader = library ? dlsym(library, "OSMesaGetProcAddress") : NULL;
    if (!loader)
        return gl_library_failure();
    shader_cache_keep_apart("libOSMesa");
    memcpy(&self->base.load, &loader, sizeof loader);
    self->create = (__typeof__(self->create))self->base.load("OSMesaCreateContextAttribs");
    self->bind = (__typeof__(self->bind))self->base.load("OSMesaMakeCurrent");
    self->release = (__typeof__(self->release))self->base.load("OSMesaDestroyContext");
    return self->create ? NULL : "this libOSMesa is older than Mesa 11.2";
}

static const char *open_context(OsmesaContext *self, ContextSearch *search) {
    const int profiles[] = {OSMESA_COMPAT_PROFILE, OSMESA_CORE_PROFILE};
    for (size_t i = 0; i < COUNT_OF(profiles) && !self->context; i++) {
        const int wanted[] = {OSMESA_FORMAT,
                              OSMESA_RGBA,
                              OSMESA_PROFILE,
                              profiles[i],
                              OSMESA_CONTEXT_MAJOR_VERSION,
                              3,
                              OSMESA_CONTEXT_MINOR_VERSION,
                              3,
                              0};
        self->context = self->create(wanted, NULL);
    }
    if (!self->context)
        return "it cannot make a desktop GL 3.3 context";
    const char *failure = context_adopt(&self->base, search);
    if (failure)
        destroy(&self->base);
    return failure;
}

Context *osmesa_context_create(ContextSearch *search) {
    Contexts *contexts = search->contexts;
    contexts_note_try(contexts, "OSMesa");
    OsmesaContext *self = ARENA_NEW(&contexts->arena, OsmesaContext, 1);
    self->base = (Context){.info = {.backend = BACKEND_OSMESA, .platform = "osmesa"},
                           .make_current = make_current,
                           .destroy = destroy};
    const char *failure = load_library(self);
    failure = failure ? failure : open_context(self, search);
    if (failure)
        contexts_note_failure(contexts, "OSMesa: %s", failure);
    return failure ? NULL : &self->base;
}

#else

Context *osmesa_context_create(ContextSearch *search) {
    contexts_note_failure(search->contexts,
                          "OSMesa: glbake was built without it (install libosmesa6-dev "
                          "and build again)");
    return NULL;
}

#endif
