// A job's file, parsed, with what it extends laid under it. It stands for one job for each case.
#pragma once

#include "glsl/condition.h"
#include "job/cases.h"
#include "post/resolve.h"

// One --set, or one of its short forms.
typedef struct Override {
    const char *path, *value;
    const char *option; // as typed, for messages
} Override;

typedef LIST(Override) Overrides;

// Whether it sets that key of the job, or something below it.
bool override_is_under(const Override *override, const char *key);
bool override_changes_cases(const Override *override);
bool override_is_setting(const Override *override); // of how the job is judged

// What the command line adds to every job. Zeroed, it adds nothing.
typedef struct JobOptions {
    Overrides overrides;
    double scale; // 0 stands for 1
    StringList include_dirs, defines;
    Overrides uniforms;  // from -u; a path is a uniform's name
    StringList pictures; // from -i
    const char *dialect;
    const char *case_glob;
    bool is_discovered;      // a shader then takes _defaults.json and the test card
    bool takes_expectations; // a job that has no picture, only test.expect, is no fault
    // Each frame is drawn once, in order. So -i may be a pipe, a very long video, or pictures of
    // several sizes.
    bool streams_frames;
    AlphaMode usual_alpha; // for a job that does not say
    unsigned maps;         // see Stage
    Truth *has_entry;      // see Load

    // See Inputs.
    const Source *substitute;
    FileView *view;
    bool reads_embedded_files;
} JobOptions;

typedef struct JobFile {
    Arena arena;
    const JobOptions *options;
    const char *path; // as messages name it
    const char *name; // the file's, less folder and extension
    Inputs inputs;    // this file, and those that it extends
    Value root;
    bool is_imported; // it is a shader, or in some other program's format
    bool is_discovered;
    Diag faults; // that left the tree whole; they are reported with each case's own
    Cases cases;
    LIST(size_t) chosen; // the cases that --case lets through; it may be none
} JobFile;

// `path` is a JSON file, a fragment shader, "-" for standard input, or NULL for a job with no
// keys but the options'. The options must outlive
// the result. NULL after reporting why not.
JobFile *job_file_create(const char *path, const JobOptions *options, Diag *diag);
void job_file_destroy(JobFile *file);

// The tree of the `index`th chosen case, with the command line's overrides.
bool job_file_build_tree(const JobFile *file, size_t index, Reader *reader, Value *root);

// The tree of another job's file, with what it extends laid under it.
bool job_file_read_tree(Reader *reader, const Source *source, Value *root);

// "" for a job with no cases, else such as "@fog".
const char *job_file_case_suffix(const JobFile *file, size_t index, Arena *arena);

// Reports a --case that let nothing through, with the names that there are.
bool job_file_check_chosen(const JobFile *file, Diag *diag);
