#include "video/video_probe.h"

#include "base/limits.h"
#include "image/codecs.h"
#include "video/ffmpeg.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct Fact {
    const char *key, *value;
} Fact;

// ffprobe's "flat" form has a line for each fact, such as streams.stream.0.width=640.
typedef struct Report {
    LIST(Fact) facts; // of the stream and the file
    LIST(double) starts;
    double end;
    double pts, dts, duration; // of the packet that is being read
    size_t packets, packets_with_pts;
    double first_pts, latest_dts;
    double restart_time; // how long it had run when its clock first went back, or 0
    bool may_start_late; // the first frames may refer to ones that were cut off
} Report;

static const char *fact(const Report *report, const char *key) {
    for (size_t i = 0; i < report->facts.count; i++) {
        if (strcasecmp(report->facts.items[i].key, key) == 0)
            return report->facts.items[i].value;
    }
    return "";
}

// Also reads a ratio such as 30000/1001 or 4:3.
static double to_number(const char *text, double otherwise) {
    char *end = NULL;
    double number = strtod(text, &end);
    if (end != text && (*end == '/' || *end == ':'))
        number /= strtod(end + 1, NULL);
    return end != text && isfinite(number) ? number : otherwise;
}

// Some containers lack one kind of time, or both. A packet that an edit leaves out has a D.
static void read_packet_fact(Report *report, const char *key, const char *value, Arena *arena) {
    if (string_equals(key, "pts_time"))
        report->pts = to_number(value, NAN);
    else if (string_equals(key, "dts_time"))
        report->dts = to_number(value, NAN);
    else if (string_equals(key, "duration_time"))
        report->duration = to_number(value, 0);
    if (!string_equals(key, "flags"))
        return;
    if (!report->packets++)
        report->first_pts = report->pts;
    report->packets_with_pts += !isnan(report->pts);
    report->may_start_late |=
        report->packets == 1 ? !strchr(value, 'K') : report->pts < report->first_pts;
    if (strchr(value, 'D'))
        return;
    double start = !isnan(report->pts)    ? report->pts
                   : !isnan(report->dts)  ? report->dts
                   : report->starts.count ? report->end
                                          : 0;
    if (report->restart_time == 0 && report->starts.count && report->dts < report->latest_dts - 0.1)
        report->restart_time = report->end - report->starts.items[0];
    report->latest_dts = fmax(report->latest_dts, report->dts);
    *LIST_PUSH(arena, &report->starts) = start;
    report->end = fmax(report->end, start + report->duration);
}

static void read_report(Report *report, char *text, Arena *arena) {
    *report = (Report){.end = -INFINITY, .latest_dts = -INFINITY};
    for (char *value; (value = strsep(&text, "\n"));) {
        const char *path = strsep(&value, "=");
        if (!value || !strchr(path, '.'))
            continue;
        value += *value == '"';
        value[strcspn(value, "\"")] = '\0';
        const char *key = strrchr(path, '.') + 1;
        if (string_starts_with(path, "packets."))
            read_packet_fact(report, key, value, arena);
        else if (!string_starts_with(path, "programs."))
            *LIST_PUSH(arena, &report->facts) = (Fact){key, value};
    }
}

static bool run_probe(const Source *file, const char *question, Report *report, Arena *arena,
                      Diag *diag) {
    FfmpegCommand command;
    ffmpeg_init(&command, "ffprobe");
    ffmpeg_add(&command, "-of flat %s", question);
    const char *text = ffmpeg_add_input(&command, file, diag)
                           ? ffmpeg_capture(&command, IN_FILE(file->path), diag)
                           : NULL;
    if (text)
        read_report(report, arena_string(arena, text), arena);
    ffmpeg_finish(&command);
    return text != NULL;
}

static bool read_size(const Report *report, const Source *file, Video *video, Diag *diag) {
    double pixel_shape = to_number(fact(report, "sample_aspect_ratio"), 0);
    double width = round(to_number(fact(report, "width"), 0) * (pixel_shape > 0 ? pixel_shape : 1));
    double height = to_number(fact(report, "height"), 0);
    if (width < 1 || height < 1 || !report->starts.count)
        return diag_error(diag, IN_FILE(file->path), "ffmpeg finds no pictures in this file");
    if (!image_check_size(file, (int64_t)fmin(width, UINT32_MAX), (int64_t)fmin(height, UINT32_MAX),
                          diag))
        return false;
    bool is_on_its_side = fabs(fmod(fabs(to_number(fact(report, "rotation"), 0)), 180) - 90) < 1;
    video->width = (int)(is_on_its_side ? height : width);
    video->height = (int)(is_on_its_side ? width : height);
    return true;
}

static void read_colors(const Report *report, const Source *file, Video *video, Diag *diag) {
    // Only a format of more than 8 bits a channel has a byte order, but for 15- and 16-bit RGB.
    const char *format = fact(report, "pix_fmt");
    const char *ending = strlen(format) > 2 ? format + strlen(format) - 2 : "";
    video->depth = string_equals(ending, "le") || string_equals(ending, "be") ? 16 : 8;
    video->is_deep_yuv = video->depth == 16 && (*format == 'y' || *format == 'p');

    // As players do with a video that does not say.
    bool is_high_definition =
        to_number(fact(report, "width"), 0) >= 1280 || to_number(fact(report, "height"), 0) > 576;
    video->matrix = is_high_definition && string_equals(fact(report, "color_space"), "unknown")
                        ? "bt709"
                        : "auto";

    // ffmpeg's own decoders of these two leave alpha out.
    const char *codec = fact(report, "codec_name");
    if (string_equals(fact(report, "alpha_mode"), "1"))
        video->decoding = string_equals(codec, "vp9")   ? "-c:v libvpx-vp9"
                          : string_equals(codec, "vp8") ? "-c:v libvpx"
                                                        : NULL;
    // Clear pixels are black, as in a browser. White ones would bleed into a filtered edge.
    if (string_equals(codec, "gif"))
        video->decoding = "-trans_color 0";

    const char *transfer = fact(report, "color_transfer");
    if (string_equals(transfer, "smpte2084") || string_equals(transfer, "arib-std-b67"))
        diag_warning(diag, IN_FILE(file->path),
                     "this video is HDR; shaders get its values as stored, which look washed out");
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// After a cut in an open group of pictures, the decoder passes over the first few packets, and only
// it knows which.
static bool find_first_time(const Source *file, const Report *packets, Video *video, Arena *arena,
                            Diag *diag) {
    Report frames = {0};
    if (packets->may_start_late &&
        !run_probe(file,
                   "-select_streams V:0 -read_intervals %+#32 -show_entries "
                   "frame=best_effort_timestamp_time",
                   &frames, arena, diag))
        return false;
    video->first_time = to_number(fact(&frames, "best_effort_timestamp_time"), -INFINITY);
    return true;
}

static FrameTimes read_times(const Report *report, Video *video) {
    double *starts = report->starts.items;
    size_t count = report->starts.count;
    // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): read_size refuses an empty list
    qsort(starts, count, sizeof *starts, compare_times);
    for (; count > 1 && starts[1] <= video->first_time; count--)
        starts++;
    video->first_time = starts[0];
    for (size_t i = 0; i < count; i++)
        starts[i] -= video->first_time;
    return (FrameTimes){
        starts,
        count,
        report->end - video->first_time,
        {to_number(fact(report, "r_frame_rate"), 0), to_number(fact(report, "avg_frame_rate"), 0)}};
}

// The capital V passes over cover art.
#define VIDEO_QUESTION                                                                             \
    "-select_streams V:0 -show_entries packet=pts_time,dts_time,duration_time,flags:"              \
    "stream=codec_name,width,height,sample_aspect_ratio,pix_fmt,color_space,color_transfer,"       \
    "r_frame_rate,avg_frame_rate:stream_tags=alpha_mode:stream_side_data=rotation"

bool video_probe(const Source *file, Video *video, FrameTimes *times, Arena *scratch, Diag *diag) {
    Report report;
    *video = (Video){0};
    if (!run_probe(file, VIDEO_QUESTION, &report, scratch, diag))
        return false;
    // An .mpg gives the time of only some frames. Where none has one, guessing makes all late.
    if (report.packets_with_pts && report.packets_with_pts < report.packets &&
        !run_probe(file, "-fflags +genpts " VIDEO_QUESTION, &report, scratch, diag))
        return false;
    if (report.restart_time > 0)
        return diag_error(
            diag, IN_FILE(file->path),
            "its clock starts again after %.6g seconds, as in files that were joined; "
            "`ffmpeg -i IN -c copy OUT.mkv` mends that",
            report.restart_time);
    if (!read_size(&report, file, video, diag) ||
        !find_first_time(file, &report, video, scratch, diag))
        return false;
    read_colors(&report, file, video, diag);
    *times = read_times(&report, video);
    return true;
}

bool video_probe_sound(const Source *file, SoundTracks *tracks, Arena *arena, Diag *diag) {
    Report report;
    if (!run_probe(file, "-select_streams a -show_entries stream=index,codec_name", &report, arena,
                   diag))
        return false;
    for (size_t i = 0; i < report.facts.count; i++) {
        Fact found = report.facts.items[i];
        if (string_equals(found.key, "index"))
            *LIST_PUSH(arena, tracks) =
                (SoundTrack){.index = (int)fmin(fabs(to_number(found.value, 0)), INT_MAX)};
        else if (tracks->count && string_equals(found.key, "codec_name") &&
                 !string_equals(found.value, "unknown"))
            tracks->items[tracks->count - 1].codec = found.value;
    }
    return true;
}
