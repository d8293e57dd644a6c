#include "glsl/program_source.h"

#include "base/limits.h"
#include "glsl/webgl.h"
#include "glsl/zeroing.h"

static bool add_text(Unit *unit, const char *text, Diag *diag) {
    return !text || unit_add_text(unit, text, diag);
}

static bool add_built_in(Unit *unit, const char *name, Diag *diag) {
    return !name || unit_add_built_in(unit, name, diag);
}

static bool add_user_code(const ProgramRequest *request, ShaderStage stage, Unit *unit,
                          Diag *diag) {
    return add_text(unit, request->user_defines, diag) &&
           (stage != STAGE_FRAGMENT || !request->common || unit_add(unit, request->common, diag)) &&
           unit_add(unit, request->user[stage], diag);
}

static void outline_stage(StageSource *stage) {
    unit_list_lines(&stage->unit);
    outline_init(&stage->outline, &stage->unit);
}

// Faults are left for the build to report, when the dialect's own macros are known. Only a shader
// that is too large is not worth reading again.
static bool outline_user_code(ProgramSource *source, ShaderStage stage, Diag *diag) {
    StageSource *out = &source->stages[stage];
    IncludeSearch search = source->request.search;
    Diag faults = {0};
    unit_init(&out->unit, search.inputs->arena, search,
              out->version.number ? out->version : GLSL_ES_100);
    if (add_user_code(&source->request, stage, &out->unit, &faults))
        outline_stage(out);
    bool fits = out->unit.size <= LIMIT_SHADER_BYTES;
    if (!fits)
        diag_merge(diag, &faults);
    unit_finish(&out->unit);
    diag_finish(&faults);
    return fits;
}

// GLSL ES links only stages of one version, so a stage that names none follows the other.
static void settle_versions(ProgramSource *source) {
    GlslVersion *vertex = &source->stages[STAGE_VERTEX].version;
    GlslVersion *fragment = &source->stages[STAGE_FRAGMENT].version;
    const Source *const *user = source->request.user;
    if (user[STAGE_FRAGMENT] && !fragment->number && dialect_host(source->dialect)->wants_es_300)
        *fragment = GLSL_ES_300;
    if (!vertex->number && !fragment->number)
        *fragment = user[STAGE_VERTEX] || user[STAGE_FRAGMENT] ? GLSL_ES_100 : GLSL_ES_300;
    if (!vertex->number)
        *vertex = *fragment;
    if (!fragment->number)
        *fragment = *vertex;
}

bool program_source_inspect(ProgramSource *source, Diag *diag) {
    const ProgramRequest *request = &source->request;
    bool ok = true;
    for (ShaderStage stage = 0; stage < STAGE_COUNT; stage++) {
        if (!request->user[stage])
            continue;
        ok &= glsl_version_read(request->user[stage], &source->stages[stage].version, diag) &&
              outline_user_code(source, stage, diag);
    }
    source->dialect = request->dialect != DIALECT_AUTO
                          ? request->dialect
                          : dialect_detect(&source->stages[STAGE_VERTEX].outline,
                                           &source->stages[STAGE_FRAGMENT].outline);
    AlphaForm form = request->user[STAGE_FRAGMENT] ? request->alpha_form : ALPHA_FORM_PREMULTIPLIED;
    source->is_premultiplied = form == ALPHA_FORM_OF_HOST
                                   ? dialect_host(source->dialect)->is_premultiplied
                                   : form == ALPHA_FORM_PREMULTIPLIED;
    settle_versions(source);
    return ok;
}

static bool add_opening(ProgramSource *source, ShaderStage stage, Diag *diag) {
    const ProgramRequest *request = &source->request;
    Unit *unit = &source->stages[stage].unit;
    const char *defines =
        arena_format(unit->arena, "#define %s\n%s%s%s",
                     stage == STAGE_VERTEX ? "GLBAKE_VERTEX" : "GLBAKE_FRAGMENT",
                     request->is_pass ? "#define GLBAKE_PASS\n" : "",
                     request->keeps_stored ? "#define GLBAKE_STORED\n" : "",
                     source->is_premultiplied ? "#define GLBAKE_PREMULTIPLIED\n" : "");
    return add_text(unit, defines, diag) && add_text(unit, request->layer_defines, diag) &&
           add_built_in(unit, "precision.glsl", diag) &&
           variation_add_prelude(request->variation, request->user[STAGE_VERTEX] != NULL, unit,
                                 diag);
}

static const char *first_used(const Outline *outline, const char *const *words) {
    while (*words && !outline_uses(outline, *words))
        words++;
    return *words;
}

// The file in shaders/ whose main() calls a built-in vertex shader's, or NULL.
static const char *after_built_in_vertex(const ProgramSource *source) {
    static const char *const varyings[] = {"gl_Color", "gl_SecondaryColor", "gl_TexCoord",
                                           "gl_FogFragCoord", NULL};
    const StageSource *fragment = &source->stages[STAGE_FRAGMENT];
    return !fragment->version.is_es && first_used(&fragment->outline, varyings)
               ? "legacy_varyings.glsl"
               : NULL;
}

// Reflection does not list these, so they would go unfed without a word.
static bool check_no_fixed_function(const ProgramSource *source, ShaderStage stage, Diag *diag) {
    static const char *const inputs[] = {
        "gl_Vertex",         "gl_Normal",  "gl_Color", "gl_MultiTexCoord0",
        "gl_MultiTexCoord1", "ftransform", NULL};
    static const char *const state[] = {"gl_ModelViewMatrix",
                                        "gl_ProjectionMatrix",
                                        "gl_ModelViewProjectionMatrix",
                                        "gl_NormalMatrix",
                                        "gl_LightSource",
                                        "gl_LightModel",
                                        "gl_FrontMaterial",
                                        "gl_Fog",
                                        NULL};
    const Outline *outline = &source->stages[stage].outline;
    const char *name = stage == STAGE_VERTEX ? first_used(outline, inputs) : NULL;
    name = name ? name : first_used(outline, state);
    return !name || source->stages[stage].version.is_es ||
           diag_error(
               diag, program_source_place(source, name),
               "nothing feeds %s, which is of the fixed-function pipeline; declare an attribute "
               "such as a_position, or a uniform such as u_modelViewProjectionMatrix",
               name);
}

static bool add_built_in_stage(ProgramSource *source, ShaderStage stage, Diag *diag) {
    Unit *unit = &source->stages[stage].unit;
    ShaderStage other = stage == STAGE_VERTEX ? STAGE_FRAGMENT : STAGE_VERTEX;
    const Outline *partner = &source->stages[other].outline;
    return (!source->request.user[other] || add_text(unit, adapt_varyings(partner, other), diag)) &&
           add_built_in(unit, "hosts/integers.glsl", diag) &&
           add_built_in(unit, source->request.built_in[stage], diag) &&
           (stage == STAGE_FRAGMENT || add_built_in(unit, after_built_in_vertex(source), diag));
}

static bool add_user_stage(ProgramSource *source, ShaderStage stage, Diag *diag) {
    const ProgramRequest *request = &source->request;
    const Host *host = dialect_host(source->dialect);
    Unit *unit = &source->stages[stage].unit;
    bool is_fragment = stage == STAGE_FRAGMENT;
    return ((request->variation & VARIATION_PHONE) ||
            add_built_in(unit, "hosts/integers.glsl", diag)) &&
           add_built_in(unit, is_fragment || host->prelude_in_both ? host->prelude : NULL, diag) &&
           add_built_in(unit, request->before[stage], diag) &&
           add_user_code(request, stage, unit, diag) &&
           (is_fragment || add_built_in(unit, variation_after_vertex(request->variation), diag)) &&
           add_built_in(unit, is_fragment ? host->caller : request->after_vertex, diag);
}

static bool check_entry(const ProgramSource *source, ShaderStage stage, Diag *diag) {
    const Source *file = source->request.user[stage];
    const char *entry = stage == STAGE_VERTEX ? "main" : dialect_host(source->dialect)->entry;
    if (outline_uses(&source->stages[stage].outline, entry))
        return true;
    bool was_open = stage == STAGE_FRAGMENT && source->request.dialect == DIALECT_AUTO;
    return diag_error(diag, source_place(file, 0), "the shader defines no %s()%s", entry,
                      was_open ? ", nor Shadertoy's mainImage(), nor a transition()" : "");
}

static bool add_output(ProgramSource *source, Edits *edits, Diag *diag) {
    StageSource *fragment = &source->stages[STAGE_FRAGMENT];
    Unit *unit = &fragment->unit;
    const char *calls = "";
    if (source->request.user[STAGE_FRAGMENT] && dialect_host(source->dialect)->is_lenient) {
        zero_variables(&fragment->outline, edits);
        calls = webgl_defer_initialisers(&fragment->outline, edits);
    }
    const char *output = adapt_capture_output(&fragment->outline, edits);
    source->writes_color = output != NULL;
    return add_text(unit, output, diag) &&
           add_text(unit, arena_format(unit->arena, "#define GLBAKE_START%s", calls), diag) &&
           add_built_in(unit, "output.glsl", diag);
}

static bool fill_unit(ProgramSource *source, ShaderStage stage, Edits *edits, Diag *diag) {
    StageSource *out = &source->stages[stage];
    bool is_users = source->request.user[stage] != NULL;
    if (!add_opening(source, stage, diag) ||
        !(is_users ? add_user_stage : add_built_in_stage)(source, stage, diag))
        return false;
    outline_stage(out);
    if (is_users &&
        !(check_entry(source, stage, diag) && check_no_fixed_function(source, stage, diag)))
        return false;
    if (stage == STAGE_FRAGMENT) {
        if (!add_output(source, edits, diag))
            return false;
        outline_stage(out);
    }
    adapt_repeated_uniforms(&out->outline, edits);
    adapt_built_in_syntax(&out->outline, stage, edits);
    variation_edit(source->request.variation, &out->outline, stage, edits);
    return !is_users || !edits_are_too_large(edits) ||
           diag_error(
               diag, source_place(source->request.user[stage], 0),
               "the code that glbake must add to this shader is larger than the limit of %d MiB",
               (int)(LIMIT_SHADER_BYTES / MIB));
}

static bool build_stage(ProgramSource *source, ShaderStage stage, Diag *diag) {
    const ProgramRequest *request = &source->request;
    StageSource *out = &source->stages[stage];
    ShaderTextSettings settings = {
        .renames_main =
            stage == STAGE_FRAGMENT ||
            (request->user[stage] ? request->after_vertex : after_built_in_vertex(source)),
        .moves_all_extensions = dialect_host(source->dialect)->is_lenient};
    Edits edits = {0};
    unit_init(&out->unit, request->search.inputs->arena, request->search, out->version);
    bool ok = fill_unit(source, stage, &edits, diag) &&
              shader_text_assemble(&out->text, &out->unit, &edits, settings, diag);
    unit_finish(&out->unit);
    return ok;
}

bool program_source_build(ProgramSource *source, Diag *diag) {
    bool ok = true;
    for (ShaderStage stage = 0; stage < STAGE_COUNT; stage++)
        ok &= !source->request.user[stage] || build_stage(source, stage, diag);
    // A built-in stage comes second, as it is fitted to the user's.
    for (ShaderStage stage = 0; ok && stage < STAGE_COUNT; stage++)
        ok = source->request.user[stage] || build_stage(source, stage, diag);
    return ok;
}

bool program_source_needs_desktop_gl(const ProgramSource *source) {
    return !source->stages[STAGE_VERTEX].version.is_es ||
           !source->stages[STAGE_FRAGMENT].version.is_es;
}

bool program_source_mentions(const ProgramSource *source, Storage storage, Suggestion *nearest) {
    for (ShaderStage stage = 0; stage < STAGE_COUNT; stage++) {
        const Outline *outline = &source->stages[stage].outline;
        if (!source->request.user[stage])
            continue;
        if (outline_mentions(outline, span_of(nearest->typed)))
            return true;
        for (size_t i = 0; i < outline->declarations.count; i++) {
            const Declaration *declaration = &outline->declarations.items[i];
            Span name = outline_token(outline, declaration->name);
            const char *text = arena_copy(outline->unit->arena, name.text, name.length);
            if (declaration->storage == storage && !string_starts_with(text, "glbake_"))
                suggestion_offer(nearest, text);
        }
    }
    return false;
}

Place program_source_place(const ProgramSource *source, const char *name) {
    const Source *file = NULL;
    for (int stage = STAGE_FRAGMENT; stage >= STAGE_VERTEX; stage--) {
        const Outline *outline = &source->stages[stage].outline;
        file = file ? file : source->request.user[stage];
        for (size_t at = 0; at < outline->tokens.count; at++) {
            const SourceLine *line = outline_line(outline, at);
            if (span_is(outline_token(outline, at), name) && !line_is_built_in(line))
                return source_place(
                    line->source,
                    line->offset + (size_t)(outline->tokens.items[at].text.text - line->code.text));
        }
    }
    return file ? source_place(file, 0) : NOWHERE;
}

const Declaration *program_source_uniform(const ProgramSource *source, const char *name) {
    for (ShaderStage stage = 0; stage < STAGE_COUNT; stage++) {
        const Declaration *declaration =
            outline_find(&source->stages[stage].outline, STORAGE_UNIFORM, span_of(name));
        if (declaration)
            return declaration;
    }
    return NULL;
}
