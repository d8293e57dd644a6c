// GL contexts with no display. Nothing in this header needs GL's own.
#pragma once

#include "base/diag.h"
#include "glsl/version.h"

typedef enum Backend { BACKEND_AUTO, BACKEND_EGL, BACKEND_OSMESA } Backend;

// In the order of the enum, then NULL.
extern const char *const backend_names[];

typedef enum DriverKind { DRIVER_ANY, DRIVER_SOFTWARE, DRIVER_GPU } DriverKind;

// In the order of the enum, then NULL.
extern const char *const driver_kind_names[];

// From any text that holds a driver's GL_RENDERER.
DriverKind driver_kind_of(const char *renderer);

enum { DEVICE_ANY = -1, DEVICE_MESA_SOFTWARE = -2 };

typedef struct ContextSettings {
    Backend backend;
    int device; // an index into EGL's devices, or one of the two above
    DriverKind kind;
    bool takes_other_kind; // if the machine has no driver of that kind
} ContextSettings;

typedef struct DriverInfo {
    Backend backend;
    const char *platform; // "surfaceless", "device", "default" or "osmesa"
    bool is_es;
    DriverKind kind;
    bool is_mesa_software; // llvmpipe or softpipe, with nothing in front of it
    bool uses_pbuffer;
    const char *vendor, *renderer, *version, *glsl_version;
    int max_texture_size, max_target_size, max_texture_units, max_attributes;
    int max_line_width, max_point_size;
    StringList missing_extensions; // that some jobs need
} DriverInfo;

// A process's contexts, each made when first needed and then kept. Set `settings`, zero the rest.
typedef struct Contexts {
    ContextSettings settings;
    // May be NULL. Told of each way before it is tried, since a driver may crash or hang in it.
    void (*on_try)(void *context, const char *way);
    void *context;

    Arena arena;
    struct Context *usual, *desktop;
    bool lacks_desktop;
    StringList failures; // what was tried without success, and why
} Contexts;

// Makes a context current on this thread: GLES if the driver has it, unless desktop GL is wanted.
// NULL after reporting what was tried and what to install. Falling back to OSMesa is a warning.
const DriverInfo *contexts_activate(Contexts *contexts, DesktopNeed need, Diag *diag);

// A line about each EGL device, in the order that `device` counts them.
StringList contexts_list_devices(Contexts *contexts);

void contexts_finish(Contexts *contexts);
