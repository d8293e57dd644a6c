#include "render/portability.h"

#include "compare/diff_picture.h"
#include "gl/mediump.h"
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
};

const char *hazard_kind_name(HazardKind kind) {
    return kinds[kind].name;
}

const char *hazard_advice(HazardKind kind) {
    return kinds[kind].advice;
}

typedef struct Checker {
    Portability *result;
    Studio *studio;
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
} Variant;

// The job's own warnings have been given, and a varied shader that fails is no fault of the user's.
static Variant variant_create(const Checker *checker, Variation variation) {
    Diag faults = {0};
    Variant variant = {.job = job_create_varied(checker->file, checker->index, variation, &faults)};
    if (variant.job)
        variant.renderer = renderer_create(checker->studio, variant.job, 8, &faults);
    for (size_t i = 0; i < faults.entries.count && !variant.failure; i++) {
        if (faults.entries.items[i].kind != DIAG_WARNING)
            variant.failure =
                arena_format(&checker->result->arena, "the varied shader was refused: %s",
                             faults.entries.items[i].message);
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
    int factor = spec->source->request.is_pass ? 1 : checker->job->stage.antialias;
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
    return check_parts(checker, HAZARD_LOOP_LIMIT, counted | VARIATION_PHONE) &&
           (mediump_bits == 32 ||
            check_parts(checker, HAZARD_LOOP_LIMIT, counted | VARIATION_HIGHP));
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

// Nudges are made in highp, since 16 bits would round them away.
static bool check_pictures(Checker *checker) {
    const char **not_made = checker->result->not_made;
    Variant phone = variant_create(checker, VARIATION_PHONE);
    Variant highp = variant_create(checker, VARIATION_HIGHP);
    Variant nudged = variant_create(checker, VARIATION_HIGHP | VARIATION_NUDGED);
    if (!not_made[HAZARD_PRECISION])
        not_made[HAZARD_PRECISION] = highp.failure ? highp.failure : phone.failure;
    not_made[HAZARD_UNSTABLE] = highp.failure ? highp.failure : nudged.failure;
    bool ok = !checker->diag->machine_fault &&
              compare_frames(checker, HAZARD_PRECISION, phone.renderer, highp.renderer) &&
              compare_frames(checker, HAZARD_UNSTABLE, highp.renderer, nudged.renderer);
    variant_destroy(nudged);
    variant_destroy(highp);
    variant_destroy(phone);
    return ok;
}

static bool has_user_code(const Job *job) {
    for (size_t i = 0; i < job->load.programs.count; i++) {
        const Source *const *user = job->load.programs.items[i]->request.user;
        if (user[STAGE_VERTEX] || user[STAGE_FRAGMENT])
            return true;
    }
    return false;
}

bool portability_check(Portability *result, Studio *studio, const JobFile *file, size_t index,
                       Renderer *plain, Diag *diag) {
    *result = (Portability){0};
    Checker checker = {result, studio, file, index, renderer_job(plain), .diag = diag};
    checker.settings = job_compare_settings(checker.job, &result->arena);
    if (!check_parts(&checker, HAZARD_NAN, VARIATION_RAW))
        return false;
    if (!has_user_code(checker.job))
        return true;
    int bits = mediump_measure_bits(renderer_driver(plain), diag);
    if (bits != 16)
        result->not_made[HAZARD_PRECISION] = arena_format(
            &result->arena, "mediump has %d bits in this context, and the check needs 16", bits);
    return bits && check_loops(&checker, bits) && check_pictures(&checker);
}

void portability_finish(Portability *result) {
    for (size_t i = 0; i < result->hazards.count; i++)
        image_finish(&result->hazards.items[i].picture);
    arena_finish(&result->arena);
}
