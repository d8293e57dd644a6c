// Frames to a video or a GIF, through ffmpeg.
#pragma once

#include "base/process.h"
#include "post/resolve.h"
#include "video/sequence.h"

typedef enum VideoFormat { VIDEO_MP4, VIDEO_WEBM, VIDEO_MOV, VIDEO_GIF } VideoFormat;

// The part of a video whose sound goes with the frames.
typedef struct Sound {
    const Sequence *sequence; // NULL for none
    double start;             // in seconds, from its first frame
} Sound;

typedef struct VideoSettings {
    VideoFormat format;
    Place place;
    Image header;
    AlphaMode alpha;
    bool is_opaque; // every frame is known to be
    double fps;
    size_t frame_count; // 0 if it is not known
    Sound sound;
} VideoSettings;

typedef struct VideoWriter {
    VideoSettings settings;
    Process ffmpeg;
    int frames; // the pipe to it
    Image held; // of a GIF, the latest frame, which depends on the next
} VideoWriter;

// ffmpeg writes to the descriptor. On failure there is nothing to close.
bool video_writer_open(VideoWriter *writer, const VideoSettings *settings, int descriptor,
                       Diag *diag);

// Safe on any thread: turns a picture into the one that video_writer_add takes.
void video_writer_convert(const VideoWriter *writer, Image *picture);

// It may take the pixels, and zero the picture.
bool video_writer_add(VideoWriter *writer, Image *converted, Diag *diag);

// Waits for the file to be whole if `keeps`, and otherwise stops ffmpeg. Returns whether it is.
bool video_writer_close(VideoWriter *writer, bool keeps, Diag *diag);
