// A picture that changes with time: a folder, numbered files, a video, an animation or a pipe.
// This is what is known of it once a job has loaded. player.h reads its frames.
#pragma once

#include "base/inputs.h"
#include "image/image.h"

// For a pipe, whose length is not known until it ends.
#define SEQUENCE_ENDLESS SIZE_MAX

// In frames. A time that is meant to be a frame's first instant may fall just short of it.
#define SEQUENCE_FRAME_EPSILON 1e-4

typedef struct Sequence {
    const struct SequenceKind *kind;
    const char *path;
    Image header; // of the frames that may be read; it has no pixels
    size_t frame_count;
    double fps; // 0 if it has no rate of its own, and shows one picture in each of the job's frames

    Sources files;             // one for each frame, or one for them all
    const Image *headers;      // of each, if the frames are files
    bool has_named_frames;     // it is a folder
    const struct Video *video; // NULL unless ffmpeg reads it
} Sequence;

// Reads what a path names. A still gives only `still`, and a sequence only `sequence`. If the path
// cannot be read, `why` is set and nothing is reported.
typedef struct PictureFound {
    const Source *still;
    Sequence *sequence;
    const char *why;
} PictureFound;

PictureFound sequence_find(Inputs *inputs, const char *path, Diag *diag);

// Bare 8-bit RGBA frames on standard input.
Sequence *sequence_of_standard_input(Arena *arena, int width, int height);

// Which frame it shows at `time`, in the job's frame `job_frame`. It repeats, unless it is a pipe.
size_t sequence_frame_at(const Sequence *sequence, double time, double job_frame);

// The size of one frame. Only files may differ from `header`.
Image sequence_frame_header(const Sequence *sequence, size_t frame);

// Reports the first frame that does.
bool sequence_check_sizes(const Sequence *sequence, Diag *diag);
