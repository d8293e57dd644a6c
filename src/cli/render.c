#include "base/limits.h"
#include "base/machine.h"
#include "cli/common_options.h"
#include "cli/frame_writer.h"
#include "cli/show.h"

#include <unistd.h>

enum { EVERY_FRAME = -1, DEPTH_OF_FORMAT = -1 };

typedef struct RenderOptions {
    JobOptions job;
    DriverOptions driver;
    const char *output;
    int frame, threads, depth_choice;
    Compression compression;
    Shard shard;
    bool raw, clean, watch, show;
} RenderOptions;

static const Option output_options[] = {
    {OPTION("output", RenderOptions, output, TEXT, "OUT",
            "DIR/, 'name_%03d.png', - for standard output, or a .png, .apng, .webp, .exr, .mp4, "
            ".webm, .mov or .gif"),
     .letter = 'o'},
    {OPTION("frame", RenderOptions, frame, INT, "I", "only this frame of a sequence, as a still"),
     .max = LIMIT_INPUT_FRAMES - 1},
    {OPTION("shard", RenderOptions, shard, CUSTOM, "I/N", "only the Ith of N shares of the frames"),
     .parse = shard_parse},
    {OPTION("raw", RenderOptions, raw, FLAG, NULL, "with -o -, bare RGBA, top row first")},
    {OPTION("compression", RenderOptions, compression, CHOICE, "KIND", "fast (default) or small"),
     .choices = compression_names},
    {OPTION("bit-depth", RenderOptions, depth_choice, CHOICE, "BITS",
            "8 (default), 16, or 32 for unclamped floats"),
     .choices = (const char *const[]){"8", "16", "32", NULL}},
    {OPTION("alpha", RenderOptions, job.overrides, OVERRIDE, "FORM",
            "straight, premultiplied or stored"),
     .job_key = "alpha"},
    {OPTION("clean", RenderOptions, clean, FLAG, NULL, "remove frames left from a longer run")},
    {OPTION("threads", RenderOptions, threads, INT, "N",
            "threads that draw and encode (default: one a core)"),
     .letter = 'j', .min = 1, .max = 1024},
    {WATCH_OPTION(RenderOptions, watch)},
    {OPTION("show", RenderOptions, show, FLAG, NULL, "also show the middle frame in the terminal")},
    {0},
};

// One case on its way out.
typedef struct Case {
    const RenderOptions *options;
    const JobFile *file;
    size_t index;
    Job *job;
    WriterSettings output;
} Case;

static int chosen_depth(const RenderOptions *options) {
    return options->depth_choice == DEPTH_OF_FORMAT
               ? destination_format(options->output)->least_depth
               : 8 << options->depth_choice;
}

static bool choose_range(Case *self, Diag *diag) {
    const RenderOptions *options = self->options;
    const Job *job = self->job;
    size_t count = job->timeline.frame_count;
    if (options->frame != EVERY_FRAME && (size_t)options->frame >= count)
        return diag_error(diag, NOWHERE, "--frame %d: the frames of %s are 0 to %zu",
                          options->frame, job->path, count - 1);
    FrameRange *range = &self->output.range;
    *range = shard_range(options->shard, options->frame == EVERY_FRAME ? count : 1);
    range->first += options->frame == EVERY_FRAME ? 0 : (size_t)options->frame;
    if (options->shard.count > 1 && job->timeline.is_open_ended)
        return diag_error(diag, NOWHERE,
                          "--shard must know how many frames there are; add --frames N");
    return self->output.destination.kind != TO_ANIMATION || options->shard.count <= 1 ||
           diag_error(diag, NOWHERE, "one %s holds all the frames, so it cannot take --shard",
                      self->output.destination.format->extension);
}

static bool check_spares_inputs(const Case *self, Diag *diag) {
    const WriterSettings *output = &self->output;
    size_t count =
        destination_has_many_files(&output->destination) && !self->job->timeline.is_open_ended
            ? output->range.count
            : 1;
    bool ok = true;
    for (size_t i = 0; i < count && ok && output->destination.kind != TO_STANDARD_OUTPUT; i++) {
        Arena scratch = {0};
        const char *path =
            destination_frame_path(&output->destination, output->range.first + i, &scratch);
        ok = input_set_spares(output->spared, path, "choose another -o", diag);
        arena_finish(&scratch);
    }
    return ok;
}

static bool plan_output(Case *self, Diag *diag) {
    const RenderOptions *options = self->options;
    Job *job = self->job;
    DestinationRequest request = {.output = options->output,
                                  .is_still =
                                      !job->timeline.is_sequence || options->frame != EVERY_FRAME,
                                  .has_siblings = self->file->chosen.count > 1};
    const FileFormat *format = destination_format(options->output);
    return destination_choose(&self->output.destination, job, request, &job->arena, diag) &&
           choose_range(self, diag) && check_spares_inputs(self, diag) &&
           (!format->check ||
            format->check(job->width, job->height, IN_FILE(options->output), diag));
}

static bool handle_left_frames(const Case *self, size_t frame_count, Diag *diag) {
    const WriterSettings *output = &self->output;
    if (output->destination.kind != TO_NUMBERED_FILES || !self->job->timeline.is_sequence)
        return true;
    StringList left = destination_find_frames(&output->destination, output->spared, frame_count,
                                              &self->job->arena);
    if (left.count && !self->options->clean)
        diag_warning(
            diag, IN_FILE(left.items[0]),
            "%zu frame%s left from a longer run would end up in a video; --clean removes %s",
            left.count, plural(left.count), left.count == 1 ? "it" : "them");
    bool ok = true;
    for (size_t i = 0; i < left.count && ok && self->options->clean; i++)
        ok = file_remove(left.items[i], diag);
    return ok;
}

static Image input_header(const Job *job, size_t frame) {
    const Sequence *input = job->timeline.input;
    return input ? sequence_frame_header(input, job_input_frame(job, frame)) : (Image){0};
}

// The first frames of the range whose inputs have one size.
static FrameRange take_run(const Job *job, FrameRange *range) {
    Image first = input_header(job, range->first);
    FrameRange run = {range->first,
                      job->timeline.input && job->timeline.input->headers ? 1 : range->count};
    for (; run.count < range->count; run.count++) {
        Image next = input_header(job, run.first + run.count);
        if (!image_has_size_of(&next, &first))
            break;
    }
    *range = (FrameRange){run.first + run.count, range->count - run.count};
    return run;
}

static bool check_frame_fits(const Case *self, const Image *header, size_t frame, Diag *diag) {
    const Image *first = &self->output.header;
    const Job *job = self->job;
    return image_has_size_of(header, first) ||
           !(self->options->raw || self->output.destination.kind == TO_ANIMATION) ||
           diag_error(
               diag, IN_FILE(job->timeline.input->files.items[job_input_frame(job, frame)]->path),
               "this gives a frame of %d x %d after one of %d x %d, and -o %s takes one size; add "
               "--size",
               header->width, header->height, first->width, first->height, self->options->output);
}

// The writer is opened once the first run has compiled.
static bool draw_run(Case *self, FrameRange run, RenderContext *render_context, FrameWriter *writer,
                     bool *is_open, Diag *diag) {
    const Sequence *input = self->job->timeline.input;
    Image wanted = input_header(self->job, run.first);
    bool needs_own_job = input && !image_has_size_of(&wanted, &input->header);
    Job *own = needs_own_job
                   ? job_create_for_frame(self->file, self->index, self->job, run.first, diag)
                   : NULL;
    const Job *job = needs_own_job ? own : self->job;
    Renderer *renderer =
        job ? renderer_create(render_context, job, chosen_depth(self->options), diag) : NULL;
    Image header = renderer ? renderer_header(renderer) : (Image){0};
    if (renderer && !*is_open) {
        self->output.header = header;
        *is_open = frame_writer_open(writer, &self->output, diag);
    }
    FrameSink sink = frame_writer_sink(writer);
    bool ok = renderer && *is_open && check_frame_fits(self, &header, run.first, diag) &&
              frames_render(renderer, run, &sink, diag);
    renderer_destroy(renderer);
    job_destroy(own);
    return ok;
}

static bool check_pipe_length(const Case *self, size_t written, Diag *diag) {
    const Timeline *timeline = &self->job->timeline;
    if (!timeline->is_open_ended || (written && written < timeline->frame_count))
        return true;
    return written ? diag_error(diag, IN_FILE(timeline->input->path),
                                "it has more than the limit of %zu frames", written)
                   : diag_error(diag, IN_FILE(timeline->input->path), "it ends before frame %zu",
                                job_input_frame(self->job, self->output.range.first));
}

static bool write_frames(Case *self, RenderContext *render_context, Diag *diag) {
    const Job *job = self->job;
    FrameWriter writer = {0};
    FrameRange left = self->output.range;
    bool is_open = false;
    bool ok = true;
    do {
        ok = draw_run(self, take_run(job, &left), render_context, &writer, &is_open, diag);
    } while (ok && left.count);
    ok = is_open &&
         frame_writer_close(&writer, ok && check_pipe_length(self, writer.written, diag), diag);
    if (ok && writer.middle.pixels)
        show_picture(&writer.middle, job->setup.alpha == ALPHA_PREMULTIPLIED, diag);
    image_finish(&writer.middle);
    bool has_read_pipe_through = job->timeline.is_open_ended && self->options->frame == EVERY_FRAME;
    return ok &&
           handle_left_frames(
               self, has_read_pipe_through ? writer.written : job->timeline.frame_count, diag);
}

// With no render context, the case is only checked.
static bool render_case(const RenderOptions *options, const JobFile *file, size_t index,
                        InputSet *spared, RenderContext *render_context, Diag *diag) {
    Variation variation = chosen_depth(options) == 32 ? VARIATION_UNCLAMPED : VARIATION_NONE;
    Case self = {options,
                 file,
                 index,
                 job_create_varied(file, index, variation, diag),
                 {.spared = spared,
                  .compression = options->compression,
                  .threads = options->threads ? options->threads : machine_cores(),
                  .is_raw = options->raw,
                  .can_reread = !options->watch,
                  .keeps_middle = options->show}};
    if (self.job)
        input_set_add_all(spared, &self.job->inputs);
    bool ok = self.job && plan_output(&self, diag) &&
              (!render_context || write_frames(&self, render_context, diag));
    job_destroy(self.job);
    return ok;
}

static bool check_depth(const RenderOptions *options, Diag *diag) {
    const FileFormat *format = destination_format(options->output);
    int depth = chosen_depth(options);
    if (options->raw || (depth >= format->least_depth && depth <= format->most_depth))
        return true;
    return depth == 32
               ? diag_error(diag, NOWHERE,
                            "--bit-depth 32 goes to --raw -o -, -o FILE.exr or -o 'DIR/%%04d.exr'")
               : diag_error(diag, NOWHERE, "--bit-depth %d: glbake writes %s with %d bits", depth,
                            format->extension, format->most_depth);
}

static bool check_usage(const RenderOptions *options, Diag *diag) {
    bool is_piped = string_equals(options->output, "-");
    if (options->raw && !is_piped)
        return diag_error(diag, NOWHERE, "--raw writes to standard output; add -o -");
    if (is_piped && isatty(STDOUT_FILENO))
        return diag_error(diag, NOWHERE,
                          "-o - would write binary data to the terminal; redirect it");
    return check_depth(options, diag);
}

static ExitStatus run_render(void *parsed, StringList operands, Diag *diag) {
    RenderOptions *options = parsed;
    // OpenEXR's readers take colour to be premultiplied.
    if (destination_format(options->output)->least_depth == 32)
        options->job.usual_alpha = ALPHA_PREMULTIPLIED;
    JobFile *file =
        check_usage(options, diag) ? job_file_create(operands.items[0], &options->job, diag) : NULL;
    bool ok = file && job_file_check_chosen(file, diag);
    // The faults and inputs of a late case are known before the early ones are drawn.
    InputSet spared = {0};
    for (size_t i = 0;
         file && file->chosen.count > 1 && i < file->chosen.count && !diag_is_full(diag); i++)
        ok &= render_case(options, file, i, &spared, NULL, diag);
    RenderContext render_context = render_context_from_options(&options->driver);
    for (size_t i = 0; ok && i < file->chosen.count; i++)
        ok = render_case(options, file, i, &spared, &render_context, diag);
    render_context_leave(&render_context);
    input_set_finish(&spared);
    job_file_destroy(file);
    return exit_status_of(diag);
}

const Command render_command = {
    .name = "render",
    .operands = "JOB",
    .summary = "Render a job to pictures or a video",
    .description = "Render a job to pictures or a video. JOB is a JSON file, a fragment shader, a\n"
                   "model, or - for standard input. A still goes to NAME.png, and a sequence to\n"
                   "NAME/0000.png, ...",
    .groups = (const OptionGroup[]){{"Output", output_options, 0},
                                    {"Job", job_options, offsetof(RenderOptions, job)},
                                    {"Driver", driver_options, offsetof(RenderOptions, driver)},
                                    {0}},
    .least_operands = 1,
    .most_operands = 1,
    .defaults = &(const RenderOptions){.job.streams_frames = true,
                                       .driver = DRIVER_DEFAULTS,
                                       .frame = EVERY_FRAME,
                                       .depth_choice = DEPTH_OF_FORMAT},
    .size = sizeof(RenderOptions),
    .run = run_render,
};
