#include "cli/common_options.h"

#include "base/machine.h"
#include "cli/print.h"
#include "cli/watchdog.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static bool add_assignment(Arena *arena, const char *option, const char *text, Overrides *out) {
    size_t length = strcspn(text, "=");
    if (!length || !text[length])
        return false;
    const char *path = arena_copy(arena, text, length);
    *LIST_PUSH(arena, out) =
        (Override){path, text + length + 1, arena_format(arena, "%s %s", option, path)};
    return true;
}

static const char *parse_set(Arena *arena, const char *text, void *out) {
    return add_assignment(arena, "--set", text, out) ? NULL : "PATH=VALUE";
}

const char *uniform_option_parse(Arena *arena, const char *text, void *out) {
    return add_assignment(arena, "-u", text, out) ? NULL : "NAME=VALUE";
}

static bool split_numbers(Arena *arena, const char *text, const char *separators,
                          double numbers[2]) {
    size_t length = strcspn(text, separators);
    return text[length] && string_to_number(arena_copy(arena, text, length), &numbers[0]) &&
           string_to_number(text + length + 1, &numbers[1]);
}

static const char *size_to_json(Arena *arena, const char *text) {
    double sides[2];
    return split_numbers(arena, text, "xX", sides)
               ? arena_format(arena, "[%.17g, %.17g]", sides[0], sides[1])
               : NULL;
}

static const char *time_to_json(Arena *arena, const char *text) {
    return strchr(text, ',') && *text != '[' ? arena_format(arena, "[%s]", text) : text;
}

#define SHORT_FORM(key, argument_name, description)                                                \
    OPTION(key, JobOptions, overrides, OVERRIDE, argument_name, description), .job_key = (key)

const Option job_options[] = {
    {OPTION("set", JobOptions, overrides, CUSTOM, "PATH=VALUE",
            "override a value, as in layers.0.count=500"),
     .parse = parse_set},
    {OPTION(
         "input", JobOptions, pictures, LIST, "PICTURE",
         "a picture, folder, pattern or video for the shaders; - for bare frames; or " TEST_CARD),
     .letter = 'i'},
    {OPTION("uniform", JobOptions, uniforms, CUSTOM, "NAME=VALUE", "set a uniform of your shaders"),
     .letter = 'u', .parse = uniform_option_parse},
    {OPTION("dialect", JobOptions, dialect, TEXT, "HOST",
            "the host of your shaders: a name or a file")},
    {OPTION("discover", JobOptions, is_discovered, FLAG, NULL,
            "shaders are jobs, with _defaults.json and the test card")},
    {SHORT_FORM("size", "WxH", "the canvas, in pixels"), .to_json = size_to_json},
    {SHORT_FORM("time", "T[,T...]", "a still at T seconds, or a list of times"),
     .to_json = time_to_json},
    {SHORT_FORM("frames", "N", "a sequence of N frames")},
    {SHORT_FORM("duration", "S", "a sequence S seconds long")},
    {SHORT_FORM("start", "T", "the time of its first frame")},
    {SHORT_FORM("fps", "F", "frames a second")},
    {SHORT_FORM("seed", "N", "what all randomness follows from")},
    {OPTION("scale", JobOptions, scale, NUMBER, "F", "the same picture at F times the resolution"),
     .min = 0.0001, .max = 16384},
    {OPTION("case", JobOptions, case_glob, TEXT, "GLOB", "only these cases of the job")},
    {OPTION(NULL, JobOptions, include_dirs, LIST, "DIR", "look here for #include files"),
     .letter = 'I'},
    {OPTION(NULL, JobOptions, defines, LIST, "NAME[=VALUE]", "define a macro in your shaders"),
     .letter = 'D'},
    {0},
};

static const char *parse_device(Arena *arena, const char *text, void *out) {
    enum { LAST_DEVICE = 63 };
    ContextSettings *settings = out;
    int kind = param_find_choice(driver_kind_names, text);
    double number = 0;
    bool is_number = string_to_number(text, &number) && number >= 0 && number <= LAST_DEVICE &&
                     number == floor(number);
    if (kind <= DRIVER_ANY && !is_number)
        return arena_format(arena, "software, gpu or a whole number from 0 to %d", LAST_DEVICE);
    settings->device = is_number ? (int)number : DEVICE_ANY;
    settings->kind = is_number ? DRIVER_ANY : (DriverKind)kind;
    return NULL;
}

const Option driver_options[] = {
    {OPTION("backend", DriverOptions, context.backend, CHOICE, "NAME", "auto, egl or osmesa"),
     .choices = backend_names, .variable = "GLBAKE_BACKEND"},
    {OPTION("device", DriverOptions, context, CUSTOM, "DEVICE",
            "software, gpu, or a number from `glbake info`"),
     .parse = parse_device, .variable = "GLBAKE_DEVICE"},
    {OPTION("timeout", DriverOptions, timeout, NUMBER, "SECONDS", "for one frame (default 120)"),
     .min = 0.001, .max = 1e7},
    {0},
};

// From one frame to the next there are few steps, and the bar of the frames is enough.
static void show_steps(void *context, size_t done, size_t total) {
    enum { FEWEST_SHOWN = 10 };
    static Progress progress;
    (void)context;
    if (total < FEWEST_SHOWN)
        return;
    if (done == 1)
        progress_init(&progress, "simulating", "steps", total);
    progress_advance(&progress);
    if (done == total)
        progress_hide(&progress);
}

// Mesa 22 waits for ever for a thread that it could not start. With 0 it draws on the calling one.
void set_driver_threads(int processes) {
    // Two pools on each of two displays, glbake's own workers and contexts, and Mesa's helpers.
    enum { POOLS = 7, OTHERS = 8 };
    static bool is_ours;
    if (getenv("LP_NUM_THREADS") && !is_ours)
        return;
    is_ours = true;
    int count =
        machine_cores() > 1 || processes > 1 ? MAX(machine_cores() / MAX(processes, 1), 2) : 0;
    char number[16];
    snprintf(number, sizeof number, "%d",
             machine_can_start_threads(processes * (POOLS * count + OTHERS)) ? count : 0);
    setenv("LP_NUM_THREADS", number, 0);
}

RenderContext render_context_from_options(const DriverOptions *options) {
    if (!getenv("LP_NUM_THREADS"))
        set_driver_threads(1);
    Watch watch = watchdog_install(options->timeout);
    watch.simulation.on_step = show_steps;
    return (RenderContext){.contexts.settings = options->context, .watch = watch};
}

void render_context_leave(RenderContext *render_context) {
#ifdef __SANITIZE_ADDRESS__
    contexts_finish(&render_context->contexts);
#endif
    (void)render_context;
}

const char *shard_parse(Arena *arena, const char *text, void *out) {
    enum { MOST_SHARDS = 1000000 };
    double parts[2];
    if (!split_numbers(arena, text, "/", parts) || parts[0] < 1 || parts[0] > parts[1] ||
        parts[1] > MOST_SHARDS || parts[0] != floor(parts[0]) || parts[1] != floor(parts[1]))
        return "I/N, where I runs from 1 to N";
    *(Shard *)out = (Shard){(size_t)parts[0], (size_t)parts[1]};
    return NULL;
}

FrameRange shard_range(Shard shard, size_t total) {
    if (!shard.count)
        return (FrameRange){0, total};
    size_t first = ((shard.index - 1) * total + shard.count - 1) / shard.count;
    size_t end = (shard.index * total + shard.count - 1) / shard.count;
    return (FrameRange){first, end - first};
}
