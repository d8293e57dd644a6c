#include "sheet/plan.h"

#include "base/file.h"
#include "job/job.h"
#include "sheet/folder.h"
#include "sheet/warnings.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct Planner {
    Sheet *sheet;
    const JobOptions *options;
    SharedSettings shared;
    bool has_straight_source, has_smooth_source;
    const char *pixel_art; // the name of a clip that is
    Diag *diag;
} Planner;

static bool add_clip(Planner *planner, const Clip *clip) {
    Sheet *sheet = planner->sheet;
    sheet->frame_count += clip->frame_count;
    if (sheet->frame_count > LIMIT_FRAMES)
        return diag_error(planner->diag, IN_FILE(clip->path),
                          "with this, the sheet passes the limit of %d frames", LIMIT_FRAMES);
    *LIST_PUSH(&sheet->arena, &sheet->clips) = *clip;
    return true;
}

static const char *animation_name(Arena *arena, const Job *job, const char *usual) {
    static const char mark[] = "{case}";
    const char *rest = job->sheet.name ? job->sheet.name : "";
    Text name = {0};
    for (const char *at; (at = strstr(rest, mark)); rest = at + strlen(mark))
        text_format(&name, "%.*s%s", (int)(at - rest), rest,
                    job->case_suffix + !!*job->case_suffix);
    text_add(&name, rest);
    text_add(&name, name.length ? "" : usual);
    return text_move(&name, arena);
}

static Clip clip_with_settings(Planner *planner, const Job *job, const char *path) {
    Arena scratch = {0};
    shared_settings_add(&planner->shared, &job->sheet,
                        field_member(&scratch, field_root(&job->root), "sheet"), planner->diag);
    arena_finish(&scratch);
    return (Clip){.path = path,
                  .fps = job->setup.fps,
                  .loops = job->sheet.loop,
                  .pivot = {job->sheet.pivot[0], job->sheet.pivot[1]}};
}

static void note_alpha(Clip *clip, const Job *job) {
    bool is_stored = job->setup.alpha == ALPHA_STORED;
    clip->is_data = is_stored && field_has(field_root(&job->root), "alpha");
    // A lone shader stores what it wrote, which is straight unless the shader premultiplies.
    clip->is_straight =
        is_stored ? clip->is_data || !job->layers.items[0]->shaders.source->request.is_premultiplied
                  : job->setup.alpha == ALPHA_STRAIGHT;
}

static bool add_variants(Planner *planner, Clip clip, const Job *job) {
    Arena *arena = &planner->sheet->arena;
    Overrides shared = clip.overrides;
    bool ok = true;
    for (; clip.variant < job->sheet.variants && ok; clip.variant++) {
        Override seed = {"seed",
                         arena_format(arena, "%lld", (long long)job->setup.seed + clip.variant),
                         "--variants"};
        clip.overrides = overrides_join(arena, shared, (Overrides){.items = &seed, .count = 1});
        clip.name = arena_format(arena, "%s-%s", clip.job_name, seed.value);
        ok = add_clip(planner, &clip);
    }
    return ok;
}

// Gives the clip `count` frames, at the rate that keeps its length. False if nothing changes.
static bool change_frame_count(Clip *clip, size_t count, Diag *diag) {
    if (count > 1 && clip->frame_count == 1)
        diag_warning(diag, IN_FILE(clip->path), "\"%s\" is a still, so it is not resampled",
                     clip->name);
    clip->is_resampled = count && count != clip->frame_count && clip->frame_count > 1;
    if (clip->is_resampled) {
        clip->fps = clip->fps * (double)count / (double)clip->frame_count;
        clip->frame_count = count;
    }
    return clip->is_resampled;
}

// The job keeps its own fps, which steps feedback and opens the shutter, and is given other times.
static void plan_times(Planner *planner, Clip *clip, const Job *job) {
    Arena *arena = &planner->sheet->arena;
    const Timeline *timeline = &job->timeline;
    size_t own_count = timeline->frame_count;
    if (own_count > 1 && !timeline->listed.count)
        clip->ending = arena_format(arena, "[%.17g, %.17g]", job_frame_time(job, own_count - 2),
                                    job_frame_time(job, own_count - 1));
    if (!change_frame_count(clip, (size_t)job->sheet.resample, planner->diag))
        return;
    Text times = {0};
    for (size_t i = 0; i < clip->frame_count; i++) {
        double frame = (double)(i * own_count) / (double)clip->frame_count;
        text_format(&times, "%c%.17g", i ? ',' : '[',
                    timeline->listed.count ? job_frame_time(job, (size_t)frame)
                                           : timeline->start + frame / job->setup.fps);
    }
    text_add(&times, "]");
    *LIST_PUSH(arena, &clip->overrides) =
        (Override){"time", text_move(&times, arena), "--resample"};
}

static bool plan_case(Planner *planner, const JobFile *file, size_t index) {
    Job *job = job_create(file, index, planner->diag);
    if (!job)
        return false;
    Arena *arena = &planner->sheet->arena;
    Clip clip = clip_with_settings(planner, job, file->path);
    clip.name = clip.job_name = animation_name(arena, job, job->name);
    clip.width = job->width;
    clip.height = job->height;
    clip.frame_count = job->timeline.frame_count;
    clip.file = file;
    clip.case_index = index;
    clip.wants_fit = job->sheet.fit;
    note_alpha(&clip, job);
    plan_times(planner, &clip, job);
    warn_of_periods(job, planner->diag);
    planner->has_straight_source |= job->setup.alpha != ALPHA_PREMULTIPLIED;
    planner->has_smooth_source |= !job->post.pixel_art.is_on;
    if (job->post.pixel_art.is_on)
        planner->pixel_art = clip.name;
    input_set_add_all(&planner->sheet->inputs, &job->inputs);
    bool ok = job->sheet.variants ? add_variants(planner, clip, job) : add_clip(planner, &clip);
    job_destroy(job);
    return ok;
}

static bool is_worth_going_on(const Planner *planner) {
    return !diag_is_full(planner->diag) && planner->sheet->frame_count <= LIMIT_FRAMES;
}

static bool plan_job(Planner *planner, const char *path) {
    JobFile *file = job_file_create(path, planner->options, planner->diag);
    if (!file)
        return false;
    *LIST_PUSH(&planner->sheet->arena, &planner->sheet->files) = file;
    bool ok = true;
    for (size_t i = 0; i < file->chosen.count && is_worth_going_on(planner); i++)
        ok &= plan_case(planner, file, i);
    return ok;
}

// A folder has no job, so its settings are those of an empty job under the overrides that apply.
static Job *create_folder_job(const JobOptions *given, JobFile *file, Diag *diag) {
    Arena *arena = &file->arena;
    JobOptions *options = ARENA_NEW(arena, JobOptions, 1);
    for (size_t i = 0; i < given->overrides.count; i++) {
        const Override *override = &given->overrides.items[i];
        if (override_is_under(override, "fps") || override_is_under(override, "sheet"))
            *LIST_PUSH(arena, &options->overrides) = *override;
        else
            diag_warning(diag, IN_FILE(file->path), "%s does nothing to a folder of frames",
                         override->option);
    }
    file->options = options;
    file->root = *value_parse(
        arena, source_create(arena, SOURCE_OPTION, file->path, "{\"layers\": []}"), diag);
    *LIST_PUSH(arena, &file->chosen) = 0;
    return cases_read(&file->cases, &(Reader){arena, diag, &file->inputs}, &file->root)
               ? job_create(file, 0, diag)
               : NULL;
}

static void apply_to_folder(Planner *planner, Clip *clip, const Job *job) {
    Arena *arena = &planner->sheet->arena;
    clip->name = animation_name(arena, job, clip->name);
    if (job->sheet.fit || job->sheet.variants)
        diag_warning(planner->diag, IN_FILE(clip->path), "%s does nothing to a folder of frames",
                     job->sheet.fit ? "--fit" : "--variants");
    StringList all = clip->frame_paths;
    if (!change_frame_count(clip, (size_t)job->sheet.resample, planner->diag))
        return;
    clip->frame_paths = (StringList){0};
    for (size_t i = 0; i < clip->frame_count; i++)
        *LIST_PUSH(arena, &clip->frame_paths) = all.items[i * all.count / clip->frame_count];
}

static bool plan_folder(Planner *planner, const char *path) {
    Sheet *sheet = planner->sheet;
    JobFile file = {.path = path, .name = path};
    Job *job = create_folder_job(planner->options, &file, planner->diag);
    Clip clip = job ? clip_with_settings(planner, job, path) : (Clip){0};
    bool ok = job && folder_read_clip(&clip, &sheet->arena, planner->diag);
    for (size_t i = 0; i < clip.frame_paths.count; i++)
        input_set_add(&sheet->inputs, clip.frame_paths.items[i]);
    if (ok)
        apply_to_folder(planner, &clip, job);
    job_destroy(job);
    arena_finish(&file.arena);
    if (ok && sheet->scale != 1)
        diag_warning(planner->diag, IN_FILE(path),
                     "--scale does not resize these frames; they are taken to be at that scale");
    planner->has_straight_source = planner->has_smooth_source = true;
    return ok && add_clip(planner, &clip);
}

static int compare_names(const void *a, const void *b) {
    const Clip *first = *(const Clip *const *)a;
    const Clip *second = *(const Clip *const *)b;
    int order = strcmp(first->name, second->name);
    return order ? order : (first > second) - (first < second);
}

static bool check_names_differ(Sheet *sheet, Diag *diag) {
    const Clip **sorted = ARENA_NEW(&sheet->arena, const Clip *, sheet->clips.count);
    for (size_t i = 0; i < sheet->clips.count; i++)
        sorted[i] = &sheet->clips.items[i];
    qsort(sorted, sheet->clips.count, sizeof *sorted, compare_names);
    bool ok = true;
    for (size_t i = 1; i < sheet->clips.count; i++) {
        if (string_equals(sorted[i - 1]->name, sorted[i]->name))
            ok = diag_error(diag, IN_FILE(sorted[i]->path),
                            "the name \"%s\" is already taken in this sheet, by %s; rename one",
                            sorted[i]->name, sorted[i - 1]->path);
    }
    return ok;
}

static void settle_settings(const Planner *planner) {
    Sheet *sheet = planner->sheet;
    sheet->settings = shared_settings_settle(
        &planner->shared, planner->has_straight_source ? SHEET_STRAIGHT : SHEET_PREMULTIPLIED,
        planner->has_smooth_source ? SHEET_LINEAR : SHEET_NEAREST);
    if (planner->has_smooth_source && !shared_settings_has(&planner->shared, "filter"))
        sheet->blurred_pixel_art = planner->pixel_art;
    if (sheet->settings.pack && (sheet->settings.columns || sheet->settings.fill))
        diag_warning(planner->diag, NOWHERE,
                     "a packed sheet has no %s; --grid makes a grid instead",
                     sheet->settings.columns ? "columns" : "cells to fill its page with");
    sheet->settings.fill &= !sheet->settings.pack;
}

bool sheet_plan(Sheet *sheet, StringList paths, const JobOptions *options, Diag *diag) {
    Planner planner = {.sheet = sheet, .options = options, .diag = diag};
    sheet->scale = options->scale > 0 ? options->scale : 1;
    bool ok = true;
    for (size_t i = 0; i < paths.count && is_worth_going_on(&planner); i++)
        ok &= (file_is_folder(paths.items[i]) ? plan_folder : plan_job)(&planner, paths.items[i]);
    // A job in which --case matches nothing must not drop out of the sheet unnoticed.
    for (size_t i = 0; i < sheet->files.count; i++)
        ok &= job_file_check_chosen(sheet->files.items[i], diag);
    settle_settings(&planner);
    return check_names_differ(sheet, diag) && ok;
}
