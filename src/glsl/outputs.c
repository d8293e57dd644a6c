#include "glsl/outputs.h"

#include <stdlib.h>
#include <string.h>

// In an old version, a user's `out` is left for the driver to refuse.
static bool is_output(const Code *code, const Declaration *global) {
    return global->storage == STORAGE_OUT &&
           !span_starts_with(code_token(code, global->name), "gl_") &&
           (glsl_version_has_in_out(code->preprocessor->version) ||
            code_is_added(code, global->name));
}

static const char *as_vec4(Arena *arena, const char *name, Span type) {
    char width = type.text[type.length - 1];
    return arena_format(arena, "vec4(%s%s)", name,
                        width == '4'   ? ""
                        : width == '3' ? ",1"
                        : width == '2' ? ",0,1"
                                       : ",0,0,1");
}

static void add_declared(const Code *code, const Declaration *global, int location,
                         ShaderOutputs *outputs) {
    Arena *arena = code->preprocessor->arena;
    Span name = code_token(code, global->name);
    int count = global->array_size > 0 ? global->array_size : 1;
    for (int i = 0; i < count && outputs->count < MOST_OUTPUTS; i++) {
        const char *part = global->array_size == ARRAY_NONE
                               ? arena_copy(arena, name.text, name.length)
                               : arena_format(arena, "%.*s[%d]", SPAN_ARGS(name), i);
        *LIST_PUSH(arena, outputs) = (ShaderOutput){
            part, location + i, as_vec4(arena, part, code_token(code, global->type)), global->name};
    }
}

static void add_old(const Code *code, const char *word, ShaderOutputs *outputs) {
    Arena *arena = code->preprocessor->arena;
    bool is_list = string_equals(word, "gl_FragData");
    bool has_several =
        is_list && (!code->preprocessor->version.is_es ||
                    preprocessor_has_word(code->preprocessor, "GL_EXT_draw_buffers") ||
                    preprocessor_has_word(code->preprocessor, "GL_NV_draw_buffers"));
    size_t first_named[MOST_OUTPUTS] = {0};
    for (size_t at = code_uses(code, span_of(word)) ? code->text.count : 0; at-- > 0;) {
        if (!code_token_is(code, at, word))
            continue;
        // An index that is no constant may reach any of them.
        int index = has_several ? code_calculate(code, at + 2, code_closer(code, at + 1)) : 0;
        for (int i = 0; i < MOST_OUTPUTS; i++)
            first_named[i] = index < 0 || index == i ? at : first_named[i];
    }
    for (int i = 0; i < MOST_OUTPUTS; i++) {
        if (!first_named[i])
            continue;
        const char *name = is_list ? arena_format(arena, "%s[%d]", word, i) : word;
        *LIST_PUSH(arena, outputs) = (ShaderOutput){name, i, name, first_named[i]};
    }
}

static int compare_outputs(const void *left, const void *right) {
    const ShaderOutput *a = left;
    const ShaderOutput *b = right;
    return a->location != b->location ? a->location - b->location
                                      : (a->token > b->token) - (a->token < b->token);
}

static void add_all_declared(const Code *code, bool if_used, ShaderOutputs *outputs) {
    int next_location = 0;
    for (size_t i = 0; i < code->declarations.count; i++) {
        const Declaration *global = &code->declarations.items[i];
        if (!is_output(code, global) ||
            (if_used && !code_uses(code, code_token(code, global->name))))
            continue;
        add_declared(code, global, global->location < 0 ? next_location : global->location,
                     outputs);
        next_location = outputs->items[outputs->count - 1].location + 1;
    }
    if (outputs->count)
        qsort(outputs->items, outputs->count, sizeof *outputs->items, compare_outputs);
}

ShaderOutputs outputs_find(const Code *code) {
    ShaderOutputs outputs = {0};
    add_all_declared(code, true, &outputs);
    if (!outputs.count)
        add_old(code, "gl_FragColor", &outputs);
    if (!outputs.count)
        add_old(code, "gl_FragData", &outputs);
    if (!outputs.count) {
        add_all_declared(code, false, &outputs);
        outputs.count = outputs.count > 0;
    }
    return outputs;
}

size_t outputs_choose(const ShaderOutputs *outputs, const char *choice) {
    size_t i = 0;
    while (choice && i < outputs->count && !string_equals(outputs->items[i].name, choice) &&
           !(string_is_digits(choice) && strtol(choice, NULL, 10) == outputs->items[i].location))
        i++;
    return i;
}

const char *outputs_choice_of(Arena *arena, const ShaderOutput *output) {
    return strchr(output->name, '[') ? arena_format(arena, "%d", output->location) : output->name;
}

const char *outputs_list(Arena *arena, const ShaderOutputs *outputs) {
    Text list = {0};
    for (size_t i = 0; i < outputs->count; i++)
        text_format(&list, "%s%d (%s)",
                    !i                       ? ""
                    : i + 1 < outputs->count ? ", "
                                             : " and ",
                    outputs->items[i].location, outputs->items[i].name);
    return text_move(&list, arena);
}

void outputs_capture(Edits *edits) {
    const Code *code = edits->code;
    for (size_t i = 0, done = 0; i < code->declarations.count; i++) {
        const Declaration *global = &code->declarations.items[i];
        if (!is_output(code, global) || global->type == done)
            continue;
        done = global->type;
        for (size_t at = global->first; at < global->type; at++) {
            if (!glsl_is_precision(code_token(code, at)))
                edits_replace(edits, at, "");
        }
    }
    for (size_t at = 0; at < code->text.count; at++) {
        const Declaration *output =
            code_token_is(code, at, "invariant") && code_token_is(code, at + 2, ";")
                ? code_find(code, STORAGE_OUT, code_token(code, at + 1))
                : NULL;
        if (output && is_output(code, output))
            edits_remove(edits, at, at + 3);
    }
}

void outputs_widen(Edits *edits, ShaderOutputs *outputs) {
    const Code *code = edits->code;
    if (!outputs->count || !string_starts_with(outputs->items[0].name, "gl_"))
        return;
    bool is_list = string_starts_with(outputs->items[0].name, "gl_FragData");
    for (size_t at = 0; at < code->text.count; at++) {
        if (code_token_is(code, at, is_list ? "gl_FragData" : "gl_FragColor") &&
            !code_token_is(code, at - 1, "invariant"))
            edits_replace(edits, at, is_list ? "glbake_gl_FragData" : "glbake_gl_FragColor");
    }
    for (size_t i = 0; i < outputs->count; i++)
        outputs->items[i].as_vec4 =
            arena_format(code->preprocessor->arena, "glbake_%s", outputs->items[i].name);
}

void outputs_write(const Code *code, const ShaderOutputs *outputs, size_t first, size_t count,
                   const char *unset_value, MainText *text) {
    const char *name = outputs->items[0].name;
    bool is_old = string_starts_with(name, "gl_");
    bool is_list = string_starts_with(name, "gl_FragData") || count > 1;
    const char *target = is_list ? "gl_FragData" : "gl_FragColor";
    if (!is_old && glsl_version_has_in_out(code->preprocessor->version)) {
        target = "glbake_output";
        if (is_list)
            text_format(&text->top, "out highp vec4 glbake_output[%zu];", count);
        else
            text_add(&text->top, "out highp vec4 glbake_output;");
    }
    for (size_t i = 0; is_old && i < outputs->count; i++)
        text_format(&text->start, "%s=vec4(%s);", outputs->items[i].as_vec4, unset_value);
    // No output moves to a higher place, so none is overwritten before it is read.
    for (size_t i = 0; i < count; i++) {
        text_add(&text->end, target);
        if (is_list)
            text_format(&text->end, "[%zu]", i);
        text_format(&text->end, "=glbake_finish(%s);", outputs->items[first + i].as_vec4);
    }
}

static bool is_literal_one(Span word) {
    static const char *const spellings[] = {"1", "1.", "1.0", "1.00", "1.f", "1.0f", NULL};
    return span_is_any(word, spellings);
}

bool outputs_end_opaque(const Code *code, const ShaderOutput *output) {
    const Declaration *entry = code_find(code, STORAGE_FUNCTION, span_of("main"));
    if (!entry || !code_token_is(code, entry->end, "{"))
        return false;
    size_t end = code_closer(code, entry->end);
    size_t last = entry->end + 1; // the first token of its last statement
    for (size_t at = last; at < end; at++) {
        bool hides_output =
            code_token_is(code, at, "vec4") && code_token_is(code, at + 1, output->name);
        if (hides_output || code_token_is(code, at, "return"))
            return false;
    }
    while (code_statement_end(code, last) + 1 < end)
        last = code_statement_end(code, last) + 1;
    return code_token_is(code, last, output->name) && code_token_is(code, last + 1, "=") &&
           code_token_is(code, last + 2, "vec4") && code_closer(code, last + 3) == end - 2 &&
           code_token_is(code, end - 4, ",") && is_literal_one(code_token(code, end - 3));
}
