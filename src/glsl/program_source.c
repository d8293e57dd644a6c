#include "glsl/program_source.h"

#include "base/limits.h"
#include "glsl/stage_text.h"
#include "glsl/varyings.h"

typedef struct StageVersions {
    GlslVersion of[STAGE_COUNT];
} StageVersions;

static bool add_text(Preprocessor *preprocessor, const char *text, Diag *diag) {
    return !text || preprocessor_add_text(preprocessor, text, diag);
}

static bool add_built_in(Preprocessor *preprocessor, const char *name, Diag *diag) {
    return !name || preprocessor_add_built_in(preprocessor, name, diag);
}

static bool add_host_files(Preprocessor *preprocessor, Sources files, Diag *diag) {
    bool ok = true;
    for (size_t i = 0; ok && i < files.count; i++)
        ok = preprocessor_add_host(preprocessor, files.items[i], diag);
    return ok;
}

// All of glbake's functions come before the user's code, which may hide any name that they use.
static bool add_opening(const ProgramRequest *request, ShaderStage stage,
                        Preprocessor *preprocessor, Diag *diag) {
    unsigned widths = request->variation & (VARIATION_PHONE | VARIATION_HIGHP);
    const char *defines = arena_format(
        preprocessor->arena, "#define %s\n%s%s%s%s%s",
        stage == STAGE_VERTEX ? "GLBAKE_VERTEX" : "GLBAKE_FRAGMENT",
        request->is_pass ? "#define GLBAKE_PASS\n" : "",
        request->language.is_opaque && request->user[stage] ? "#define GLBAKE_OPAQUE\n" : "",
        request->keeps_stored ? "#define GLBAKE_STORED\n" : "",
        request->is_premultiplied ? "#define GLBAKE_PREMULTIPLIED\n" : "",
        request->user[stage] && widths == VARIATION_PHONE ? "#define GLBAKE_NARROW_INTEGERS\n"
                                                          : "");
    return add_text(preprocessor, defines, diag) &&
           add_text(preprocessor, request->layer_defines, diag) &&
           add_built_in(preprocessor, "precision.glsl", diag) &&
           variation_add_prelude(request->variation, request->user[STAGE_VERTEX] != NULL,
                                 preprocessor, diag) &&
           add_built_in(preprocessor, stage == STAGE_FRAGMENT ? "output.glsl" : NULL, diag);
}

static bool add_user_stage(const ProgramRequest *request, ShaderStage stage,
                           Preprocessor *preprocessor, Diag *diag) {
    const Language *language = &request->language;
    return add_built_in(preprocessor, request->before[stage], diag) &&
           add_text(preprocessor, request->host_defines, diag) &&
           add_host_files(preprocessor, language->prelude[stage], diag) &&
           (!request->user_defines ||
            preprocessor_add_host(preprocessor,
                                  source_create(preprocessor->arena, SOURCE_BUILT_IN,
                                                JOB_DEFINES_NAME, request->user_defines),
                                  diag)) &&
           (stage != STAGE_FRAGMENT || !request->common ||
            preprocessor_add(preprocessor, request->common, diag)) &&
           preprocessor_add(preprocessor, request->user[stage], diag) &&
           add_host_files(preprocessor, language->epilogue[stage], diag);
}

static bool add_built_in_stage(const ProgramSource *source, ShaderStage stage,
                               Preprocessor *preprocessor, Diag *diag) {
    const ProgramRequest *request = &source->request;
    ShaderStage other = stage == STAGE_VERTEX ? STAGE_FRAGMENT : STAGE_VERTEX;
    const char *defines = request->user[other] ? varyings_define(&source->stages[other].code, other,
                                                                 &request->language.varyings)
                                               : NULL;
    return add_text(preprocessor, defines, diag) &&
           add_built_in(preprocessor, request->built_in[stage], diag);
}

// `earlier`, which may be `preprocessor` or NULL, is the stage as it was last read: it shows which
// helpers are worth compiling. A shader past the limit keeps no lines.
static bool gather_lines(const ProgramSource *source, ShaderStage stage, GlslVersion version,
                         const Preprocessor *earlier, Preprocessor *preprocessor, Diag *diag) {
    const ProgramRequest *request = &source->request;
    bool is_known = earlier && request->user[stage];
    bool has_smoothstep = is_known && preprocessor_mentions(earlier, span_of("smoothstep"), true);
    bool divides = is_known && (preprocessor_mentions(earlier, span_of("/"), true) ||
                                preprocessor_mentions(earlier, span_of("/="), true));
    IncludeSearch search = request->search;
    search.language = &request->language;
    preprocessor_init(preprocessor, search.inputs->arena, search, version);
    bool ok = add_opening(request, stage, preprocessor, diag) &&
              add_built_in(preprocessor, has_smoothstep ? "smoothstep.glsl" : NULL, diag) &&
              add_built_in(preprocessor, divides ? "division.glsl" : NULL, diag) &&
              (request->user[stage] ? add_user_stage(request, stage, preprocessor, diag)
                                    : add_built_in_stage(source, stage, preprocessor, diag));
    // An include that is not found may be what tells the host.
    if (preprocessor->size <= LIMIT_SHADER_BYTES && (ok || !earlier))
        preprocessor_list_lines(preprocessor);
    preprocessor_finish(preprocessor);
    return ok;
}

static bool guess_undefined(void *asks_driver, GlslVersion version, Span name) {
    (void)version;
    (void)name;
    *(bool *)asks_driver = true;
    return false;
}

// GLSL ES links only stages of one version, so a stage that names none follows the other.
static void list_versions(ProgramSource *source) {
    const ProgramRequest *request = &source->request;
    Arena *arena = request->search.inputs->arena;
    GlslVersion vertex =
        request->version.number ? request->version : source->stages[STAGE_VERTEX].written;
    GlslVersion fragment =
        request->version.number ? request->version : source->stages[STAGE_FRAGMENT].written;
    bool is_users = request->user[STAGE_VERTEX] || request->user[STAGE_FRAGMENT];
    source->versions.count = source->attempt = 0;
    if (vertex.number || fragment.number) {
        *LIST_PUSH(arena, &source->versions) = (StageVersions){
            {vertex.number ? vertex : fragment, fragment.number ? fragment : vertex}};
        return;
    }
    // Only GLSL ES has precisions, and only it runs in a browser.
    bool needs_es = request->language.mediump == MEDIUMP_16 ||
                    (request->variation & (VARIATION_PHONE | VARIATION_BROWSER));
    for (size_t i = 0; is_users && i < request->language.versions.count; i++) {
        GlslVersion version = request->language.versions.items[i];
        if (version.is_es || !needs_es)
            *LIST_PUSH(arena, &source->versions) = (StageVersions){{version, version}};
    }
    const GlslVersions *of_host = &request->language.versions;
    GlslVersion usual = !is_users ? GLSL_ES_300 : of_host->count ? of_host->items[0] : GLSL_ES_100;
    if (!source->versions.count)
        *LIST_PUSH(arena, &source->versions) = (StageVersions){{usual, usual}};
}

// Faults are left for the build to report, when all macros are known. Only a shader that is too
// large is not worth reading again.
static bool inspect_lines(ProgramSource *source, ShaderStage stage, Diag *diag) {
    StageSource *out = &source->stages[stage];
    Diag faults = {0};
    gather_lines(source, stage, source->versions.items[0].of[stage], NULL, &out->preprocessor,
                 &faults);
    bool fits = out->preprocessor.size <= LIMIT_SHADER_BYTES;
    if (!fits)
        diag_merge(diag, &faults);
    diag_finish(&faults);
    return fits && (!out->preprocessor.version_line.source ||
                    glsl_version_read(&out->preprocessor.version_line, &out->written, diag));
}

bool program_source_inspect(ProgramSource *source, Diag *diag) {
    const Source *const *user = source->request.user;
    bool ok = true;
    list_versions(source);
    for (ShaderStage stage = 0; stage < STAGE_COUNT; stage++)
        ok &= !user[stage] || inspect_lines(source, stage, diag);
    list_versions(source);
    for (ShaderStage stage = 0; ok && stage < STAGE_COUNT; stage++) {
        StageSource *out = &source->stages[stage];
        if (!user[stage])
            continue;
        if (out->preprocessor.version.number != source->versions.items[0].of[stage].number)
            ok = inspect_lines(source, stage, diag);
        Diag ignored = {0};
        code_init(&out->code, &out->preprocessor,
                  (DriverMacros){guess_undefined, &source->asks_driver}, &ignored);
        diag_finish(&ignored);
    }
    return ok;
}

// Reflection does not list these, so they would go unfed without a word.
static bool check_no_fixed_function(const ProgramSource *source, ShaderStage stage, Diag *diag) {
    static const char *const names[] = {"gl_Color",
                                        "gl_Vertex",
                                        "gl_Normal",
                                        "gl_MultiTexCoord0",
                                        "gl_MultiTexCoord1",
                                        "ftransform",
                                        "gl_ModelViewMatrix",
                                        "gl_ProjectionMatrix",
                                        "gl_ModelViewProjectionMatrix",
                                        "gl_NormalMatrix",
                                        "gl_LightSource",
                                        "gl_LightModel",
                                        "gl_FrontMaterial",
                                        "gl_Fog",
                                        NULL};
    const Code *code = &source->stages[stage].code;
    // In a fragment shader, the first is a varying.
    const char *const *name = names + (stage == STAGE_FRAGMENT);
    while (*name && !code_uses(code, span_of(*name)))
        name++;
    return !*name || code->preprocessor->version.is_es ||
           diag_error(
               diag, program_source_place(source, *name),
               "nothing feeds %s, which is of the fixed-function pipeline; declare an attribute "
               "such as a_position, or a uniform such as glbake_mvp",
               *name);
}

// Problems with includes go to `diag`. Those that rest on the driver's macros go to `later`.
static bool build_stage(ProgramSource *source, ShaderStage stage, DriverMacros driver, Diag *diag,
                        Diag *later) {
    StageSource *out = &source->stages[stage];
    GlslVersion version = source->versions.items[source->attempt].of[stage];
    out->code = (Code){0};
    return gather_lines(source, stage, version, &out->preprocessor, &out->preprocessor, diag) &&
           code_init(&out->code, &out->preprocessor, driver, later) &&
           check_no_fixed_function(source, stage, later) && stage_text_make(source, stage, later);
}

static bool build_attempt(ProgramSource *source, DriverMacros driver, Diag *diag, Diag *later) {
    const Source *const *user = source->request.user;
    bool ok = true;
    for (ShaderStage stage = 0; stage < STAGE_COUNT; stage++)
        ok &= !user[stage] || build_stage(source, stage, driver, diag, later);
    // A built-in stage comes second, as it is fitted to the user's.
    for (ShaderStage stage = 0; ok && stage < STAGE_COUNT; stage++)
        ok = user[stage] || build_stage(source, stage, driver, diag, later);
    return ok;
}

static bool build_guess(ProgramSource *source, Diag *diag) {
    Diag later = {0};
    size_t errors_before = diag->errors;
    source->asks_driver = false;
    bool ok =
        build_attempt(source, (DriverMacros){guess_undefined, &source->asks_driver}, diag, &later);
    if (!source->asks_driver)
        diag_merge(diag, &later);
    diag_finish(&later);
    return ok || diag->errors == errors_before;
}

// What a later version includes is an input too.
static void read_other_includes(const ProgramSource *source) {
    for (size_t i = source->attempt + 1; i < source->versions.count; i++) {
        for (ShaderStage stage = 0; stage < STAGE_COUNT; stage++) {
            Preprocessor preprocessor;
            Diag ignored = {0};
            if (source->request.user[stage])
                gather_lines(source, stage, source->versions.items[i].of[stage], NULL,
                             &preprocessor, &ignored);
            diag_finish(&ignored);
        }
    }
}

bool program_source_build(ProgramSource *source, Diag *diag) {
    Diag first = {0};
    bool ok = build_guess(source, &first);
    while (!ok && source->attempt + 1 < source->versions.count) {
        Diag ignored = {0};
        source->attempt++;
        ok = build_guess(source, &ignored);
        diag_finish(&ignored);
    }
    if (ok)
        read_other_includes(source);
    else
        diag_merge(diag, &first);
    diag_finish(&first);
    return ok;
}

const ProgramSource *program_source_rebuild(const ProgramSource *source, size_t attempt,
                                            DriverMacros driver, bool widens_lines, Arena *arena,
                                            Diag *diag) {
    // The job's own list is not to change. It already holds every file that this can include.
    Inputs *inputs = ARENA_NEW(arena, Inputs, 1);
    *inputs = *source->request.search.inputs;
    inputs->arena = arena;
    inputs->files.capacity = inputs->files.count;
    ProgramSource *copy = ARENA_NEW(arena, ProgramSource, 1);
    *copy = *source;
    copy->request.search.inputs = inputs;
    copy->request.widens_lines = widens_lines;
    copy->attempt = attempt;
    copy->asks_driver = false;
    return build_attempt(copy, driver, diag, diag) ? copy : NULL;
}

bool program_source_is_desktop(const ProgramSource *source, size_t attempt) {
    const StageVersions *versions = &source->versions.items[attempt];
    return !versions->of[STAGE_VERTEX].is_es || !versions->of[STAGE_FRAGMENT].is_es;
}

DesktopNeed program_source_desktop_need(const ProgramSource *source) {
    size_t desktop = 0;
    for (size_t i = source->attempt; i < source->versions.count; i++)
        desktop += program_source_is_desktop(source, i);
    return !desktop                                             ? DESKTOP_UNUSED
           : desktop < source->versions.count - source->attempt ? DESKTOP_PREFERRED
                                                                : DESKTOP_REQUIRED;
}

bool program_source_check(const ProgramSource *source, Diag *diag) {
    const ProgramRequest *request = &source->request;
    const Code *fragment = &source->stages[STAGE_FRAGMENT].code;
    if (!source->outputs.count)
        return diag_error(
            diag, program_source_place(source, "main"),
            "the fragment shader writes no colour: it needs gl_FragColor or an `out`");
    const Code *vertex = &source->stages[STAGE_VERTEX].code;
    const VaryingNames *names = request->user[STAGE_VERTEX] ? NULL : &request->language.varyings;
    size_t unwritten =
        varyings_find_unwritten(vertex, fragment, names, request->language.allows_unset_varyings);
    if (!unwritten)
        return true;
    Span name = code_token(fragment, unwritten);
    Place place = code_is_added(fragment, unwritten) ? program_source_place(source, "main")
                                                     : code_place(fragment, unwritten);
    if (request->user[STAGE_VERTEX])
        return diag_error(diag, place, "nothing writes the varying \"%.*s\": %s does not",
                          SPAN_ARGS(name), request->user[STAGE_VERTEX]->path);
    return diag_error(diag, place,
                      "nothing writes the varying \"%.*s\"; give a \"vertex\" shader that does, or "
                      "read v_color, v_texcoord, v_normal or v_position",
                      SPAN_ARGS(name));
}

bool program_source_uses(const ProgramSource *source, const char *name) {
    for (ShaderStage stage = 0; stage < STAGE_COUNT; stage++) {
        const StageSource *text = &source->stages[stage];
        if (source->asks_driver ? preprocessor_has_word(&text->preprocessor, name)
                                : code_uses(&text->code, span_of(name)))
            return true;
    }
    return false;
}

bool program_source_mentions(const ProgramSource *source, Storage storage, Suggestion *nearest) {
    for (ShaderStage stage = 0; stage < STAGE_COUNT; stage++) {
        const Code *code = &source->stages[stage].code;
        Span typed = span_of(nearest->typed);
        if (!source->request.user[stage])
            continue;
        if (code_find(code, storage, typed) ||
            preprocessor_mentions(&source->stages[stage].preprocessor, typed, true))
            return true;
        for (size_t i = 0; i < code->declarations.count; i++) {
            const Declaration *declaration = &code->declarations.items[i];
            Span name = code_token(code, declaration->name);
            if (declaration->storage == storage && !span_starts_with(name, "glbake_"))
                suggestion_offer(nearest,
                                 arena_copy(code->preprocessor->arena, name.text, name.length));
        }
    }
    return false;
}

Place program_source_place(const ProgramSource *source, const char *name) {
    const Source *file = NULL;
    for (int stage = STAGE_FRAGMENT; stage >= STAGE_VERTEX; stage--) {
        const Code *code = &source->stages[stage].code;
        file = file ? file : source->request.user[stage];
        for (size_t at = 0; at < code->text.count; at++) {
            if (code_token_is(code, at, name) && !code_is_added(code, at))
                return code_place(code, at);
        }
    }
    return file ? source_place(file, 0) : NOWHERE;
}

const Declaration *program_source_uniform(const ProgramSource *source, const char *name,
                                          const Code **code) {
    for (ShaderStage stage = 0; stage < STAGE_COUNT; stage++) {
        const Declaration *declaration =
            code_find(&source->stages[stage].code, STORAGE_UNIFORM, span_of(name));
        if (declaration && code)
            *code = &source->stages[stage].code;
        if (declaration)
            return declaration;
    }
    return NULL;
}
