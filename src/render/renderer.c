#include "render/renderer.h"

#include "base/clock.h"
#include "layers/sorting.h"
#include "render/maps.h"
#include "render/post.h"
#include "render/replay.h"

#include <stdio.h>
#include <stdlib.h>

struct Renderer {
    const Job *job;
    Contexts *contexts;
    const Watch *watch;
    int depth;
    bool has_users_shaders;
    double setup_seconds;
    Canvas canvas;
    Drawing **drawings;
    Replay replay;
    char doing[64];
    Image *maps;     // while they are being made; by Channel
    double interval; // to the next frame, for those
};

static void watch_try(void *context, const char *way) {
    char doing[1024];
    snprintf(doing, sizeof doing, "making a context; it tried %s", way);
    watch_begin(context, (DriverWork){"glbake", doing, false, NULL});
}

const DriverInfo *render_context_open(RenderContext *render_context, DesktopNeed need, Diag *diag) {
    render_context->contexts.on_try = watch_try;
    render_context->contexts.context = &render_context->watch;
    watch_begin(&render_context->watch, (DriverWork){"glbake", "taking a context", false, NULL});
    const DriverInfo *driver = contexts_activate(&render_context->contexts, need, diag);
    watch_end(&render_context->watch);
    return driver;
}

static void begin_work(const Renderer *renderer, const char *doing, bool draws) {
    watch_begin(renderer->watch,
                (DriverWork){renderer->job->path, doing, draws && renderer->has_users_shaders,
                             renderer->canvas.gpu.driver});
}

static void restart_clock(void *context) {
    const Renderer *renderer = context;
    begin_work(renderer, renderer->doing, true);
}

static void note_step(void *context, size_t done, size_t total) {
    StepWatcher watcher = ((const Renderer *)context)->watch->simulation;
    restart_clock(context);
    if (watcher.on_step)
        watcher.on_step(watcher.context, done, total);
}

// A slow input is no fault of the driver's.
static void pause_clock(void *context, bool is_waiting) {
    const Renderer *renderer = context;
    if (is_waiting)
        watch_end(renderer->watch);
    else
        restart_clock(context);
}

// A lone shader's output needs no blending, averaging or conversion, so the driver can round it
// straight to bytes.
static bool draws_bytes(const Renderer *renderer) {
    return !renderer->canvas.can_blend && renderer->depth == 8 && !renderer->job->setup.maps;
}

static void start_picture(void *context, const Scene *scene) {
    const Renderer *renderer = context;
    vec4 background = {0};
    if (renderer->canvas.can_blend && !renderer->job->post.defers_background &&
        scene->channel == CHANNEL_COLOR)
        scene_color(scene, &renderer->job->background, background);
    target_clear(&renderer->canvas.target, background);
}

static bool prepare(Renderer *renderer, Diag *diag) {
    const Job *job = renderer->job;
    Canvas *canvas = &renderer->canvas;
    TargetSettings settings = {.width = job->setup.width,
                               .height = job->setup.height,
                               .format = draws_bytes(renderer) ? GL_RGBA8 : GL_RGBA32F,
                               .has_depth = job->has_depth};
    if (!target_init(&canvas->target, &canvas->gpu, settings, diag) ||
        ((job->variation & VARIATION_RAW) &&
         !target_init(&canvas->spare, &canvas->gpu, settings, diag)))
        return false;
    Scene scene = scene_at(&job->setup, job_frame_time(job, 0));
    renderer->drawings = ARENA_NEW(&canvas->gpu.arena, Drawing *, job->layers.count);
    renderer->replay =
        (Replay){job->layers.items, renderer->drawings,
                 job->layers.count, start_picture,
                 restart_clock,     renderer,
                 INFINITY,          ARENA_NEW(&canvas->gpu.arena, double, job->layers.count)};
    bool ok = true;
    for (size_t i = 0; i < job->layers.count; i++) {
        renderer->drawings[i] = drawing_create(job->layers.items[i], canvas, &scene, diag);
        ok &= renderer->drawings[i] != NULL;
        renderer->has_users_shaders |= layer_has_users_shaders(job->layers.items[i]);
    }
    return ok;
}

Renderer *renderer_create(RenderContext *render_context, const Job *job, int depth, Diag *diag) {
    const DriverInfo *driver = render_context_open(render_context, job->desktop_need, diag);
    if (!driver)
        return NULL;
    Renderer *renderer = memory_zeroed(1, sizeof *renderer);
    *renderer = (Renderer){.job = job,
                           .contexts = &render_context->contexts,
                           .watch = &render_context->watch,
                           .depth = depth};
    renderer->canvas = (Canvas){
        .gpu = {.driver = driver},
        .textures = {.gpu = &renderer->canvas.gpu, .on_wait = pause_clock, .context = renderer},
        .can_blend = !job->is_lone_shader || job->setup.alpha != ALPHA_STORED ||
                     (job->variation & VARIATION_RAW),
        .copier = {.gpu = &renderer->canvas.gpu},
        .watcher = {note_step, renderer}};
    begin_work(renderer, "compiling its shaders and loading its pictures", false);
    double start = clock_seconds();
    bool ok = prepare(renderer, diag);
    renderer->setup_seconds = clock_seconds() - start;
    watch_end(renderer->watch);
    if (ok)
        return renderer;
    renderer_destroy(renderer);
    return NULL;
}

// Another renderer may have needed the other context since this one last drew.
static bool take_context(const Renderer *renderer, Diag *diag) {
    return contexts_activate(renderer->contexts, renderer->job->desktop_need, diag) != NULL;
}

void renderer_destroy(Renderer *renderer) {
    if (!renderer)
        return;
    parallel_destroy(renderer->canvas.parallel);
    texture_cache_finish(&renderer->canvas.textures);
    begin_work(renderer, "freeing its objects", false);
    Diag ignored = {0};
    take_context(renderer, &ignored);
    diag_finish(&ignored);
    gpu_finish(&renderer->canvas.gpu);
    watch_end(renderer->watch);
    free(renderer);
}

bool renderer_can_have_twins(const Renderer *renderer) {
    const Job *job = renderer->job;
    const Canvas *canvas = &renderer->canvas;
    bool has_state = job->load.grid_bytes > 0 || job->timeline.input ||
                     texture_cache_has_sequence(&canvas->textures) ||
                     job->load.stepped_particles > FEW_STEPPED_PARTICLES;
    for (size_t i = 0; i < job->layers.count; i++)
        has_state |= job->layers.items[i]->has_feedback;
    return canvas->gpu.driver->is_mesa_software && !has_state;
}

static Renderer *create_twin_on(const Renderer *renderer, RenderContext *render_context,
                                int device) {
    const DriverInfo *driver = renderer->canvas.gpu.driver;
    render_context->watch = *renderer->watch;
    render_context->contexts.settings =
        (ContextSettings){.backend = driver->backend, .device = device, .kind = driver->kind};
    Diag unheard = {0};
    Renderer *twin = renderer_create(render_context, renderer->job, renderer->depth, &unheard);
    diag_finish(&unheard);
    const DriverInfo *own = twin ? twin->canvas.gpu.driver : NULL;
    if (own && string_equals(own->renderer, driver->renderer) &&
        string_equals(own->version, driver->version))
        return twin;
    renderer_destroy(twin);
    contexts_finish(&render_context->contexts);
    return NULL;
}

// llvmpipe fills in the pixels of one context at a time on each EGL display. Mesa offers it through
// two, its surfaceless platform and its software device, so the twins take those in turn.
Renderer *renderer_create_twin(const Renderer *renderer, RenderContext *render_context,
                               int number) {
    bool goes_apart =
        number % 2 && string_equals(renderer->canvas.gpu.driver->platform, "surfaceless");
    Renderer *twin =
        goes_apart ? create_twin_on(renderer, render_context, DEVICE_MESA_SOFTWARE) : NULL;
    return twin ? twin
                : create_twin_on(renderer, render_context, renderer->contexts->settings.device);
}

double renderer_setup_seconds(const Renderer *renderer) {
    return renderer->setup_seconds;
}

const Watch *renderer_watch(const Renderer *renderer) {
    return renderer->watch;
}

const Job *renderer_job(const Renderer *renderer) {
    return renderer->job;
}

Image renderer_header(const Renderer *renderer) {
    return (Image){
        .width = renderer->job->width, .height = renderer->job->height, .depth = renderer->depth};
}

const UniformUse *renderer_uniform_use(const Renderer *renderer) {
    return &renderer->canvas.gpu.uniform_use;
}

static void draw_layers(Renderer *renderer, const Scene *scene) {
    replay_reach(&renderer->replay, scene);
    start_picture(renderer, scene);
    const Job *job = renderer->job;
    for (size_t i = 0; i < job->layers.count; i++)
        sorting_draw(job->layers.items, renderer->drawings, job->layers.count, i, scene);
}

// Straight after the moment's colour, so that a layer with a state never has to go back.
static void draw_maps(Renderer *renderer, const Scene *moment) {
    const Job *job = renderer->job;
    if (!renderer->maps)
        return;
    Scene next = scene_at(&job->setup, moment->time + renderer->interval);
    FOR_EACH_CHANNEL (channel, job->setup.maps) {
        Scene scene = *moment;
        scene.channel = channel;
        scene.next = channel == CHANNEL_MOTION ? &next : NULL;
        restart_clock(renderer);
        draw_layers(renderer, &scene);
        map_add_moment(job, &renderer->canvas.target, &renderer->maps[channel]);
    }
}

static void draw_plain(Renderer *renderer, const Scene *scene, Image *picture) {
    draw_layers(renderer, scene);
    if (draws_bytes(renderer))
        target_read_bytes(&renderer->canvas.target, picture);
    else
        target_resolve(&renderer->canvas.target, scene->setup->antialias, scene->setup->alpha,
                       picture);
    draw_maps(renderer, scene);
}

static void draw_with_post(Renderer *renderer, const Scene *scene, Image *picture) {
    const Job *job = renderer->job;
    FloatImage image;
    float_image_init(&image, job->setup.width, job->setup.height);
    for (int i = 0; i < job->post.motion_blur.samples; i++) {
        Scene moment = post_moment(job, scene, i);
        draw_layers(renderer, &moment);
        post_add_moment(job, scene, &renderer->canvas.target, &image);
        draw_maps(renderer, &moment);
    }
    post_make_picture(job, scene, &image, picture);
    float_image_finish(&image);
}

static Scene begin_frame(Renderer *renderer, double time) {
    snprintf(renderer->doing, sizeof renderer->doing, "drawing the frame at %.6g s", time);
    restart_clock(renderer);
    return scene_at(&renderer->job->setup, time);
}

static bool end_frame(const Renderer *renderer, Diag *diag) {
    bool ok = gl_check(diag, renderer->doing);
    watch_end(renderer->watch);
    const TextureCache *textures = &renderer->canvas.textures;
    diag_merge(diag, &textures->faults);
    if (textures->pipe_has_ended && !renderer->job->timeline.is_open_ended)
        return diag_error(diag, NOWHERE,
                          "standard input ended before %s; with no length given, a job stops where "
                          "its input does",
                          renderer->doing);
    return ok && !textures->faults.errors;
}

bool renderer_draw(Renderer *renderer, double time, Image *picture, Diag *diag) {
    const Job *job = renderer->job;
    *picture = (Image){0};
    if (!take_context(renderer, diag))
        return false;
    Scene scene = begin_frame(renderer, time);
    image_init_uncleared(picture, job->width, job->height, renderer->depth);
    (job->post.is_on ? draw_with_post : draw_plain)(renderer, &scene, picture);
    if (job->timeline.is_open_ended)
        texture_cache_reach(&renderer->canvas.textures, job->timeline.input, &scene);
    bool ok = end_frame(renderer, diag);
    if (!ok || renderer->canvas.textures.pipe_has_ended)
        image_finish(picture);
    return ok;
}

bool renderer_draw_with_maps(Renderer *renderer, double time, double interval, Image *picture,
                             Image maps[CHANNEL_COUNT], Diag *diag) {
    const Job *job = renderer->job;
    FOR_EACH_CHANNEL (channel, job->setup.maps)
        image_init(&maps[channel], job->width, job->height, 32);
    renderer->maps = job->setup.maps ? maps : NULL;
    renderer->interval = interval;
    bool ok = renderer_draw(renderer, time, picture, diag);
    renderer->maps = NULL;
    FOR_EACH_CHANNEL (channel, job->setup.maps) {
        Scene scene = scene_at(&job->setup, time);
        map_make_picture(job, &scene, channel, &maps[channel]);
    }
    return ok;
}

bool renderer_inspect(Renderer *renderer, double time, Inspector inspector, Diag *diag) {
    if (!take_context(renderer, diag))
        return false;
    Scene scene = begin_frame(renderer, time);
    renderer->canvas.inspector = inspector;
    for (int i = 0; i < renderer->job->post.motion_blur.samples; i++) {
        Scene moment = post_moment(renderer->job, &scene, i);
        draw_layers(renderer, &moment);
    }
    renderer->canvas.inspector = (Inspector){0};
    return end_frame(renderer, diag);
}

typedef struct LayerReading {
    const MaterialSpec *shaders;
    int factor;
    Floats *floats;
} LayerReading;

static void read_if_wanted(void *context, const MaterialSpec *shaders, const Target *target) {
    const LayerReading *reading = context;
    if (shaders == reading->shaders)
        target_read_floats(target, reading->factor, reading->floats);
}

static bool read_pass(const Renderer *renderer, FloatSource source, Floats *floats, Diag *diag) {
    const PassResult *pass = drawing_pass(renderer->drawings[source.layer], source.pass);
    size_t output = outputs_choose(pass->outputs, source.output);
    if (output == pass->outputs->count)
        return diag_error(diag, IN_FILE(renderer->job->path),
                          "the pass \"%s\" writes no output \"%s\"; it writes %s", source.pass,
                          source.output, outputs_list(&diag->arena, pass->outputs));
    target_choose_read(pass->latest, output);
    target_read_floats(pass->latest, 1, floats);
    target_choose_read(pass->latest, 0);
    return true;
}

bool renderer_read_floats(Renderer *renderer, double time, FloatSource source, Floats *floats,
                          Diag *diag) {
    const Job *job = renderer->job;
    *floats = (Floats){0};
    if (!take_context(renderer, diag))
        return false;
    Scene scene = begin_frame(renderer, time);
    LayerReading reading = {NULL, job->setup.antialias, floats};
    if (source.is_layers_own) {
        const Layer *layer = job->layers.items[source.layer];
        reading.shaders = &(layer->stand_in ? layer->stand_in : layer)->shaders;
        renderer->canvas.inspector = (Inspector){read_if_wanted, &reading};
    }
    draw_layers(renderer, &scene);
    renderer->canvas.inspector = (Inspector){0};
    bool ok = !source.pass || read_pass(renderer, source, floats, diag);
    if (!source.pass && !source.is_layers_own)
        target_read_floats(&renderer->canvas.target, reading.factor, floats);
    ok = end_frame(renderer, diag) && ok &&
         (floats->samples ||
          diag_error(diag, IN_FILE(job->path), "%s is not visible at %.6g s, so it has no value",
                     job->layers.items[source.layer]->field.path, time));
    if (!ok)
        floats_finish(floats);
    return ok;
}
