// The maps of a frame, from their drawing to floats of the picture's size. They stay premultiplied,
// and of the job's "finish" they get only what changes the effect's outline.
#pragma once

#include "gl/target.h"
#include "job/job.h"

// Adds one drawn moment to a map of floats.
void map_add_moment(const Job *job, const Target *target, Image *map);

// After the last moment. Alpha is then the map's cover, in the emissive map too.
void map_make_picture(const Job *job, const Scene *frame, Channel channel, Image *map);
