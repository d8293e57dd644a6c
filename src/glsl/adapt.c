#include "glsl/adapt.h"

#include "glsl/declarations.h"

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
    if (glsl_version_has_in_out(code->preprocessor->version))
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

// Of two declarations of one variable, the one that goes; NULL if both are the user's.
static const Declaration *needless_one(const Code *code, const Declaration *earlier,
                                       const Declaration *later) {
    if (!code_is_added(code, earlier->name))
        return code_is_added(code, later->name) ? later : NULL;
    // The earlier one stays if it can, as code between the two may use it.
    bool is_alike = span_equals(code_token(code, earlier->type), code_token(code, later->type));
    return is_alike ? later : earlier;
}

// A name that shares its statement gets one that nothing uses.
static void remove_variable(Edits *edits, const Declaration *variable) {
    if (stands_alone(edits->code, variable))
        edits_remove(edits, variable->first, variable->end + 1);
    else
        edits_replace(
            edits, variable->name,
            arena_format(edits->code->preprocessor->arena, "glbake_unused_%zu", variable->name));
}

static bool crosses_stage_edge(Storage storage) {
    return storage == STORAGE_UNIFORM || storage == STORAGE_IN || storage == STORAGE_OUT ||
           storage == STORAGE_VARYING;
}

void adapt_repeated_declarations(Edits *edits) {
    const Code *code = edits->code;
    NameMap kept = {0};
    for (size_t i = 0; i < code->declarations.count; i++) {
        Declaration *variable = &code->declarations.items[i];
        if (!crosses_stage_edge(variable->storage) || variable->block)
            continue;
        Span name = code_token(code, variable->name);
        const Declaration *earlier = name_map_find(&kept, name);
        const Declaration *dropped = earlier && earlier->storage == variable->storage
                                         ? needless_one(code, earlier, variable)
                                         : NULL;
        if (dropped)
            remove_variable(edits, dropped);
        if (dropped != variable)
            name_map_set(code->preprocessor->arena, &kept, name, variable);
    }
}

// The next type among a function's parameters; empty after the last.
static Span next_type(const Code *code, const Declaration *function, size_t *at) {
    while (++*at < function->end && !glsl_is_value_type(code_token(code, *at)))
        continue;
    return *at < function->end ? code_token(code, *at) : span_of("");
}

static bool takes_same_types(const Code *code, const Declaration *a, const Declaration *b) {
    size_t in_a = a->name;
    size_t in_b = b->name;
    Span type;
    do
        type = next_type(code, a, &in_a);
    while (span_equals(type, next_type(code, b, &in_b)) && type.length);
    return in_a >= a->end && in_b >= b->end;
}

static bool has_only_plain_parameters(const Code *code, const Declaration *function) {
    Declaration parameter;
    for (size_t at = function->name + 2; at < function->end; at = parameter.end + 1) {
        if (!declaration_read(code, at, &parameter) || parameter.array_size != ARRAY_NONE ||
            !glsl_is_value_type(code_token(code, parameter.type)))
            return false;
    }
    return true;
}

void adapt_prototypes(Edits *edits) {
    const Code *code = edits->code;
    for (size_t i = 0; i < code->declarations.count; i++) {
        const Declaration *added = &code->declarations.items[i];
        if (added->storage != STORAGE_FUNCTION || !code_token_is(code, added->end, ";") ||
            !code_is_added(code, added->name))
            continue;
        const Declaration *own = added->twin;
        while (own && !(has_only_plain_parameters(code, own) && takes_same_types(code, added, own)))
            own = own->twin;
        if (!own || code_is_added(code, own->name) || !has_only_plain_parameters(code, added))
            continue;
        Text parameters = {0};
        for (size_t at = own->name + 1; at < own->end; at++) {
            if (!glsl_is_precision(code_token(code, at)))
                code_spell(code, at, at + 1, &parameters);
        }
        edits_replace(edits, added->name + 1, text_move(&parameters, code->preprocessor->arena));
        edits_remove(edits, added->name + 2, added->end);
    }
}

void adapt_rename_main(Edits *edits) {
    const Code *code = edits->code;
    for (size_t at = 0; at < code->text.count; at++) {
        if (code_token_is(code, at, "main") && code_token_is(code, at + 1, "("))
            edits_replace(edits, at, "glbake_main");
    }
}
