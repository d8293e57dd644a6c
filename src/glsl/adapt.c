#include "glsl/adapt.h"

static void respell_storage(Edits *edits, const Declaration *declaration, ShaderStage stage) {
    for (size_t at = declaration->first; at < declaration->type; at++) {
        if (code_token_is(edits->code, at, "in"))
            edits_replace(edits, at, stage == STAGE_VERTEX ? "attribute" : "varying");
        else if (code_token_is(edits->code, at, "out") && stage == STAGE_VERTEX)
            edits_replace(edits, at, "varying");
    }
}

void adapt_added_syntax(Edits *edits, ShaderStage stage) {
    const Code *code = edits->code;
    if (glsl_version_has_in_out(code->unit->version))
        return;
    for (size_t i = 0, done = 0; i < code->declarations.count; i++) {
        const Declaration *declaration = &code->declarations.items[i];
        if (declaration->type != done && code_is_added(code, declaration->name))
            respell_storage(edits, declaration, stage);
        done = declaration->type;
    }
    for (size_t at = 0; at < code->text.count; at++) {
        if (code_token_is(code, at, "texture") && code_token_is(code, at + 1, "(") &&
            code_is_added(code, at))
            edits_replace(edits, at, "texture2D");
    }
}

static bool stands_alone(const Code *code, const Declaration *declaration) {
    return !code_token_is(code, declaration->name - 1, ",") &&
           code_token_is(code, declaration->end, ";");
}

// Of two declarations of one uniform, the one that goes; NULL if both are the user's.
static const Declaration *needless_one(const Code *code, const Declaration *earlier,
                                       const Declaration *later) {
    if (!code_is_added(code, earlier->name))
        return code_is_added(code, later->name) ? later : NULL;
    // The earlier one stays if it can, as code between the two may use it.
    bool is_alike = span_equals(code_token(code, earlier->type), code_token(code, later->type));
    return is_alike ? later : earlier;
}

// A name that shares its statement gets one that nothing uses.
static void remove_uniform(Edits *edits, const Declaration *uniform) {
    if (stands_alone(edits->code, uniform))
        edits_remove(edits, uniform->first, uniform->end + 1);
    else
        edits_replace(edits, uniform->name,
                      arena_format(edits->code->unit->arena, "glbake_unused_%zu", uniform->name));
}

void adapt_repeated_uniforms(Edits *edits) {
    const Code *code = edits->code;
    NameMap kept = {0};
    for (size_t i = 0; i < code->declarations.count; i++) {
        Declaration *uniform = &code->declarations.items[i];
        if (uniform->storage != STORAGE_UNIFORM)
            continue;
        Span name = code_token(code, uniform->name);
        const Declaration *earlier = name_map_find(&kept, name);
        const Declaration *dropped = earlier ? needless_one(code, earlier, uniform) : NULL;
        if (dropped)
            remove_uniform(edits, dropped);
        if (dropped != uniform)
            name_map_set(code->unit->arena, &kept, name, uniform);
    }
}

void adapt_rename_main(Edits *edits) {
    const Code *code = edits->code;
    for (size_t at = 0; at < code->text.count; at++) {
        if (code_token_is(code, at, "main") && code_token_is(code, at + 1, "("))
            edits_replace(edits, at, "glbake_main");
    }
}
