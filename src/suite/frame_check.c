#include "suite/frame_check.h"

#include "base/file.h"
#include "compare/diff_picture.h"
#include "image/decode.h"
#include "suite/digest.h"

#include <string.h>
#include <sys/param.h>

enum { FLAT_LEVELS = 2, MOST_PROBE_MESSAGES = 20 };

// What a thread found in one frame. It travels in the frame's `bytes`.
typedef struct FrameResult {
    bool is_missing, is_flat, has_gone_flat;
    Comparison comparison;
    Diag golden_faults, write_faults;
} FrameResult;

static int probe_coordinate(const Job *job, const Probe *probe, int axis) {
    return MIN((int)((probe->at[axis] + 0.5) * job->scale), (axis ? job->height : job->width) - 1);
}

const int *frame_check_probe_pixel(const FrameCheck *check, const Probe *probe) {
    int *at = ARENA_NEW(&check->verdict->arena, int, 3);
    at[0] = probe_coordinate(check->goldens.job, probe, 0);
    at[1] = probe_coordinate(check->goldens.job, probe, 1);
    at[2] = probe->frame;
    return at;
}

bool frame_check_validate_probes(const Job *job, Diag *diag) {
    bool ok = true;
    for (size_t i = 0; i < job->test.probes.count; i++) {
        const Probe *probe = &job->test.probes.items[i];
        const int *size = job->setup.size;
        if (!probe->pass && (probe->at[0] >= size[0] || probe->at[1] >= size[1]))
            ok = field_error(diag, probe->field, "(%d, %d) is outside the %d x %d picture",
                             probe->at[0], probe->at[1], size[0], size[1]);
        if ((size_t)probe->frame >= job->timeline.frame_count)
            ok = field_error(diag, probe->field, "there is no frame %d; the frames are 0 to %zu",
                             probe->frame, job->timeline.frame_count - 1);
    }
    return ok;
}

bool frame_check_validate_ignore(const Job *job, Diag *diag) {
    Arena scratch = {0};
    CompareSettings settings = job_compare_settings(job, &scratch);
    bool is_blind = compare_ignores_all(&settings, job->width, job->height);
    arena_finish(&scratch);
    return !is_blind ||
           diag_error(diag, IN_FILE(job->path),
                      "test.ignore covers the whole picture, so no change could fail; for "
                      "probes alone, drop it and set test.golden to false");
}

static const char *frame_label(const FrameCheck *check, size_t number) {
    return check->goldens.job->timeline.is_sequence
               ? arena_format(&check->verdict->arena, "frame %zu: ", number)
               : "";
}

static bool check_probe(FrameCheck *check, const Probe *probe, const Image *picture) {
    const Job *job = check->goldens.job;
    size_t pixel = (size_t)probe_coordinate(job, probe, 1) * (size_t)picture->width +
                   (size_t)probe_coordinate(job, probe, 0);
    double steps = picture->depth == 8 ? UINT8_MAX : UINT16_MAX;
    double want[4];
    double got[4];
    bool ok = true;
    for (size_t i = 0; i < 4; i++) {
        double weight = i < 3 && job->setup.alpha == ALPHA_PREMULTIPLIED ? probe->color[3] : 1;
        want[i] = round(fmin(probe->color[i] * weight, 1) * steps) * UINT8_MAX / steps;
        got[i] = round(image_channel(picture, pixel * 4 + i) * steps) * UINT8_MAX / steps;
        ok &= fabs(want[i] - got[i]) <= check->settings.tolerance + 1e-9;
    }
    if (ok || check->failed_probes++ >= MOST_PROBE_MESSAGES)
        return ok;
    verdict_add(check->verdict, &check->verdict->problems, "probe",
                "%sthe probe at (%d, %d) expects RGBA %.5g %.5g %.5g %.5g, and finds %.5g %.5g "
                "%.5g %.5g",
                frame_label(check, (size_t)probe->frame), probe->at[0], probe->at[1], want[0],
                want[1], want[2], want[3], got[0], got[1], got[2], got[3])
        ->at = frame_check_probe_pixel(check, probe);
    return ok;
}

static bool check_probes(FrameCheck *check, const Frame *frame) {
    const TestSettings *test = &check->goldens.job->test;
    bool ok = true;
    for (size_t i = 0; i < test->probes.count; i++) {
        const Probe *probe = &test->probes.items[i];
        if ((size_t)probe->frame == frame->number && !probe->value.count)
            ok &= check_probe(check, probe, &frame->picture);
    }
    // Raw values were checked beforehand.
    const Findings *problems = &check->verdict->problems;
    for (size_t i = 0; check->failed_probes && i < problems->count; i++)
        ok &= !problems->items[i].at || (size_t)problems->items[i].at[2] != frame->number;
    return ok;
}

// All zeros is what a driver leaves when it draws nothing, so even a flat golden cannot drift to
// it.
static bool has_gone_flat(const Image *golden, const Image *picture) {
    static const uint8_t nothing[8];
    return compare_is_flat(picture, FLAT_LEVELS) &&
           (!compare_is_flat(golden, FLAT_LEVELS) ||
            memcmp(picture->pixels, nothing, (size_t)picture->depth / 2) == 0);
}

static void compare_with_golden(const FrameCheck *check, const Frame *frame, FrameResult *result) {
    Arena scratch = {0};
    Image golden = {0};
    Image diff = {0};
    const char *path = pictures_path(check->goldens, frame->number, GOLDEN_ENDING, &scratch);
    inputs_announce(path);
    result->is_missing = !file_exists(path);
    check->drawn[frame->number] = digest_pixels(&frame->picture);
    if (!result->is_missing && image_load(path, &golden, &result->golden_faults)) {
        check->stored[frame->number] = digest_pixels(&golden);
        result->comparison = compare_images(&golden, &frame->picture, &check->settings);
    }
    bool differs = golden.pixels && !result->comparison.match;
    result->has_gone_flat = differs && has_gone_flat(&golden, &frame->picture);
    if (!result->comparison.match && check->out.stem)
        pictures_write(check->out, frame->number, ACTUAL_ENDING, &frame->picture,
                       &result->write_faults);
    if (differs && check->out.stem) {
        diff_picture_init(&diff, &golden, &frame->picture, &check->settings);
        pictures_write(check->out, frame->number, DIFF_ENDING, &diff, &result->write_faults);
    }
    image_finish(&diff);
    image_finish(&golden);
    arena_finish(&scratch);
}

static void process_frame(void *context, Frame *frame) {
    const FrameCheck *check = context;
    FrameResult result = {.is_flat = compare_is_flat(&frame->picture, 0)};
    if (check->goldens.job->test.golden)
        compare_with_golden(check, frame, &result);
    else
        result.comparison.match = true;
    text_append(&frame->bytes, &result, sizeof result);
}

static void note_colors(FrameCheck *check, const Frame *frame, bool is_flat) {
    check->has_colors |= !is_flat;
    for (size_t i = 0; i < 4; i++) {
        if (!frame->number)
            check->first_color[i] = image_channel(&frame->picture, i);
        check->has_colors |= check->first_color[i] != image_channel(&frame->picture, i);
    }
}

static FailedFrame describe_frame(const FrameCheck *check, size_t number, const Comparison *found) {
    Arena *arena = &check->verdict->arena;
    FailedFrame frame = {.number = number,
                         .time = job_frame_time(check->goldens.job, number),
                         .is_compared = found->expected_size[0] > 0,
                         .comparison = *found};
    if (frame.is_compared)
        frame.expected = pictures_path(check->goldens, number, GOLDEN_ENDING, arena);
    if (check->out.stem)
        frame.actual = pictures_path(check->out, number, ACTUAL_ENDING, arena);
    if (check->out.stem && frame.is_compared && !found->match)
        frame.diff = pictures_path(check->out, number, DIFF_ENDING, arena);
    return frame;
}

static void note_difference(FrameCheck *check, size_t number, const Comparison *found) {
    bool is_worst =
        found->has_flip ? found->flip > check->most_flip : found->pixels > check->most_pixels;
    if (is_worst)
        check->worst = (FailedFrame){.number = number, .comparison = *found};
    check->differing++;
    check->most_pixels = MAX(check->most_pixels, found->pixels);
    check->most_levels = fmax(check->most_levels, found->max);
    check->most_flip = fmax(check->most_flip, found->flip);
}

// Only the first of each kind of problem is put into words.
static void note_mismatch(FrameCheck *check, size_t number, const FrameResult *result) {
    Verdict *verdict = check->verdict;
    Findings *problems = &verdict->problems;
    check->needs_golden[number] = true;
    if (result->is_missing) {
        if (!check->missing++)
            verdict_add(verdict, problems, "missing", "missing golden: %s",
                        pictures_path(check->goldens, number, GOLDEN_ENDING, &verdict->arena));
    } else if (result->golden_faults.errors) {
        const DiagEntry *fault = &result->golden_faults.entries.items[0];
        if (!check->unreadable++)
            verdict_add(verdict, problems, "unreadable", "unreadable golden: %s: %s",
                        fault->place.path, fault->message);
    } else if (!result->comparison.same_size) {
        if (!check->resized++)
            verdict_add(
                verdict, problems, "size", "%s%s", frame_label(check, number),
                comparison_describe(&verdict->arena, &result->comparison, &check->settings));
    } else {
        note_difference(check, number, &result->comparison);
        if (result->has_gone_flat && !check->gone_flat++)
            verdict_add(verdict, problems, "flat", "%sthe picture has gone flat: it is one colour",
                        frame_label(check, number));
    }
}

static void commit_frame(void *context, Frame *frame) {
    FrameCheck *check = context;
    Verdict *verdict = check->verdict;
    FrameResult *result = (FrameResult *)frame->bytes.data;
    bool probes_hold = check_probes(check, frame);
    note_colors(check, frame, result->is_flat);
    if (!result->comparison.match)
        note_mismatch(check, frame->number, result);
    else if (!probes_hold && check->out.stem)
        pictures_write(check->out, frame->number, ACTUAL_ENDING, &frame->picture, &verdict->output);
    if ((!result->comparison.match || !probes_hold) &&
        verdict->failed_count++ < VERDICT_MOST_FRAMES)
        *LIST_PUSH(&verdict->arena, &verdict->frames) =
            describe_frame(check, frame->number, &result->comparison);
    diag_merge(&verdict->output, &result->write_faults);
    diag_finish(&result->golden_faults);
    diag_finish(&result->write_faults);
}

static void count_goldens(FrameCheck *check) {
    const Job *job = check->goldens.job;
    size_t count = job->timeline.frame_count;
    Arena scratch = {0};
    if (job->test.golden && job->timeline.is_sequence) {
        inputs_announce(check->goldens.stem);
        check->extra = pictures_list_frames(check->goldens, count, GOLDEN_ENDING, &scratch).count;
    }
    arena_finish(&scratch);
    size_t present = count - check->missing + check->extra;
    if (check->extra || (check->missing && present))
        verdict_add(check->verdict, &check->verdict->problems, "frames",
                    "the job has %zu frame%s, and %s/ has %zu", count, plural(count),
                    check->goldens.stem, present);
}

static void describe_differences(FrameCheck *check) {
    Verdict *verdict = check->verdict;
    Arena *arena = &verdict->arena;
    const FailedFrame *worst = &check->worst;
    const char *lead = check->differing > 1
                           ? arena_format(arena, "%zu of %zu frames differ; the worst is ",
                                          check->differing, verdict->frame_count)
                           : "";
    verdict_add(verdict, &verdict->problems, "pixels", "%s%s%s", lead,
                frame_label(check, worst->number),
                comparison_describe(arena, &worst->comparison, &check->settings));
    FailedFrame *last = &verdict->frames.items[verdict->frames.count - 1];
    if (worst->number > last->number)
        *last = describe_frame(check, worst->number, &worst->comparison);
    if (!frame_check_only_differs(check))
        return;
    verdict->passes_with =
        worst->comparison.has_flip
            ? arena_format(arena, "\"max_flip\": %g", compare_passing_flip(check->most_flip))
            : arena_format(arena, "\"tolerance\": %g or \"max_pixels\": %zu",
                           compare_passing_tolerance(check->most_levels), check->most_pixels);
}

bool frame_check_only_differs(const FrameCheck *check) {
    return check->differing && !check->failed_probes && !check->missing && !check->unreadable &&
           !check->resized && !check->gone_flat && !check->extra;
}

bool frame_check_run(FrameCheck *check, Renderer *renderer) {
    Verdict *verdict = check->verdict;
    size_t count = verdict->frame_count;
    check->settings = job_compare_settings(check->goldens.job, &verdict->arena);
    check->needs_golden = ARENA_NEW(&verdict->arena, bool, count);
    check->drawn = ARENA_NEW(&verdict->arena, uint64_t, count);
    check->stored = ARENA_NEW(&verdict->arena, uint64_t, count);
    FrameSink sink = {check, process_frame, commit_frame, check->threads};
    size_t step = check->stops_early ? 1 : count;
    bool ok = true;
    for (size_t first = 0; ok && first < count && !verdict->failed_count; first += step)
        ok = frames_render(renderer, (FrameRange){first, step}, &sink, &verdict->diag);
    if (ok)
        count_goldens(check);
    if (ok && check->differing)
        describe_differences(check);
    return ok;
}

static void write_golden(void *context, Frame *frame) {
    const FrameCheck *check = context;
    const Job *job = check->goldens.job;
    size_t number = frame->number;
    if (digest_pixels(&frame->picture) != check->drawn[number])
        diag_error(&frame->diag, IN_FILE(job->path),
                   "a second drawing of frame %zu is not the same as the first, so it is not taken "
                   "as a golden; `glbake check --portability` looks for undefined values",
                   number);
    else if (pictures_write(check->goldens, number, GOLDEN_ENDING, &frame->picture, &frame->diag))
        check->stored[number] = check->drawn[number];
}

bool frame_check_accept(FrameCheck *check, Renderer *renderer) {
    Verdict *verdict = check->verdict;
    FrameSink sink = {check, write_golden, NULL, check->threads};
    for (size_t first = 0; first < verdict->frame_count; first++) {
        size_t count = 0;
        while (first + count < verdict->frame_count && check->needs_golden[first + count])
            count++;
        if (count && !frames_render(renderer, (FrameRange){first, count}, &sink, &verdict->output))
            return false;
        verdict->written_count += count;
        first += count;
    }
    return true;
}
