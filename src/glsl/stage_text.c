#include "glsl/stage_text.h"

#include "base/limits.h"
#include "glsl/adapt.h"
#include "glsl/division.h"
#include "glsl/initialisers.h"
#include "glsl/precision.h"
#include "glsl/varyings.h"
#include "glsl/wide_lines.h"
#include "glsl/zeroing.h"

static Mediump mediump_of(const ProgramRequest *request) {
    return request->variation & VARIATION_HIGHP   ? MEDIUMP_32
           : request->variation & VARIATION_PHONE ? MEDIUMP_16
                                                  : request->language.mediump;
}

static void edit_user_code(const ProgramRequest *request, ShaderStage stage, Edits *edits,
                           MainText *main) {
    zero_variables(edits, stage, variation_unset_value(request->variation),
                   request->language.allows_unset_varyings, &main->start);
    bool is_es = edits->code->preprocessor->version.is_es;
    if (request->language.is_lenient && is_es)
        defer_initialisers(edits, &main->start);
    division_edit(edits, precision_edit(edits, mediump_of(request)),
                  request->language.is_lenient || !is_es);
    variation_edit(request->variation, edits, stage, main);
    if (stage == STAGE_VERTEX && request->after_vertex)
        text_add(&main->end, request->after_vertex);
}

// A shader that writes nothing is still compiled, as the driver's errors may say why it seems so.
static void add_outputs(ProgramSource *source, Edits *edits, MainText *main) {
    const ProgramRequest *request = &source->request;
    source->outputs = outputs_find(edits->code);
    outputs_capture(edits);
    if (precision_widens_outputs(edits->code, mediump_of(request)))
        outputs_widen(edits, &source->outputs);
    size_t chosen = outputs_choose(&source->outputs, request->output);
    if (chosen < source->outputs.count)
        outputs_write(edits->code, &source->outputs, chosen,
                      request->is_pass ? source->outputs.count : 1,
                      variation_unset_value(request->variation), main);
}

bool stage_text_make(ProgramSource *source, ShaderStage stage, Diag *diag) {
    const ProgramRequest *request = &source->request;
    const Code *code = &source->stages[stage].code;
    Edits edits = {.code = code};
    MainText main = {0};
    adapt_rename_main(&edits);
    adapt_repeated_declarations(&edits);
    adapt_prototypes(&edits);
    adapt_added_syntax(&edits, stage);
    if (!glsl_version_has_precision(code->preprocessor->version))
        precision_remove(&edits, request->language.is_lenient);
    if (request->user[stage])
        edit_user_code(request, stage, &edits, &main);
    if (stage == STAGE_FRAGMENT)
        add_outputs(source, &edits, &main);
    else if (!request->user[STAGE_VERTEX] && request->user[STAGE_FRAGMENT])
        varyings_write(code, &source->stages[STAGE_FRAGMENT].code, &request->language.varyings,
                       &main);
    if (request->widens_lines && wide_lines_are_possible(code->preprocessor->version))
        wide_lines_add(stage, &main);

    Arena *arena = code->preprocessor->arena;
    const char *top = text_move(&main.top, arena);
    const char *start = text_move(&main.start, arena);
    const char *end = text_move(&main.end, arena);
    if (edits_are_too_large(&edits, 0))
        return diag_error(
            diag, source_place(request->user[stage], 0),
            "the code that glbake must add to this shader is larger than the limit of %d MiB",
            (int)(LIMIT_SHADER_BYTES / MIB));
    shader_text_assemble(&source->stages[stage].text, &edits, &request->language,
                         arena_format(arena, "%svoid main(){%sglbake_main();%s}", top, start, end));
    return true;
}
