#include "job/job_table.h"

#include "base/limits.h"
#include "job/folder_defaults.h"
#include "job/group_jobs.h"
#include "job/idle_keys.h"
#include "job/job_layers.h"
#include "material/short_forms.h"
#include "param/numbers.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

CompareSettings job_compare_settings(const Job *job, Arena *arena) {
    CompareSettings settings = job->test.compare;
    settings.shift = (int)fmin(ceil(settings.shift * job->scale), COMPARE_MOST_SHIFT);
    settings.ignore.items = ARENA_NEW(arena, PixelRect, settings.ignore.count);
    for (size_t i = 0; i < settings.ignore.count; i++) {
        PixelRect rect = job->test.compare.ignore.items[i];
        int x = (int)(rect.x * job->scale);
        int y = (int)(rect.y * job->scale);
        settings.ignore.items[i] =
            (PixelRect){x, y, (int)ceil((rect.x + rect.width) * job->scale) - x,
                        (int)ceil((rect.y + rect.height) * job->scale) - y};
    }
    return settings;
}

static bool set_sizes(Job *job, Field size, Diag *diag) {
    SceneSetup *setup = &job->setup;
    double width = fmax(round(setup->size[0] * job->scale), 1);
    double height = fmax(round(setup->size[1] * job->scale), 1);
    if (!setup_check_frame_size(width * setup->antialias, height * setup->antialias, size, diag))
        return false;
    job->width = (int)width;
    job->height = (int)height;
    setup->width = job->width * setup->antialias;
    setup->height = job->height * setup->antialias;
    setup->pixel_scale = job->scale * setup->antialias;
    return true;
}

static bool is_lone_shader(const Job *job) {
    const Layer *layer = job->layers.count == 1 ? job->layers.items[0] : NULL;
    return layer && layer->type == &shader_layer && track_is_always(&job->background, 3, 0) &&
           track_is_always(&layer->opacity, 0, 1) && layer->blend_mode == BLEND_NORMAL &&
           job->setup.antialias == 1 && !job->post.is_on;
}

static bool load_layers(JobKeys *keys, Reader *reader, Field root, const JobOptions *options) {
    Job *job = &keys->job;
    Load *load = &job->load;
    load->latest_time = timeline_latest(job);
    for (size_t i = 0; i < options->include_dirs.count; i++)
        *LIST_PUSH(reader->arena, &load->include_dirs) = options->include_dirs.items[i];
    bool ok = job_layers_load(keys, root);
    for (size_t i = 0; i < load->materials.count; i++)
        job->desktop_need =
            MAX(job->desktop_need, program_source_desktop_need(load->materials.items[i]->source));
    job->has_depth |= load->needs_depth;
    ok = ok && short_forms_check_taken(load);
    load->reader = NULL;
    return ok;
}

static Field option_field(Arena *arena, const char *option, const char *text, bool is_json) {
    const Source *source = source_create(arena, SOURCE_OPTION, option, text);
    Value *value = ARENA_NEW(arena, Value, 1);
    *value = is_json ? *value_parse_or_string(arena, source)
                     : value_string(text, &(Value){.source = source});
    return field_root(value);
}

// As in -u tint=1,.5,0, a list of numbers or switches need not be JSON.
static Field uniform_field(Arena *arena, const Override *given) {
    Field field = option_field(arena, given->option, given->value, true);
    Value *value = (Value *)field.value;
    Value list = value_empty(VALUE_LIST, value);
    bool is_list = value->kind == VALUE_STRING && strchr(given->value, ',');
    char *rest = arena_string(arena, given->value);
    for (char *item; is_list && (item = strsep(&rest, "[], "));) {
        is_list = !*item || string_to_number(item, &(double){0}) || string_equals(item, "true") ||
                  string_equals(item, "false");
        if (*item)
            value_append(arena, &list, NULL, value_string(item, value));
    }
    if (is_list)
        *value = list;
    value->key = given->path;
    return field;
}

static void start_load(Job *job, Reader *reader, const JobFile *file, const Value *shared) {
    const JobOptions *options = file->options;
    Load *load = &job->load;
    *load = (Load){.reader = reader,
                   .setup = &job->setup,
                   .defines = options->defines,
                   .feeds_test_card = file->is_discovered,
                   .has_entry = options->has_entry,
                   .variation = job->variation};
    for (uint32_t i = 0; i < shared->count; i++)
        *LIST_PUSH(reader->arena, &load->given_uniforms) =
            (ShortForm){.field = field_item(reader->arena, (Field){shared, shared, "uniforms"}, i),
                        .is_optional = true};
    if (options->dialect && !job->test.expect.count)
        load->dialect = option_field(reader->arena, "--dialect", options->dialect, false);
    for (size_t i = 0; i < options->uniforms.count; i++)
        LIST_PUSH(reader->arena, &load->given_uniforms)->field =
            uniform_field(reader->arena, &options->uniforms.items[i]);
}

static bool take_standard_input(Job *job, const JobFile *file, Field root, ShortForm *given,
                                Diag *diag) {
    const char *misuse =
        !file->options->streams_frames ? "only `glbake render` reads frames from standard input"
        : job->timeline.input          ? "standard input must be the first sequence that -i gives"
        : string_equals(file->path, "<stdin>")
            ? "standard input cannot hold both the job and its frames"
        : file->chosen.count > 1 ? "standard input can be read only once; pick one case with --case"
        : !field_has(root, "size") ? "bare frames do not say how large they are; add --size WxH"
                                   : NULL;
    if (misuse)
        return diag_error(diag, value_place(given->field.value), "%s", misuse);
    given->picture = picture_file_of_sequence(
        sequence_of_standard_input(&job->arena, job->setup.size[0], job->setup.size[1]));
    return true;
}

static bool read_given_pictures(Job *job, Reader *reader, const JobFile *file, Field root) {
    const JobOptions *options = file->options;
    bool ok = true;
    for (size_t i = 0; i < options->pictures.count; i++) {
        const char *path = options->pictures.items[i];
        ShortForm given = {.field = option_field(reader->arena,
                                                 arena_format(reader->arena, "-i %s", path), path,
                                                 false)};
        bool is_read = string_equals(path, "-")
                           ? take_standard_input(job, file, root, &given, reader->diag)
                       : options->streams_frames && !job->timeline.input
                           ? picture_file_read_any(reader, given.field, &given.picture)
                           : picture_file_read(reader, given.field, &given.picture);
        ok &= is_read;
        if (is_read)
            *LIST_PUSH(reader->arena, &job->load.given_pictures) = given;
        if (is_read && !job->timeline.input)
            job->timeline.input = given.picture.sequence;
    }
    return ok;
}

// Reading a folder again for each size in it would take quadratic time.
static void borrow_given_pictures(Job *job, const Job *original, size_t frame) {
    Sequence *input = ARENA_NEW(&job->arena, Sequence, 1);
    *input = *original->timeline.input;
    input->header = sequence_frame_header(input, job_input_frame(original, frame));
    job->timeline.input = input;
    for (size_t i = 0; i < original->load.given_pictures.count; i++) {
        const ShortForm *given = &original->load.given_pictures.items[i];
        *LIST_PUSH(&job->arena, &job->load.given_pictures) =
            (ShortForm){.field = given->field,
                        .picture = given->picture.sequence == original->timeline.input
                                       ? picture_file_of_sequence(input)
                                       : given->picture};
    }
}

static void take_size_of_input(Job *job, const JobFile *file) {
    const ShortForms *given = &job->load.given_pictures;
    const Image *header = job->timeline.input                 ? &job->timeline.input->header
                          : file->is_imported && given->count ? &given->items[0].picture.header
                                                              : NULL;
    if (header) {
        job->setup.size[0] = header->width;
        job->setup.size[1] = header->height;
    }
}

static bool check_totals(const Job *job, Field layers, Diag *diag) {
    double samples = (double)job->setup.width * job->setup.height;
    double bytes = job->load.gpu_bytes + job->load.grid_bytes +
                   samples * ((job->has_depth ? 20 : 16) + post_bytes_per_sample(&job->post));
    bool ok = true;
    if (bytes > (double)LIMIT_GPU_BYTES)
        ok = field_error(
            diag, layers, "the %stargets and textures%s take %.2f GiB; the limit is %d GiB",
            job->load.grid_bytes > 0 ? "gas grids, whose size \"quality\" sets, and the " : "",
            job->post.is_on ? ", with finishing," : "", bytes / (1024.0 * MIB),
            (int)(LIMIT_GPU_BYTES / MIB / 1024));
    if (job->load.particles > LIMIT_PARTICLES)
        ok = field_error(diag, layers, "together they have %.0f particles; the limit is %d",
                         job->load.particles, LIMIT_PARTICLES);
    else if (job->load.stepped_particles > LIMIT_STEPPED_PARTICLES)
        ok = field_error(diag, layers, "together they have %.0f stepped particles; the limit is %d",
                         job->load.stepped_particles, LIMIT_STEPPED_PARTICLES);
    else if (job->load.particle_steps > LIMIT_PARTICLE_STEPS)
        ok = field_error(
            diag, layers,
            "their particles take %.0f steps; the limit is %d. Lower a \"count\" or a \"lifetime\"",
            job->load.particle_steps, LIMIT_PARTICLE_STEPS);
    return ok;
}

// Keys that shape a picture, which a base or the command line may give every job, are set aside.
static bool become_evaluation(Job *job, Reader *reader, Field expect, const JobOptions *options) {
    if (job->layers.count)
        return field_key_error(reader->diag, expect,
                               "a job has \"layers\" or \"expect\", not both; for a picture's raw "
                               "numbers, give a probe a \"value\"");
    if (!options->takes_expectations)
        return field_key_error(reader->diag, expect,
                               "this job has no picture; `glbake test` checks its numbers");
    job->layers.items = ARENA_NEW(reader->arena, Layer *, 1);
    job->layers.items[0] = expectations_create_layer(reader, job->test.source, &job->test.expect);
    job->layers.count = 1;
    job->setup.size[0] = MOST_COMPONENTS + 1;
    job->setup.size[1] = (int)job->test.expect.count;
    job->setup.antialias = 1;
    job->scale = 1;
    job->test.compare.ignore.count = 0;
    job->post.is_on = false;
    return job->layers.items[0] != NULL;
}

// `original` and `frame` are those of job_create_for_frame, or NULL and 0.
static bool read_job(JobKeys *keys, const JobFile *file, const Job *original, size_t frame,
                     Diag *diag) {
    Job *job = &keys->job;
    const JobOptions *options = file->options;
    Reader reader = {&job->arena, diag, &job->inputs};
    // This follows the cases and overrides, which see a layer as it was written.
    Value *imported = ARENA_NEW(&job->arena, Value, 1);
    value_seal(&job->root);
    *imported = job->root;
    Value *shared = ARENA_NEW(&job->arena, Value, 1);
    if (file->is_discovered)
        *shared = folder_defaults_take_uniforms(&job->arena, imported);
    if (!group_jobs_expand(&reader, file, imported))
        return false;
    Field root = field_root(imported);
    Field layers = field_member(&job->arena, root, "layers");
    bool ok = param_read_table(&reader, root, &job_table, keys);
    Field expect = field_member(&job->arena, field_member(&job->arena, root, "test"), "expect");
    if (expect.value && !(ok && become_evaluation(job, &reader, expect, options)))
        return false;
    if (!layers.value && !expect.value)
        ok = field_error(diag, root, "\"layers\" is required");
    start_load(job, &reader, file, shared);
    if (original)
        borrow_given_pictures(job, original, frame);
    else
        ok &= read_given_pictures(job, &reader, file, root);
    ok &= timeline_read(keys, &reader, root, options);
    if (!field_has(root, "size") && !expect.value)
        take_size_of_input(job, file);
    if (!field_has(root, "alpha"))
        job->setup.alpha = options->usual_alpha;
    ok &= set_sizes(job, field_member(&job->arena, root, "size"), diag);
    job->is_lone_shader = expect.value || is_lone_shader(job);
    if (job->is_lone_shader && (expect.value || !field_has(root, "alpha"))) {
        job->setup.alpha = ALPHA_STORED;
        job->load.open_alpha = options->usual_alpha == ALPHA_STRAIGHT ? &job->setup.alpha : NULL;
    }
    if (!job->is_lone_shader)
        job->load.variation &= ~VARIATION_UNCLAMPED;
    ok &= load_layers(keys, &reader, root, options);
    ok = ok && test_settings_place_probes(&job->test, job->layers.items, job->layers.count, diag);
    // A folder's defaults, and the keys that shape a picture, are given to every job alike.
    if (ok && !file->is_discovered && !expect.value)
        job_warn_of_idle_keys(job, &reader, root);
    return check_totals(job, layers, diag) && ok;
}

static Job *create(const JobFile *file, size_t index, Variation variation, const Job *original,
                   size_t frame, Diag *diag) {
    JobKeys *keys = memory_zeroed(1, sizeof *keys);
    Job *job = &keys->job;
    job->path = file->path;
    job->variation = variation;
    job->setup.maps = file->options->maps;
    job->case_suffix = job_file_case_suffix(file, index, &job->arena);
    job->name = arena_format(&job->arena, "%s%s", file->name, job->case_suffix);
    job->scale = file->options->scale > 0 ? file->options->scale : 1;
    job->inputs = inputs_continue(&file->inputs, &job->arena);

    bool ok =
        job_file_build_tree(file, index, &(Reader){&job->arena, diag, &job->inputs}, &job->root);
    if (read_job(keys, file, original, frame, diag) && ok)
        return job;
    job_destroy(job);
    return NULL;
}

Job *job_create(const JobFile *file, size_t index, Diag *diag) {
    return job_create_varied(file, index, VARIATION_NONE, diag);
}

Job *job_create_varied(const JobFile *file, size_t index, Variation variation, Diag *diag) {
    return create(file, index, variation, NULL, 0, diag);
}

Job *job_create_for_frame(const JobFile *file, size_t index, const Job *original, size_t frame,
                          Diag *diag) {
    return create(file, index, original->variation, original, frame, diag);
}

void job_destroy(Job *job) {
    if (!job)
        return;
    arena_finish(&job->arena);
    free(job);
}
