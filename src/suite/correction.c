#include "suite/correction.h"

#include "host/recognise.h"

typedef struct Undoing {
    JobOptions options;
    Text keys; // as a job would have them
    const MaterialSpec *first;
} Undoing;

// The host that a shader gets when no other recognises it; NULL if it was not recognised.
static const Host *plain_host(const MaterialSpec *shaders) {
    const Host *plain = shaders->hosts.count ? host_by_default(shaders->hosts) : NULL;
    return plain == shaders->host ? NULL : plain;
}

static void set_key(Undoing *undoing, const MaterialSpec *shaders, const char *key,
                    const char *value, Arena *arena) {
    const char *path = arena_format(arena, "%s.%s", shaders->field.path, key);
    *LIST_PUSH(arena, &undoing->options.overrides) = (Override){path, value, path};
    text_format(&undoing->keys, "%s\"%s\": %s in %s", undoing->keys.length ? " and " : "", key,
                value, shaders->field.path);
}

// The correction gave 32 bits to shaders with a main() of their own, and to some of them a host.
static Undoing plan_undoing(const Job *job, const JobOptions *options, bool undoes_host,
                            Arena *arena) {
    Undoing undoing = {.options = *options};
    undoing.options.overrides.capacity = undoing.options.overrides.count;
    for (size_t i = 0; i < job->load.materials.count; i++) {
        const MaterialSpec *shaders = job->load.materials.items[i];
        const Host *plain = plain_host(shaders);
        const Preprocessor *fragment = &shaders->source->stages[STAGE_FRAGMENT].preprocessor;
        bool was_widened =
            plain || (!shaders->host->language.mediump && fragment->version.number == 100 &&
                      preprocessor_has_word(fragment, "gl_FragCoord"));
        if (!shaders->host_reason || shaders->mediump || !was_widened ||
            !string_equals(shaders->host->entry, "main"))
            continue;
        if (undoes_host && plain)
            set_key(&undoing, shaders, "dialect", arena_format(arena, "\"%s\"", plain->name),
                    arena);
        if (program_source_desktop_need(shaders->source) != DESKTOP_REQUIRED)
            set_key(&undoing, shaders, "mediump", "16", arena);
        if (!undoing.first || (plain && !plain_host(undoing.first)))
            undoing.first = shaders;
    }
    return undoing;
}

static bool passes_with(const Verdict *verdict, PictureSet goldens, const JobOptions *options,
                        RenderContext *render_context, int depth) {
    Verdict trial = {.job = verdict->job, .frame_count = verdict->frame_count};
    JobFile file = *verdict->job->source->file;
    file.options = options;
    Job *job = job_create(&file, verdict->job->case_index, &trial.diag);
    Renderer *renderer = job ? renderer_create(render_context, job, depth, &trial.diag) : NULL;
    goldens.job = job;
    FrameCheck check = {.verdict = &trial, .goldens = goldens, .stops_early = true};
    bool passes = renderer && frame_check_run(&check, renderer) && !trial.problems.count;
    renderer_destroy(renderer);
    job_destroy(job);
    verdict_finish(&trial);
    return passes;
}

bool correction_explain(Verdict *verdict, PictureSet goldens, RenderContext *render_context,
                        int depth, bool may_predate) {
    const char *tried = "";
    for (int undoes_host = 0; undoes_host <= 1; undoes_host++) {
        Undoing undoing = plan_undoing(goldens.job, verdict->job->source->file->options,
                                       undoes_host, &verdict->arena);
        const char *keys = text_move(&undoing.keys, &verdict->arena);
        bool passes = *keys && !string_equals(keys, tried) &&
                      passes_with(verdict, goldens, &undoing.options, render_context, depth);
        bool is_likely = undoes_host && may_predate && *keys && plain_host(undoing.first) &&
                         undoing.first->host->language.mediump;
        tried = keys;
        if (!passes && !is_likely)
            continue;
        const MaterialSpec *shaders = undoing.first;
        verdict_add(verdict, &verdict->causes, "corrected",
                    "a wrong picture %s corrected: %s is now drawn as its host %s draws it%s\n"
                    "--update takes the new picture; %s %s",
                    passes ? "was" : "may have been", shaders->field.path, shaders->host->name,
                    undoes_host && plain_host(shaders) ? ""
                    : shaders->host->language.mediump  ? ", with 32-bit mediump"
                                                       : ", with a 32-bit gl_FragCoord",
                    keys, passes ? "restores the old one" : "draws it as before");
        return passes;
    }
    return false;
}
