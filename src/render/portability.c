#include "render/portability.h"

#include "compare/diff_picture.h"
#include "gl/mediump.h"
#include "glsl/browser.h"
#include "render/inspection.h"

static const struct {
    const char *name, *cause, *advice;
} kinds[HAZARD_KINDS] = {
    [HAZARD_NAN] = {"nan", "writes NaN or infinity",
                    "Drivers turn these into different colours. Guard divisions and normalize() "
                    "against zero, and keep the arguments of sqrt, pow, log, asin and acos in "
                    "range with max() or clamp()."},
    [HAZARD_LOOP_LIMIT] = {"loop-limit", "loops for too long",
                           "llvmpipe in Mesa 22 silently ends a shader's loops after 65,535 "
                           "rounds in all; other drivers run on, or hang. Take fewer rounds, "
                           "check that every loop ends, or share the work among passes."},
    [HAZARD_PRECISION] = {"precision", "between 16-bit and 32-bit mediump",
                          "Phones have 16 bits and desktops 32. Write `precision highp float;` "
                          "and `precision highp int;`, "
                          "and use highp for positions, time and counters. In GLSL ES 1.00, "
                          "copy gl_FragCoord to a highp variable before any arithmetic."},
    [HAZARD_UNSTABLE] = {"unstable", "when the last bits of sin, pow and the like change",
                         "No two drivers agree on those bits. Replace fract(sin(x) * 43758.5) "
                         "with an integer hash or a noise texture, keep angles small, and soften "
                         "any step() or floor() whose edge falls exactly on pixels."},
    [HAZARD_UNSET] = {"unset", "when variables do not start at zero",
                      "glbake and browsers start them at zero; native drivers leave whatever was "
                      "there. Give a value to every variable, output and `out` parameter before "
                      "it is read, and end every path of a function with `return`."},
    [HAZARD_BROWSER] = {"browser", "a browser would refuse it",
                        "WebGL is stricter than drivers are. Mend the line; \"#version 300 es\" "
                        "lifts WebGL 1's limits on loops and indices."},
};

const char *hazard_kind_name(HazardKind kind) {
    return kinds[kind].name;
}

const char *hazard_advice(HazardKind kind) {
    return kinds[kind].advice;
}

typedef struct Checker {
    Portability *result;
    RenderContext *render_context;
    const JobFile *file;
    size_t index;
    const Job *job;
    Diag *diag;
    CompareSettings settings;

    HazardKind kind; // being looked for
    size_t frame;    // being drawn
} Checker;

// Zeroed if the variation could not be made.
typedef struct Variant {
    Job *job;
    Renderer *renderer;
    const char *failure;
    DiagEntry fault; // the first error
} Variant;

static DiagEntry copy_entry(DiagEntry entry, Arena *arena) {
    entry.message = arena_string(arena, entry.message);
    entry.place.path = entry.place.path ? arena_string(arena, entry.place.path) : NULL;
    entry.detail = NULL;
    return entry;
}

// The job's own warnings have been given, and a varied shader that fails is no fault of the user's.
static Variant variant_create(const Checker *checker, Variation variation) {
    Diag faults = {0};
    Variant variant = {.job = job_create_varied(checker->file, checker->index, variation, &faults)};
    if (variant.job)
        variant.renderer = renderer_create(checker->render_context, variant.job, 8, &faults);
    for (size_t i = 0; i < faults.entries.count && !variant.failure; i++) {
        if (faults.entries.items[i].kind == DIAG_WARNING)
            continue;
        variant.fault = copy_entry(faults.entries.items[i], &checker->result->arena);
        variant.failure = arena_format(&checker->result->arena, "the varied shader was refused: %s",
                                       variant.fault.message);
    }
    if (faults.machine_fault)
        diag_merge(checker->diag, &faults);
    diag_finish(&faults);
    return variant;
}

static void variant_destroy(Variant variant) {
    renderer_destroy(variant.renderer);
    job_destroy(variant.job);
}

static Hazard *add_hazard(const Checker *checker, const char *what, size_t pixels,
                          const int at[2]) {
    Arena *arena = &checker->result->arena;
    if (checker->job->timeline.is_sequence)
        what = arena_format(arena, "in frame %zu, %s", checker->frame, what);
    Hazard *hazard = LIST_PUSH(arena, &checker->result->hazards);
    *hazard = (Hazard){.kind = checker->kind,
                       .message = what,
                       .frame = checker->frame,
                       .pixels = pixels,
                       .at = {at[0], at[1]}};
    return hazard;
}

static bool has_finding(const Checker *checker, const char *part) {
    for (size_t i = 0; i < checker->result->hazards.count; i++) {
        const Hazard *hazard = &checker->result->hazards.items[i];
        if (hazard->kind == checker->kind && string_equals(hazard->part, part))
            return true;
    }
    return false;
}

static void inspect_part(void *context, const MaterialSpec *spec, const Target *target) {
    const Checker *checker = context;
    if (has_finding(checker, spec->field.path))
        return;
    SampleTest *test = checker->kind == HAZARD_NAN ? sample_is_not_finite : sample_is_loop_mark;
    int factor = spec->source->request.is_pass ? 1 : checker->job->setup.antialias;
    Sighting seen = inspection_count(target, factor, test);
    if (!seen.pixels)
        return;
    Arena *arena = &checker->result->arena;
    const Source *shader = spec->fragment ? spec->fragment : spec->vertex;
    const char *what =
        arena_format(arena, "%s (%s) %s in %zu pixel%s, first at (%d, %d)", spec->field.path,
                     shader ? shader->path : "built in", kinds[checker->kind].cause, seen.pixels,
                     plural(seen.pixels), seen.first[0], seen.first[1]);
    Hazard *hazard = add_hazard(checker, what, seen.pixels, seen.first);
    hazard->part = arena_string(arena, spec->field.path);
    inspection_picture_init(&hazard->picture, target, factor, test);
}

static bool draw(const Checker *checker, Renderer *renderer, Image *picture) {
    return renderer_draw(renderer, job_frame_time(checker->job, checker->frame), picture,
                         checker->diag);
}

static bool check_parts(Checker *checker, HazardKind kind, Variation variation) {
    Variant variant = variant_create(checker, variation);
    checker->kind = kind;
    if (variant.failure)
        checker->result->not_made[kind] = variant.failure;
    size_t frames = variant.renderer ? checker->job->timeline.frame_count : 0;
    bool ok = !checker->diag->machine_fault;
    for (checker->frame = 0; ok && checker->frame < frames; checker->frame++)
        ok = renderer_inspect(variant.renderer, job_frame_time(checker->job, checker->frame),
                              (Inspector){inspect_part, checker}, checker->diag);
    variant_destroy(variant);
    return ok;
}

// A 16-bit counter can end a long loop early by wrapping, or never end a short one.
static bool check_loops(Checker *checker, int mediump_bits) {
    Variation counted = VARIATION_RAW | VARIATION_COUNTED;
    const char **not_made = &checker->result->not_made[HAZARD_LOOP_LIMIT];
    if (!check_parts(checker, HAZARD_LOOP_LIMIT, counted | VARIATION_PHONE))
        return false;
    if (mediump_bits == 32 && !*not_made)
        return true;
    // A shader that only desktop GLSL takes has no 16-bit form to check.
    *not_made = NULL;
    return check_parts(checker, HAZARD_LOOP_LIMIT, counted | VARIATION_HIGHP);
}

static bool pictures_agree(const Checker *checker, const Image *usual, const Image *varied) {
    const CompareSettings *settings = &checker->settings;
    Comparison comparison = compare_images(usual, varied, settings);
    if (comparison.match)
        return true;
    Arena *arena = &checker->result->arena;
    const char *what = arena_format(arena, "%s, %s", kinds[checker->kind].cause,
                                    comparison_describe(arena, &comparison, settings));
    Hazard *hazard = add_hazard(checker, what, comparison.pixels, comparison.worst);
    diff_picture_init(&hazard->picture, usual, varied, settings);
    return false;
}

static bool compare_frames(Checker *checker, HazardKind kind, Renderer *usual, Renderer *varied) {
    checker->kind = kind;
    bool ok = true;
    bool agree = true;
    size_t frames = checker->result->not_made[kind] ? 0 : checker->job->timeline.frame_count;
    for (checker->frame = 0; ok && agree && checker->frame < frames; checker->frame++) {
        Image pictures[2] = {0};
        ok = draw(checker, usual, &pictures[0]) && draw(checker, varied, &pictures[1]);
        agree = ok && pictures_agree(checker, &pictures[0], &pictures[1]);
        image_finish(&pictures[0]);
        image_finish(&pictures[1]);
    }
    return ok;
}

static bool check_pictures(Checker *checker, HazardKind kind, Variation usual, Variation varied) {
    const char **not_made = &checker->result->not_made[kind];
    if (*not_made)
        return true;
    Variant first = variant_create(checker, usual);
    Variant second = variant_create(checker, varied);
    *not_made = first.failure ? first.failure : second.failure;
    bool ok = !checker->diag->machine_fault &&
              compare_frames(checker, kind, first.renderer, second.renderer);
    variant_destroy(second);
    variant_destroy(first);
    return ok;
}

static void add_refusal(const Checker *checker, DiagEntry entry, size_t others) {
    Arena *arena = &checker->result->arena;
    entry = copy_entry(entry, arena);
    const char *more = others ? arena_format(arena, " (and %zu more)", others) : "";
    *LIST_PUSH(arena, &checker->result->hazards) =
        (Hazard){.kind = HAZARD_BROWSER,
                 .message = arena_format(arena, "%s: %s:%d:%d: %s%s", kinds[HAZARD_BROWSER].cause,
                                         entry.place.path, entry.place.line, entry.place.column,
                                         entry.message, more),
                 .place = entry.place};
}

// A shader that names a version that no browser has is not meant for one.
static bool check_browser(const Checker *checker) {
    Variant variant = variant_create(checker, VARIATION_BROWSER);
    Diag refusals = {0};
    for (size_t i = 0; variant.renderer && i < variant.job->load.materials.count; i++) {
        const ProgramSource *source = variant.job->load.materials.items[i]->source;
        for (ShaderStage stage = 0; stage < STAGE_COUNT; stage++) {
            GlslVersion version = source->stages[stage].preprocessor.version;
            if (source->request.user[stage] && version.is_es && version.number <= 300)
                browser_check(&source->stages[stage].code, stage,
                              source->request.language.is_lenient, &refusals);
        }
    }
    if (variant.failure && variant.fault.place.path)
        add_refusal(checker, variant.fault, 0);
    else if (refusals.entries.count)
        add_refusal(checker, refusals.entries.items[0], refusals.entries.count - 1);
    diag_finish(&refusals);
    variant_destroy(variant);
    return !checker->diag->machine_fault;
}

// That of the context in which the job would run as GLSL ES; 0 after reporting a fault.
static int measure_mediump(const Checker *checker) {
    Diag ignored = {0};
    Job *phone = job_create_varied(checker->file, checker->index, VARIATION_PHONE, &ignored);
    const DriverInfo *driver = render_context_open(
        checker->render_context, (phone ? phone : checker->job)->desktop_need, checker->diag);
    job_destroy(phone);
    diag_finish(&ignored);
    return driver ? mediump_measure_bits(driver, checker->diag) : 0;
}

static bool has_user_code(const Job *job) {
    for (size_t i = 0; i < job->load.materials.count; i++) {
        if (material_spec_is_users(job->load.materials.items[i]))
            return true;
    }
    return false;
}

bool portability_check(Portability *result, RenderContext *render_context, const JobFile *file,
                       size_t index, const Job *job, Diag *diag) {
    *result = (Portability){0};
    Checker checker = {result, render_context, file, index, job, .diag = diag};
    checker.settings = job_compare_settings(checker.job, &result->arena);
    if (!check_parts(&checker, HAZARD_NAN, VARIATION_RAW))
        return false;
    if (!has_user_code(checker.job))
        return true;
    int bits = measure_mediump(&checker);
    if (bits != 16)
        result->not_made[HAZARD_PRECISION] = arena_format(
            &result->arena, "mediump has %d bits in this context, and the check needs 16", bits);
    // Nudges are made in highp, since 16 bits would round them away.
    return bits && check_loops(&checker, bits) &&
           check_pictures(&checker, HAZARD_PRECISION, VARIATION_PHONE,
                          VARIATION_PHONE | VARIATION_HIGHP) &&
           check_pictures(&checker, HAZARD_UNSTABLE, VARIATION_HIGHP,
                          VARIATION_HIGHP | VARIATION_NUDGED) &&
           check_pictures(&checker, HAZARD_UNSET, VARIATION_NONE, VARIATION_UNSET) &&
           check_browser(&checker);
}

void portability_finish(Portability *result) {
    for (size_t i = 0; i < result->hazards.count; i++)
        image_finish(&result->hazards.items[i].picture);
    arena_finish(&result->arena);
}
