#include "glsl/varyings.h"

#include <ctype.h>

const char *const varying_names[] = {"v_color", "v_texcoord", "v_normal", "v_position", NULL};

static const struct {
    const char *type, *padding, *missing;
} varyings[VARYING_COUNT] = {
    [VARYING_COLOR] = {"vec4", "", "GLBAKE_NO_COLOR"},
    [VARYING_TEXCOORD] = {"vec2", ",0,1", "GLBAKE_NO_TEXCOORD"},
    [VARYING_NORMAL] = {"vec3", ",0", "GLBAKE_NO_NORMAL"},
    [VARYING_POSITION] = {"vec4", "", "GLBAKE_NO_POSITION"},
};

// Old desktop GL's own: as they are read, as they are written, and how a built-in shader does that.
static const struct {
    const char *read, *written, *statement;
} old_varyings[] = {
    {"gl_Color", "gl_FrontColor", "gl_FrontColor=glbake_v_color;"},
    {"gl_SecondaryColor", "gl_FrontSecondaryColor", "gl_FrontSecondaryColor=vec4(0);"},
    {"gl_FogFragCoord", "gl_FogFragCoord", "gl_FogFragCoord=0.0;"},
    {"gl_TexCoord", "gl_TexCoord",
     "gl_TexCoord[0]=gl_TexCoord[1]=gl_TexCoord[2]=gl_TexCoord[3]=vec4(glbake_v_texcoord,0,1);"},
};

// Letter case and underscores do not matter, so v_texcoord covers vTexCoord too.
static bool is_spelled_as(Span name, const char *spelling) {
    for (size_t i = 0;; i++, spelling++) {
        while (i < name.length && name.text[i] == '_')
            i++;
        while (*spelling == '_')
            spelling++;
        if (i == name.length || !*spelling)
            return i == name.length && !*spelling;
        if (tolower((unsigned char)name.text[i]) != tolower((unsigned char)*spelling))
            return false;
    }
}

// VARYING_COUNT if it has none.
static Varying meaning_of(const Code *code, const Declaration *variable,
                          const VaryingNames *names) {
    static const char *const types[] = {"float", "vec2", "vec3", "vec4", NULL};
    Span name = code_token(code, variable->name);
    if (!span_is_any(code_token(code, variable->type), types) ||
        variable->array_size != ARRAY_NONE || variable->block)
        return VARYING_COUNT;
    for (size_t i = 0; i < names->count; i++) {
        if (is_spelled_as(name, names->items[i].name))
            return names->items[i].varying;
    }
    Varying varying = 0;
    while (varying < VARYING_COUNT && !is_spelled_as(name, varying_names[varying]))
        varying++;
    return varying;
}

static bool is_used_as(const Code *code, const Declaration *variable, Storage storage) {
    Span name = code_token(code, variable->name);
    return (variable->storage == storage || variable->storage == STORAGE_VARYING) &&
           code_uses(code, name) && !span_starts_with(name, "gl_");
}

const char *varyings_define(const Code *user, ShaderStage user_stage, const VaryingNames *names) {
    Text defines = {0};
    for (Varying varying = 0; varying < VARYING_COUNT; varying++) {
        const Declaration *found = NULL;
        for (size_t i = 0; user_stage == STAGE_VERTEX && !found && i < user->declarations.count;
             i++) {
            const Declaration *output = &user->declarations.items[i];
            if (is_used_as(user, output, STORAGE_OUT) &&
                meaning_of(user, output, names) == varying &&
                code_token_is(user, output->type, varyings[varying].type))
                found = output;
        }
        const char *name = varying_names[varying];
        if (user_stage == STAGE_FRAGMENT)
            text_format(&defines, "#define %s glbake_%s\n", name, name);
        else if (found)
            text_format(&defines, "#define %s %.*s\n", name,
                        SPAN_ARGS(code_token(user, found->name)));
        else
            text_format(&defines, "#define %s\n", varyings[varying].missing);
    }
    return text_move(&defines, user->preprocessor->arena);
}

// Qualifiers such as `flat` must be the same in both stages.
static void declare_output(const Code *vertex, const Code *fragment, const Declaration *input,
                           Text *out) {
    for (size_t at = input->first; at < input->type; at++) {
        Span word = code_token(fragment, at);
        if (span_is(word, "in") || span_is(word, "varying"))
            word =
                span_of(glsl_version_has_in_out(vertex->preprocessor->version) ? "out" : "varying");
        if (!glsl_is_precision(word))
            text_format(out, "%.*s ", SPAN_ARGS(word));
    }
    text_format(out, "%.*s %.*s;", SPAN_ARGS(code_token(fragment, input->type)),
                SPAN_ARGS(code_token(fragment, input->name)));
}

void varyings_write(const Code *vertex, const Code *fragment, const VaryingNames *names,
                    MainText *text) {
    for (size_t i = 0; i < fragment->declarations.count; i++) {
        const Declaration *input = &fragment->declarations.items[i];
        Span name = code_token(fragment, input->name);
        Varying varying = meaning_of(fragment, input, names);
        if (varying == VARYING_COUNT || code_find(fragment, input->storage, name) != input ||
            (input->storage != STORAGE_IN && input->storage != STORAGE_VARYING))
            continue;
        declare_output(vertex, fragment, input, &text->top);
        text_format(&text->end, "%.*s=%.*s(vec4(glbake_%s%s));", SPAN_ARGS(name),
                    SPAN_ARGS(code_token(fragment, input->type)), varying_names[varying],
                    varyings[varying].padding);
    }
    for (size_t i = 0; i < COUNT_OF(old_varyings) && !vertex->preprocessor->version.is_es; i++) {
        if (code_uses(fragment, span_of(old_varyings[i].read)))
            text_add(&text->end, old_varyings[i].statement);
    }
}

// Empty if it is neither a block nor a member of one.
static Span block_of(const Code *code, const Declaration *variable) {
    return variable->block || variable->members
               ? code_token(code, variable->block ? variable->block : variable->type)
               : span_of("");
}

// Blocks meet by their names, and other varyings by theirs or by location.
static bool is_written(const Code *vertex, const Code *fragment, const Declaration *input,
                       bool declaring_counts) {
    Span name = code_token(fragment, input->name);
    Span block = block_of(fragment, input);
    if ((code_find(vertex, STORAGE_OUT, name) || code_find(vertex, STORAGE_VARYING, name)) &&
        (declaring_counts || code_uses(vertex, name)))
        return true;
    for (size_t i = 0; (input->location_at || block.length) && i < vertex->declarations.count;
         i++) {
        const Declaration *output = &vertex->declarations.items[i];
        bool is_same =
            (block.length && span_equals(block, block_of(vertex, output))) ||
            (input->location_at && output->location_at && output->location == input->location);
        if (is_same && is_used_as(vertex, output, STORAGE_OUT))
            return true;
    }
    return false;
}

size_t varyings_find_unwritten(const Code *vertex, const Code *fragment, const VaryingNames *names,
                               bool declaring_counts) {
    for (size_t i = 0; i < fragment->declarations.count; i++) {
        const Declaration *input = &fragment->declarations.items[i];
        if (is_used_as(fragment, input, STORAGE_IN) &&
            !span_starts_with(code_token(fragment, input->name), "glbake_") &&
            !(names && meaning_of(fragment, input, names) != VARYING_COUNT) &&
            !is_written(vertex, fragment, input, declaring_counts))
            return input->name;
    }
    for (size_t i = 0; i < COUNT_OF(old_varyings) && !names; i++) {
        if (!code_uses(fragment, span_of(old_varyings[i].read)) ||
            code_uses(vertex, span_of(old_varyings[i].written)))
            continue;
        size_t at = 0;
        while (!code_token_is(fragment, at, old_varyings[i].read))
            at++;
        return at;
    }
    return 0;
}

bool varyings_reads_normal(const Code *fragment, const VaryingNames *names) {
    for (size_t i = 0; i < fragment->declarations.count; i++) {
        const Declaration *input = &fragment->declarations.items[i];
        if (is_used_as(fragment, input, STORAGE_IN) &&
            meaning_of(fragment, input, names) == VARYING_NORMAL)
            return true;
    }
    return false;
}
