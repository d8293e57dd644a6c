// Draws a job and holds each frame to its probes and its golden.
#pragma once

#include "render/frames.h"
#include "suite/goldens.h"
#include "suite/verdict.h"

// Fill in the first group, and zero the rest.
typedef struct FrameCheck {
    Verdict *verdict;
    PictureSet goldens;
    PictureSet out; // for the pictures of failed frames; with no stem, nothing is written
    int threads;
    bool stops_early; // at the first frame that fails

    CompareSettings settings; // the job's, at its scale
    bool *needs_golden;       // for each frame
    uint64_t *drawn, *stored; // digests of each frame's pixels, and of its golden's or 0
    size_t failed_probes, missing, unreadable, resized, gone_flat, differing, extra;
    size_t most_pixels;
    double most_levels, most_flip;
    FailedFrame worst;
    bool has_colors; // the frames are not all one colour
    float first_color[4];
} FrameCheck;

// They report probes that lie outside the job's pictures, and rectangles that leave no pixel.
bool frame_check_validate_probes(const Job *job, Diag *diag);
bool frame_check_validate_ignore(const Job *job, Diag *diag);

// For a Finding's `at`.
const int *frame_check_probe_pixel(const FrameCheck *check, const Probe *probe);

// Adds what it finds to the verdict. False if the job could not be drawn.
bool frame_check_run(FrameCheck *check, Renderer *renderer);

// True if pixels differ from sound goldens, and nothing else is wrong.
bool frame_check_only_differs(const FrameCheck *check);

// After a run: draws the frames that need a golden again, and stores each that comes out the same.
bool frame_check_accept(FrameCheck *check, Renderer *renderer);
