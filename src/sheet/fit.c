// Bloom, lines and points are sized in pixels, so the picture does not simply scale with the
// camera. Each guess is therefore drawn and measured, and the next follows from it.
#include "sheet/fit.h"

#include "sheet/tile.h"

#include <string.h>
#include <sys/param.h>

enum { MOST_GUESSES = 12, MOST_WIDENINGS = 4 };

// The first guess is this much wider than the job's view, to find what lies outside that.
#define WIDENING 4.0
// A guess is good enough once the effect spans this share of the room that it has.
#define GOOD_SHARE 0.98
// The tangent of half the widest field of view, 170 degrees.
#define WIDEST_TANGENT 11.43

typedef struct View {
    double position[3], target[3];
    double half_height; // in the world; with perspective, at a distance of 1
} View;

// In the job's pixels, from the middle of the picture, with y up.
typedef struct Bounds {
    double least[2], most[2];
} Bounds;

typedef struct Fitter {
    Clip *clips; // the variants of one job
    size_t count;
    const Job *job; // as it was given
    bool is_ortho, can_pan;
    int border[2];  // drawn round the frame, so that an effect's overshoot can be measured
    double room[2]; // half of what the effect may span
    Bounds found;
    double last_share; // of the room, at the guess before
    View best;
    const char *why_not; // NULL once `best` holds the effect
    Arena arena;
} Fitter;

static double distance_of(const View *view) {
    return hypot(hypot(view->target[0] - view->position[0], view->target[1] - view->position[1]),
                 view->target[2] - view->position[2]);
}

// How much of the world one pixel covers, at the target.
static double pixel_size(const Fitter *fitter, const View *view) {
    return 2 * view->half_height * (fitter->is_ortho ? 1 : distance_of(view)) /
           fitter->job->setup.size[1];
}

// Rows 0 and 1 point right and up in the picture, and row 2 towards the camera.
static void axes_of(const Fitter *fitter, const View *view, mat3 axes) {
    Camera camera = fitter->job->setup.camera;
    camera.position.values = view->position;
    camera.target.values = view->target;
    mat4 matrix;
    camera_view(&camera, 0, matrix);
    glm_mat4_pick3t(matrix, axes);
}

static void point_at_pixel(const Fitter *fitter, const View *view, const double pixel[2],
                           double point[3]) {
    mat3 axes;
    axes_of(fitter, view, axes);
    for (int i = 0; i < 3; i++)
        point[i] = view->target[i] +
                   (axes[0][i] * pixel[0] + axes[1][i] * pixel[1]) * pixel_size(fitter, view);
}

static void pixel_at_point(const Fitter *fitter, const View *view, const double point[3],
                           double pixel[2]) {
    mat3 axes;
    axes_of(fitter, view, axes);
    double along[3] = {0};
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < 3; i++)
            along[axis] += axes[axis][i] * (point[i] - view->position[i]);
    }
    double nearness = fitter->is_ortho ? 1 : distance_of(view) / -along[2];
    for (int axis = 0; axis < 2; axis++)
        pixel[axis] = along[axis] * nearness / pixel_size(fitter, view);
}

// With no perspective the camera slides. With it the camera turns, which moves near and far things
// alike.
static View centered_on(const Fitter *fitter, View view, const double pixel[2]) {
    double point[3];
    point_at_pixel(fitter, &view, pixel, point);
    double step = pow(10, floor(log10(pixel_size(fitter, &view) / 4)));
    for (int i = 0; i < 3; i++) {
        double shift = round((point[i] - view.target[i]) / step) * step;
        view.target[i] += shift;
        view.position[i] += fitter->is_ortho ? shift : 0;
    }
    return view;
}

static const char *vector_to_json(Arena *arena, const double v[3]) {
    // Rounding drops what is left of a shift and its undoing, and adding 0 turns -0 into 0.
    double shown[3];
    for (int i = 0; i < 3; i++)
        shown[i] = round(v[i] * 1e12) / 1e12 + 0.0;
    return arena_format(arena, "[%.12g, %.12g, %.12g]", shown[0], shown[1], shown[2]);
}

static Overrides camera_overrides(const Fitter *fitter, const View *view, Arena *arena) {
    Overrides list = {0};
    double lens = fitter->is_ortho ? 2 * view->half_height : atan(view->half_height) * 360 / M_PI;
    *LIST_PUSH(arena, &list) = (Override){fitter->is_ortho ? "camera.ortho" : "camera.fov",
                                          arena_format(arena, "%.5g", lens), "--fit"};
    if (fitter->can_pan) {
        *LIST_PUSH(arena, &list) =
            (Override){"camera.position", vector_to_json(arena, view->position), "--fit"};
        *LIST_PUSH(arena, &list) =
            (Override){"camera.target", vector_to_json(arena, view->target), "--fit"};
    }
    return list;
}

static void find_frame_bounds(void *context, Frame *frame) {
    (void)context;
    Rect rect = tile_find_visible(&frame->picture);
    text_append(&frame->bytes, &rect, sizeof rect);
}

static void add_frame_bounds(void *context, Frame *frame) {
    Fitter *fitter = context;
    Rect rect;
    memcpy(&rect, frame->bytes.data, sizeof rect);
    double least[2] = {rect.x - frame->picture.width / 2.0,
                       frame->picture.height / 2.0 - rect.y - rect.height};
    double most[2] = {least[0] + rect.width, least[1] + rect.height};
    Bounds *found = &fitter->found;
    for (int axis = 0; axis < 2 && rect.width; axis++) {
        found->least[axis] = fmin(found->least[axis], least[axis] / fitter->job->scale);
        found->most[axis] = fmax(found->most[axis], most[axis] / fitter->job->scale);
    }
}

// Draws every frame of every variant with the border round it, and with nothing to hide its edges.
static bool measure(Fitter *fitter, View view, const SheetDrawing *drawing, Diag *diag) {
    Arena *arena = &fitter->arena;
    const int *size = fitter->job->setup.size;
    int height = size[1] + 2 * fitter->border[1];
    view.half_height *= (double)height / size[1];
    Override plain[] = {
        {"size", arena_format(arena, "[%d, %d]", size[0] + 2 * fitter->border[0], height), "--fit"},
        {"background", "transparent", "--fit"},
        {"finish.edge_fade", "0", "--fit"},
        {"alpha", "premultiplied", "--fit"}};
    Overrides extra = overrides_join(arena, camera_overrides(fitter, &view, arena),
                                     (Overrides){.items = plain, .count = COUNT_OF(plain)});
    fitter->found = (Bounds){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    FrameSink sink = {.context = fitter, .process = find_frame_bounds, .commit = add_frame_bounds};
    bool ok = true;
    for (size_t i = 0; i < fitter->count && ok; i++) {
        Job *job = clip_job_create(&fitter->clips[i], extra, arena, diag);
        ok = job && clip_job_draw(job, drawing, sink, diag);
        job_destroy(job);
    }
    return ok;
}

// How far the effect reaches from a point, as a share of `limit`, along the fuller axis.
static double share_taken(const Bounds *found, const double from[2], const double limit[2]) {
    double share = 0;
    for (int axis = 0; axis < 2; axis++)
        share = fmax(share, fmax(found->most[axis] - from[axis], from[axis] - found->least[axis]) /
                                limit[axis]);
    return share;
}

static bool runs_past_border(const Fitter *fitter) {
    double limit[2];
    for (int axis = 0; axis < 2; axis++)
        limit[axis] = (fitter->job->setup.size[axis] - 1) / 2.0 + fitter->border[axis];
    return share_taken(&fitter->found, (double[2]){0}, limit) >= 1;
}

static void zoom_out(const Fitter *fitter, View *view, double factor) {
    view->half_height =
        fmin(view->half_height * factor, fitter->is_ortho ? INFINITY : WIDEST_TANGENT);
}

// Takes note of the view that was just measured, and makes it the next guess. False once there is
// no need of another.
static bool improve(Fitter *fitter, View *view) {
    const Bounds *found = &fitter->found;
    double middle[2] = {0};
    bool fits = share_taken(found, middle, fitter->room) <= 1;
    for (int axis = 0; axis < 2 && fitter->can_pan; axis++)
        middle[axis] = (found->least[axis] + found->most[axis]) / 2;
    double share = share_taken(found, middle, fitter->room);
    if (share == fitter->last_share && fabs(share - 1) > 0.2) {
        fitter->why_not = "its size does not depend on the camera";
        return false;
    }
    if (fits && (fitter->why_not || view->half_height < fitter->best.half_height)) {
        fitter->best = *view;
        fitter->why_not = NULL;
    }
    double good = fmin(GOOD_SHARE, 1 - 1.5 / fmax(fmin(fitter->room[0], fitter->room[1]), 3));
    fitter->last_share = share;
    if (fitter->can_pan)
        *view = centered_on(fitter, *view, middle);
    zoom_out(fitter, view, share / ((1 + good) / 2));
    return !fits || share < good;
}

static bool search(Fitter *fitter, View given, const SheetDrawing *drawing, Diag *diag) {
    View view = given;
    zoom_out(fitter, &view, WIDENING);
    fitter->why_not = "it reaches past the frame however far the camera zooms out";
    for (int guess = 0, widenings = 0; guess < MOST_GUESSES && widenings < MOST_WIDENINGS;
         guess++) {
        if (!measure(fitter, view, drawing, diag))
            return false;
        bool is_empty = fitter->found.least[0] > fitter->found.most[0];
        if (is_empty && guess == 0) {
            view = given; // something small may show only there
        } else if (is_empty) {
            fitter->why_not = fitter->why_not ? "nothing shows in any frame" : NULL;
            break;
        } else if (runs_past_border(fitter)) {
            // If an earlier view held it, this one is not far off.
            zoom_out(fitter, &view, fitter->why_not ? WIDENING : 1.3);
            widenings++;
        } else if (!improve(fitter, &view)) {
            break;
        }
    }
    return true;
}

static double greatest(const Track *track) {
    double least = 0;
    double most = 0;
    track_bounds(track, 0, &least, &most);
    return most;
}

static View start_fitting(Fitter *fitter) {
    const Job *job = fitter->job;
    const Camera *camera = &job->setup.camera;
    fitter->is_ortho = camera->ortho.key_count > 0;
    fitter->can_pan = track_is_constant(&camera->position) && track_is_constant(&camera->target) &&
                      track_is_constant(&camera->up);
    // The border is whole cells of pixel art, so that they fall as they will in the frame.
    double cell = ceil(greatest(&job->post.pixel_art.pixel_size));
    for (int axis = 0; axis < 2; axis++) {
        double side = job->setup.size[axis];
        fitter->border[axis] = (int)(ceil(side / 16 / cell) * cell);
        double margin = fmax(greatest(&job->post.edge_fade), fmax(cell, 1 / job->scale));
        fitter->room[axis] = side / 2 - fmin(margin, side / 4);
    }
    View view = {.half_height = fitter->is_ortho ? camera->ortho.values[0] / 2
                                                 : tan(camera->fov.values[0] * M_PI / 360)};
    track_sample(&camera->position, 0, view.position);
    track_sample(&camera->target, 0, view.target);
    return view;
}

// The engine places a frame by its pivot, so that stays on the same point of the effect.
static void move_pivot(const Fitter *fitter, const View *from, const View *to, double pivot[2]) {
    const int *size = fitter->job->setup.size;
    double pixel[2] = {(pivot[0] - 0.5) * size[0], (0.5 - pivot[1]) * size[1]};
    if (fitter->can_pan) {
        double point[3];
        point_at_pixel(fitter, from, pixel, point);
        pixel_at_point(fitter, to, point, pixel);
    }
    double zoom = fitter->can_pan ? 1 : from->half_height / to->half_height;
    pivot[0] = round((0.5 + pixel[0] * zoom / size[0]) * 1e4) / 1e4;
    pivot[1] = round((0.5 - pixel[1] * zoom / size[1]) * 1e4) / 1e4;
}

static void keep_view(Sheet *sheet, const Fitter *fitter, const View *given) {
    const View *best = &fitter->best;
    Overrides camera = camera_overrides(fitter, best, &sheet->arena);
    for (Clip *clip = fitter->clips; clip < fitter->clips + fitter->count; clip++) {
        clip->overrides = overrides_join(&sheet->arena, clip->overrides, camera);
        move_pivot(fitter, given, best, clip->pivot);
    }
    Text keys = {0};
    for (size_t i = 0; i < camera.count; i++)
        text_format(&keys, "%s\"%s\": %s", i ? ", " : "{\"camera\": {",
                    strchr(camera.items[i].path, '.') + 1, camera.items[i].value);
    text_format(&keys, "}, \"sheet\": {\"pivot\": [%.9g, %.9g]}}", fitter->clips->pivot[0],
                fitter->clips->pivot[1]);
    fitter->clips->fitted_keys = text_move(&keys, &sheet->arena);
}

static bool fit_job(Sheet *sheet, Fitter *fitter, const SheetDrawing *drawing, Diag *diag) {
    const Camera *camera = &fitter->job->setup.camera;
    View given = start_fitting(fitter);
    fitter->why_not = "its camera's zoom is animated";
    if (track_is_constant(fitter->is_ortho ? &camera->ortho : &camera->fov) &&
        !search(fitter, given, drawing, diag))
        return false;
    if (fitter->why_not)
        diag_warning(diag, IN_FILE(fitter->clips->path),
                     "\"%s\" cannot be fitted, as %s; it keeps its own camera",
                     fitter->clips->job_name, fitter->why_not);
    else
        keep_view(sheet, fitter, &given);
    return true;
}

bool sheet_fit(Sheet *sheet, const SheetDrawing *drawing, Diag *diag) {
    bool ok = true;
    for (size_t i = 0; i < sheet->clips.count && ok; i++) {
        Clip *clip = &sheet->clips.items[i];
        if (!clip->wants_fit || clip->variant)
            continue;
        Fitter fitter = {.clips = clip, .count = sheet_count_variants(sheet, clip)};
        Job *job = clip_job_create(clip, (Overrides){0}, &fitter.arena, diag);
        fitter.job = job;
        ok = job && fit_job(sheet, &fitter, drawing, diag);
        job_destroy(job);
        arena_finish(&fitter.arena);
    }
    return ok;
}
