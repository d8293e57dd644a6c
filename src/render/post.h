// The steps of a job's "finish" that follow drawing.
#pragma once

#include "gl/target.h"
#include "job/job.h"
#include "post/float_image.h"

// The `index`th moment that a frame with motion blur is the mean of. Each has the frame's own
// number, so feedback passes take one step for them all.
Scene post_moment(const Job *job, const Scene *frame, int index);

// Adds a drawn moment to the image, which is of the target's size.
void post_add_moment(const Job *job, const Scene *frame, const Target *target, FloatImage *image);

// The steps that change the outline of an image of the job's size: the edge fade and pixel art.
void post_change_outline(const Job *job, const Scene *frame, bool is_data, FloatImage *image);

// Turns the image, which is spoilt, into a picture of the job's size.
void post_make_picture(const Job *job, const Scene *frame, FloatImage *image, Image *picture);
