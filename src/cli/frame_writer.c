#include "cli/frame_writer.h"

#include "base/file.h"
#include "cli/show.h"
#include "image/decode.h"

#include <endian.h>
#include <unistd.h>

static const AnimationType *animation_type(const FrameWriter *writer) {
    const Destination *destination = &writer->settings.destination;
    return destination->kind == TO_ANIMATION ? destination->format->animation : NULL;
}

static bool open_animation(FrameWriter *writer, Diag *diag) {
    const WriterSettings *settings = &writer->settings;
    const Job *job = settings->destination.job;
    const Timeline *timeline = &job->timeline;
    Animation *animation = &writer->animation;
    bool has_sound = timeline->is_sequence && !timeline->listed.count;
    animation->compression = settings->compression;
    animation->settings = (VideoSettings){
        .format = settings->destination.format->video,
        .place = IN_FILE(settings->destination.path),
        .header = settings->header,
        .alpha = job->setup.alpha,
        .is_opaque = job_is_surely_opaque(job),
        .fps = job->setup.fps,
        .frame_count = timeline->is_open_ended ? 0 : settings->range.count,
        .sound = {has_sound ? timeline->input : NULL, job_frame_time(job, settings->range.first)}};
    if (!growing_file_open(&animation->file, settings->destination.path, diag))
        return false;
    return animation_type(writer)->open(animation, diag) || frame_writer_close(writer, false, diag);
}

// Files can be written again if a later frame turns out to have alpha. A stream cannot, and a share
// of a sequence never sees the other frames.
static bool must_foresee_alpha(const WriterSettings *settings) {
    const Destination *destination = &settings->destination;
    size_t count = destination->job->timeline.frame_count;
    if (destination_has_many_files(destination))
        return count > 1 && (settings->range.count < count || !settings->can_reread);
    return destination->kind == TO_STANDARD_OUTPUT && settings->range.count > 1;
}

bool frame_writer_open(FrameWriter *writer, const WriterSettings *settings, Diag *diag) {
    const Job *job = settings->destination.job;
    *writer = (FrameWriter){.settings = *settings};
    writer->has_alpha = must_foresee_alpha(settings) && !job_is_surely_opaque(job);
    progress_init(&writer->progress, job->name, "frames",
                  job->timeline.is_open_ended ? PROGRESS_NO_TOTAL : settings->range.count);
    if (settings->is_raw)
        file_widen_pipe(STDOUT_FILENO);
    return !animation_type(writer) || open_animation(writer, diag);
}

static void to_little_endian(Image *picture) {
    size_t size = image_size(picture);
    for (size_t i = 0; picture->depth == 16 && i < size / 2; i++)
        ((uint16_t *)picture->pixels)[i] = htole16(((uint16_t *)picture->pixels)[i]);
    for (size_t i = 0; picture->depth == 32 && i < size / 4; i++)
        ((uint32_t *)picture->pixels)[i] = htole32(((uint32_t *)picture->pixels)[i]);
}

static bool encode_picture(FrameWriter *writer, Frame *frame, Place place) {
    const WriterSettings *settings = &writer->settings;
    if (settings->destination.format->encode)
        return settings->destination.format->encode(&frame->picture, settings->compression, place,
                                                    &frame->bytes, &frame->diag);
    if (!writer->has_alpha && !image_is_opaque(&frame->picture))
        writer->has_alpha = true;
    frame->lacks_alpha = !writer->has_alpha;
    image_encode_png_channels(&frame->picture, frame->lacks_alpha ? 3 : 4, settings->compression,
                              &frame->bytes);
    return true;
}

static void write_file(FrameWriter *writer, Frame *frame) {
    const WriterSettings *settings = &writer->settings;
    Arena scratch = {0};
    const char *path = destination_frame_path(&settings->destination, frame->number, &scratch);
    // The names of any other job's frames have been checked before it began.
    bool is_spared = !settings->destination.job->timeline.is_open_ended ||
                     input_set_spares(settings->spared, path, "choose another -o", &frame->diag);
    if (is_spared && encode_picture(writer, frame, IN_FILE(path)))
        file_write(path, frame->bytes.data, frame->bytes.length, &frame->diag);
    text_finish(&frame->bytes);
    arena_finish(&scratch);
}

static void process_frame(void *context, Frame *frame) {
    FrameWriter *writer = context;
    const WriterSettings *settings = &writer->settings;
    if (settings->keeps_middle &&
        frame->number ==
            settings->range.first +
                (settings->destination.job->timeline.is_open_ended ? 0 : settings->range.count / 2))
        show_keep(&writer->middle, &frame->picture);
    if (settings->is_raw)
        to_little_endian(&frame->picture);
    else if (animation_type(writer))
        animation_type(writer)->encode(&writer->animation, frame);
    else if (settings->destination.kind == TO_STANDARD_OUTPUT)
        encode_picture(writer, frame, NOWHERE);
    else
        write_file(writer, frame);
}

static void commit_frame(void *context, Frame *frame) {
    FrameWriter *writer = context;
    if (writer->settings.is_raw)
        file_write_standard_output(frame->picture.pixels, image_size(&frame->picture),
                                   &frame->diag);
    else if (animation_type(writer))
        animation_type(writer)->add(&writer->animation, frame);
    else if (writer->settings.destination.kind == TO_STANDARD_OUTPUT)
        file_write_standard_output(frame->bytes.data, frame->bytes.length, &frame->diag);
    if (frame->lacks_alpha)
        writer->end_of_rgb = frame->number + 1;
    writer->written++;
    progress_advance(&writer->progress);
}

FrameSink frame_writer_sink(FrameWriter *writer) {
    return (FrameSink){writer, process_frame, commit_frame, writer->settings.threads};
}

static bool reread_frame(void *context, Frame *frame, Diag *diag) {
    const FrameWriter *writer = context;
    Arena scratch = {0};
    bool ok =
        image_load(destination_frame_path(&writer->settings.destination, frame->number, &scratch),
                   &frame->picture, diag);
    arena_finish(&scratch);
    return ok;
}

static void rewrite_frame(void *context, Frame *frame) {
    write_file(context, frame);
}

static bool give_alpha_to_earlier_files(FrameWriter *writer, Diag *diag) {
    const WriterSettings *settings = &writer->settings;
    if (!writer->has_alpha || !writer->end_of_rgb ||
        !destination_has_many_files(&settings->destination) || !settings->can_reread)
        return true;
    FrameSource source = {writer, reread_frame, image_size(&settings->header)};
    FrameRange range = {settings->range.first, writer->end_of_rgb - settings->range.first};
    return frames_pass(&source, range, &(FrameSink){writer, rewrite_frame, NULL, settings->threads},
                       diag);
}

bool frame_writer_close(FrameWriter *writer, bool keeps, Diag *diag) {
    if (animation_type(writer))
        keeps = growing_file_close(&writer->animation.file,
                                   animation_type(writer)->close(&writer->animation, keeps, diag),
                                   diag);
    progress_hide(&writer->progress);
    return keeps && give_alpha_to_earlier_files(writer, diag);
}
