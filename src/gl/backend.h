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

// One round of looking for a context.
typedef struct ContextSearch {
    Contexts *contexts;
    bool needs_desktop;
    DriverKind kind;
    bool needs_all_features;
    // Whether a driver that works was passed over for either of those two.
    bool met_other_kind, met_fewer_features;
} ContextSearch;

// Each returns a context that is current and has passed context_adopt, or NULL with the reasons
// added to the failures. A back end's own struct starts with a Context, and lives in the arena.
Context *egl_context_create(ContextSearch *search);
Context *osmesa_context_create(ContextSearch *search);

StringList egl_list_devices(Contexts *contexts);

// Makes a new context current and fills in its info. Returns why it will not do, or NULL.
const char *context_adopt(Context *context, ContextSearch *search);

// Why dlopen or dlsym has just failed.
static inline const char *gl_library_failure(void) {
    const char *failure = dlerror();
    return failure ? failure : "the library cannot be loaded";
}

void contexts_note_try(Contexts *contexts, const char *way);
void contexts_note_failure(Contexts *contexts, const char *format, ...) PRINTF_LIKE(2, 3);
