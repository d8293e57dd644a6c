// What context.c and the two back ends ask of each other.
#pragma once

#include "gl/api.h"
#include "gl/context.h"

#include <dlfcn.h>

typedef struct Context {
    DriverInfo info;
    GlLoader load;
    bool (*make_current)(struct Context *context);
    void (*destroy)(struct Context *context);
} Context;

// Each returns a context that is current and has passed context_adopt, or NULL with the reasons
// added to the failures. A back end's own struct starts with a Context, and lives in the arena.
Context *egl_context_create(Contexts *contexts, bool needs_desktop);
Context *osmesa_context_create(Contexts *contexts);

StringList egl_list_devices(Contexts *contexts);

// Makes a new context current and fills in its info. Returns why it will not do, or NULL.
const char *context_adopt(Context *context, Arena *arena);

// Why dlopen or dlsym has just failed.
static inline const char *gl_library_failure(void) {
    const char *failure = dlerror();
    return failure ? failure : "the library cannot be loaded";
}

void contexts_note_failure(Contexts *contexts, const char *format, ...) PRINTF_LIKE(2, 3);
