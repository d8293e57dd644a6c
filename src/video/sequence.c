#include "video/sequence_kind.h"

#include "base/file.h"
#include "base/limits.h"
#include "base/name_pattern.h"
#include "base/path.h"
#include "image/decode.h"
#include "image/file_kind.h"

#include <math.h>

static bool has_video_name(const char *path) {
    static const char *const extensions[] = {
        ".mp4", ".m4v",  ".mov", ".webm", ".mkv", ".avi", ".gif", ".apng", ".mpg", ".mpeg", ".ts",
        ".mts", ".m2ts", ".ogv", ".flv",  ".wmv", ".y4m", ".mxf", ".3gp",  ".nut", ".vob",  ".m2v"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (path_has_extension(path, extensions[i]))
            return true;
    }
    return false;
}

// Saved from the web, a file called .gif is often a JPEG or a WebP. A video with no
// such name, as from the shell's <(...), is told by its first bytes too.
static bool is_for_ffmpeg(const Source *file) {
    if (image_motion(file) == IMAGE_ANIMATED_PNG)
        return path_has_extension(file->path, ".apng");
    return file_kind_of(file).is_video;
}

static bool may_be_large(const char *path) {
    return has_video_name(path) && !path_has_extension(path, ".gif") &&
           !path_has_extension(path, ".apng");
}

static bool is_pattern(Inputs *inputs, const char *path) {
    NamePattern pattern;
    return name_pattern_parse(&pattern, path_name(path), inputs->arena) == 1 &&
           !inputs_can_find(inputs, path);
}

static bool load_file(PictureFound *found, Inputs *inputs, Diag *diag) {
    Sequence *sequence = found->sequence;
    const char *path = sequence->path;
    const Source *file = may_be_large(path)
                             ? inputs_note(inputs, path, &found->why)
                             : inputs_read(inputs, path, LIMIT_DATA_FILE_BYTES, &found->why);
    if (!file)
        return false;
    if (file->is_noted || is_for_ffmpeg(file))
        return sequence_load_video(sequence, file, inputs->arena, diag);
    if (image_motion(file) == IMAGE_ANIMATED_WEBP)
        return sequence_load_webp(sequence, file, inputs->arena, diag);
    if (image_motion(file) == IMAGE_ANIMATED_PNG)
        diag_warning(
            diag, IN_FILE(file->path),
            "this PNG is animated, and stands still here; it plays if its name ends in .apng");
    found->still = file;
    return false;
}

PictureFound sequence_find(Inputs *inputs, const char *path, Diag *diag) {
    PictureFound found = {.sequence = ARENA_NEW(inputs->arena, Sequence, 1)};
    found.sequence->path = file_tidy_path(inputs->arena, path);
    StringList names = {0};
    bool is_sequence = false;
    if (is_pattern(inputs, path))
        is_sequence = sequence_load_pattern(found.sequence, inputs, diag);
    else if (inputs_list(inputs, path, &names) == 0)
        is_sequence = sequence_load_folder(found.sequence, inputs, names, diag);
    else
        is_sequence = load_file(&found, inputs, diag);
    found.sequence = is_sequence ? found.sequence : NULL;
    return found;
}

// A GIF's times are in hundredths of a second, so those of an even rate are up to that far out.
static bool is_near_frame(double time, double frame, double fps) {
    return round(time * fps) == frame && fabs(time - frame / fps) <= 0.0101;
}

static bool gives_each_its_own_frame(FrameTimes times, double fps) {
    for (size_t i = 0; i < times.count; i++) {
        if (!is_near_frame(times.starts[i], (double)i, fps))
            return false;
    }
    return fps > 0 && isfinite(fps);
}

// The longest step, in whole milliseconds, that all the frames keep to.
static double common_step(FrameTimes times) {
    double step = 0;
    for (size_t i = 0; i <= times.count; i++) {
        for (double rest = round((i < times.count ? times.starts[i] : times.length) * 1000);
             rest > 0;) {
            double smaller = fmod(step, rest);
            step = rest;
            rest = smaller;
        }
    }
    return step;
}

// Those that start so soon before the next that they are never shown.
static size_t count_lost(FrameTimes times, double fps) {
    size_t lost = 0;
    for (size_t i = 1; i < times.count; i++)
        lost += round(times.starts[i] * fps) == round(times.starts[i - 1] * fps);
    return lost;
}

// A phone's few late frames are not worth drawing twice as many.
static double rate_of_uneven_frames(FrameTimes times) {
    enum { FASTEST = 120, USUAL = 30, FRAMES_FOR_EACH_LOST = 100 };
    double stated = times.stated_rates[0];
    double fps = stated > 0 && stated <= FASTEST ? stated : USUAL;
    while (fps * 2 <= FASTEST && count_lost(times, fps) > times.count / FRAMES_FOR_EACH_LOST)
        fps *= 2;
    return fps;
}

static double choose_rate(FrameTimes times) {
    enum { SHORTEST_STEP = 10 };
    double mean = (double)(times.count - 1) / times.starts[times.count - 1];
    const double even_rates[] = {times.stated_rates[0], times.stated_rates[1], round(mean), mean};
    for (size_t i = 0; i < COUNT_OF(even_rates); i++) {
        double fps = even_rates[i];
        // A video's last frame is often cut short, so the length tells only against a guess.
        bool is_stated = i < COUNT_OF(times.stated_rates);
        if (gives_each_its_own_frame(times, fps) &&
            (is_stated || is_near_frame(times.length, round(times.length * fps), fps)))
            return fps;
    }
    double step = common_step(times);
    return step >= SHORTEST_STEP ? 1000 / step : rate_of_uneven_frames(times);
}

bool sequence_set_timing(Sequence *sequence, FrameTimes times, Diag *diag) {
    sequence->fps = choose_rate(times);
    double count = fmax(round(times.starts[times.count - 1] * sequence->fps) + 1,
                        round(times.length * sequence->fps));
    count = times.count > 1 ? count : 1;
    if (!(count <= LIMIT_INPUT_FRAMES))
        return diag_error(diag, IN_FILE(sequence->path), "it has %.15g frames; the limit is %d",
                          count, LIMIT_INPUT_FRAMES);
    sequence->frame_count = (size_t)count;
    size_t lost = count_lost(times, sequence->fps);
    if (lost)
        diag_warning(
            diag, IN_FILE(sequence->path),
            "its frames are uneven, and at %.6g a second %zu of the %zu %s too brief to show",
            sequence->fps, lost, times.count, lost == 1 ? "is" : "are");
    return true;
}

size_t sequence_frame_at(const Sequence *sequence, double time, double job_frame) {
    double frame =
        sequence->fps > 0 ? floor(time * sequence->fps + SEQUENCE_FRAME_EPSILON) : job_frame;
    if (sequence->frame_count == SEQUENCE_ENDLESS)
        return (size_t)fmin(fmax(frame, 0), LIMIT_INPUT_FRAMES);
    double count = (double)sequence->frame_count;
    return isfinite(frame) ? (size_t)fmod(fmod(frame, count) + count, count) : 0;
}

Image sequence_frame_header(const Sequence *sequence, size_t frame) {
    const Image *own = sequence->headers ? &sequence->headers[frame] : &sequence->header;
    return (Image){.width = own->width, .height = own->height, .depth = sequence->header.depth};
}
