// One job with every value checked and every file read. Making one needs no GL, and drawing never
// changes it.
#pragma once

#include "job/job_file.h"
#include "job/post_settings.h"
#include "job/sheet_settings.h"
#include "job/test_settings.h"
#include "layers/layer.h"

#include <cJSON.h>

typedef struct Timeline {
    PARAM_ITEMS(double) listed; // empty if the frames are evenly spaced
    double start;
    size_t frame_count;
    bool is_sequence;      // false for a still
    const Sequence *input; // the first that -i gives, or NULL
    bool is_open_ended;    // it ends when its input does, and `frame_count` is only a limit
} Timeline;

typedef struct Job {
    SceneSetup setup;
    Track background;
    Timeline timeline;
    PARAM_ITEMS(Layer *) layers;
    PostSettings post;
    TestSettings test;
    SheetSettings sheet;

    const char *path;        // of its file
    const char *name;        // the file's name, then the case's suffix
    const char *case_suffix; // "" or such as "@fog"
    double scale;
    int width, height; // of the pictures that it makes
    DesktopNeed desktop_need;
    bool has_depth;
    bool is_lone_shader; // one shader layer whose output is the picture
    Variation variation;

    Arena arena;
    Value root;    // with its case and the overrides applied
    Inputs inputs; // every file that it rests on, its own first
    Load load;
} Job;

// The file's `index`th chosen case. The file must outlive the job. NULL after reporting all faults.
Job *job_create(const JobFile *file, size_t index, Diag *diag);
Job *job_create_varied(const JobFile *file, size_t index, Variation variation, Diag *diag);

// The same case again, for the frames whose input has the size that this frame's has. `original`
// must outlive it.
Job *job_create_for_frame(const JobFile *file, size_t index, const Job *original, size_t frame,
                          Diag *diag);
void job_destroy(Job *job);

double job_frame_time(const Job *job, size_t frame);

// The seconds to the next frame. The last frame goes on as the one before it did.
double job_frame_interval(const Job *job, size_t frame);

// Which frame of the timeline's `input` it shows.
size_t job_input_frame(const Job *job, size_t frame);

// False may only mean that the job does not plainly say so.
bool job_is_surely_opaque(const Job *job);

// Those of its `test` object, with their pixels at its scale.
CompareSettings job_compare_settings(const Job *job, Arena *arena);

// The JSON Schema of a job's file.
cJSON *job_schema_create(void);
