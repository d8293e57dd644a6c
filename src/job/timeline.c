// The times of a job's frames.
#include "job/job_table.h"

#include "base/limits.h"

static bool read_listed_times(JobKeys *keys, Reader *reader) {
    static const Param one_time = {.type = PARAM_NUMBER};
    static const Param many_times = {.type = PARAM_LIST,
                                     .item = &one_time,
                                     .item_size = sizeof(double),
                                     .min = 1,
                                     .max = LIMIT_FRAMES};
    Timeline *timeline = &keys->job.timeline;
    timeline->is_sequence = keys->time.value->kind == VALUE_LIST;
    bool ok = timeline->is_sequence ? param_read(reader, keys->time, &many_times, &timeline->listed)
                                    : param_read(reader, keys->time, &one_time, &timeline->start);
    timeline->frame_count = ok && timeline->is_sequence ? timeline->listed.count : 1;
    return ok;
}

static bool follow_input(Job *job, bool streams_frames, Diag *diag) {
    Timeline *timeline = &job->timeline;
    const Sequence *input = timeline->input;
    double fps = job->setup.fps;
    timeline->is_sequence = true;
    timeline->is_open_ended = input->frame_count == SEQUENCE_ENDLESS;
    double length = (double)input->frame_count / (input->fps > 0 ? input->fps : fps);
    double count =
        timeline->is_open_ended ? LIMIT_INPUT_FRAMES
        : input->fps > 0
            ? ceil((length - timeline->start) * fps - SEQUENCE_FRAME_EPSILON)
            : (double)input->frame_count - setup_frame_number(&job->setup, timeline->start);
    int limit = streams_frames ? LIMIT_INPUT_FRAMES : LIMIT_FRAMES;
    if (count > limit)
        return diag_error(diag, IN_FILE(input->path), "this makes %.15g frames; the limit is %d",
                          count, limit);
    if (count < 1)
        return diag_error(diag, IN_FILE(input->path),
                          "this ends at %.6g seconds, and the job starts at %.15g", length,
                          timeline->start);
    timeline->frame_count = (size_t)count;
    return true;
}

bool timeline_read(JobKeys *keys, Reader *reader, Field root, const JobOptions *options) {
    Timeline *timeline = &keys->job.timeline;
    SceneSetup *setup = &keys->job.setup;
    const Sequence *input = timeline->input;
    // A video of one frame is a still.
    bool input_moves = input && (input->frame_count > 1 || input->headers);
    if (input_moves && input->fps > 0 && !field_has(root, "fps"))
        setup->fps = input->fps;
    bool has_duration = field_has(root, "duration");
    Field length = field_member(reader->arena, root, has_duration ? "duration" : "frames");
    if (field_has(root, "time") + field_has(root, "frames") + has_duration > 1)
        return field_key_error(reader->diag, length,
                               "give only one of \"time\", \"frames\" and \"duration\"");
    if (!length.value && !field_has(root, "time") && input_moves && setup->fps > 0)
        return follow_input(&keys->job, options->streams_frames, reader->diag);
    if (!length.value) {
        if (timeline->start != 0 && !field_has(root, "time"))
            field_warning(
                reader->diag, field_member(reader->arena, root, "start"),
                "has no effect without \"frames\" or \"duration\"; a still takes \"time\"");
        return read_listed_times(keys, reader);
    }
    double count = has_duration ? setup_frame_number(setup, keys->duration) : keys->frames;
    if (count > LIMIT_FRAMES)
        return field_error(reader->diag, length, "this makes %.15g frames; the limit is %d", count,
                           LIMIT_FRAMES);
    if (count < 1 && keys->duration > 0 && setup->fps > 0)
        return field_error(reader->diag, length,
                           "%.15g seconds at %.15g fps is less than one frame", keys->duration,
                           setup->fps);
    timeline->is_sequence = true;
    timeline->frame_count = (size_t)count;
    return true;
}

double job_frame_time(const Job *job, size_t frame) {
    const Timeline *timeline = &job->timeline;
    return timeline->listed.count ? timeline->listed.items[frame]
                                  : timeline->start + (double)frame / job->setup.fps;
}

double job_frame_interval(const Job *job, size_t frame) {
    size_t count = job->timeline.listed.count;
    if (count < 2)
        return 1 / job->setup.fps;
    size_t next = frame + 1 < count ? frame + 1 : count - 1;
    return job_frame_time(job, next) - job_frame_time(job, next - 1);
}

size_t job_input_frame(const Job *job, size_t frame) {
    double time = job_frame_time(job, frame);
    return sequence_frame_at(job->timeline.input, time, setup_frame_number(&job->setup, time));
}

// A job that follows its input may go on past the limit on frames, but cannot jump there.
double timeline_latest(const Job *job) {
    const Timeline *timeline = &job->timeline;
    size_t count = timeline->is_open_ended ? 1 : timeline->frame_count;
    double latest = -INFINITY;
    for (size_t i = 0; i < count && i < LIMIT_FRAMES && job->setup.fps > 0; i++)
        latest = fmax(latest, job_frame_time(job, i));
    return latest;
}
