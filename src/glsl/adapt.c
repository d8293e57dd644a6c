#include "glsl/adapt.h"

#include <ctype.h>

static bool is_built_in(const Outline *outline, size_t token) {
    return line_is_built_in(outline_line(outline, token));
}

static void respell_storage(const Outline *outline, const Declaration *declaration,
                            ShaderStage stage, Edits *edits) {
    for (size_t at = declaration->first; at < declaration->type; at++) {
        if (span_is(outline_token(outline, at), "in"))
            edits_replace(edits, outline, at, stage == STAGE_VERTEX ? "attribute" : "varying");
        else if (span_is(outline_token(outline, at), "out") && stage == STAGE_VERTEX)
            edits_replace(edits, outline, at, "varying");
    }
}

void adapt_built_in_syntax(const Outline *outline, ShaderStage stage, Edits *edits) {
    GlslVersion version = outline->unit->version;
    if (glsl_version_has_in_out(version))
        return;
    for (size_t i = 0; i < outline->declarations.count; i++) {
        if (is_built_in(outline, outline->declarations.items[i].name))
            respell_storage(outline, &outline->declarations.items[i], stage, edits);
    }
    for (size_t at = 0; at < outline->tokens.count; at++) {
        Span word = outline->tokens.items[at].text;
        if (span_is(word, "texture") && is_built_in(outline, at))
            edits_replace(edits, outline, at, "texture2D");
        else if (!version.is_es && glsl_is_precision(word) && is_built_in(outline, at))
            edits_replace(edits, outline, at, "");
    }
}

static bool stands_alone(const Outline *outline, const Declaration *declaration) {
    return declaration->name == declaration->type + 1 &&
           span_is(outline_token(outline, declaration->end), ";");
}

// Of two declarations of one uniform, the one that goes; NULL if both are the user's.
static const Declaration *needless_one(const Outline *outline, const Declaration *earlier,
                                       const Declaration *later) {
    if (!is_built_in(outline, earlier->name))
        return is_built_in(outline, later->name) ? later : NULL;
    // The earlier one stays if it can, as code between the two may use it.
    bool is_alike =
        span_equals(outline_token(outline, earlier->type), outline_token(outline, later->type));
    return is_alike && stands_alone(outline, later) ? later : earlier;
}

void adapt_repeated_uniforms(const Outline *outline, Edits *edits) {
    NameMap kept = {0};
    for (size_t i = 0; i < outline->declarations.count; i++) {
        Declaration *uniform = &outline->declarations.items[i];
        if (uniform->storage != STORAGE_UNIFORM)
            continue;
        Span name = outline_token(outline, uniform->name);
        const Declaration *earlier = name_map_find(&kept, name);
        const Declaration *dropped = earlier ? needless_one(outline, earlier, uniform) : NULL;
        if (dropped)
            edits_remove(edits, outline, dropped->first, dropped->end + 1);
        if (dropped != uniform)
            name_map_set(outline->unit->arena, &kept, name, uniform);
    }
}

static const char *output_as_vec4(const Outline *outline, const Declaration *output) {
    Arena *arena = outline->unit->arena;
    Span type = outline_token(outline, output->type);
    const char *rest = ", 0, 0, 1";
    if (isdigit((unsigned char)type.text[type.length - 1]))
        rest = type.text[type.length - 1] == '4'   ? ""
               : type.text[type.length - 1] == '3' ? ", 1"
                                                   : ", 0, 1";
    const char *variable =
        arena_format(arena, "%.*s%s", SPAN_ARGS(outline_token(outline, output->name)),
                     output->array_size == ARRAY_NONE ? "" : "[0]");
    return arena_format(arena,
                        "#define GLBAKE_CLEAR %s = %.*s(0);\n#define GLBAKE_RESULT vec4(%s%s)\n",
                        variable, SPAN_ARGS(type), variable, rest);
}

const char *adapt_capture_output(const Outline *outline, Edits *edits) {
    const Declaration *chosen = NULL;
    const Declaration *previous = NULL;
    for (size_t i = 0; i < outline->declarations.count; i++) {
        const Declaration *output = &outline->declarations.items[i];
        bool is_allowed =
            glsl_version_has_in_out(outline->unit->version) || is_built_in(outline, output->name);
        if (output->storage != STORAGE_OUT || !is_allowed)
            continue;
        bool has_precision = glsl_is_precision(outline_token(outline, output->type - 1));
        if (!previous || previous->first != output->first)
            edits_remove(edits, outline, output->first, output->type - has_precision);
        previous = output;
        if (!chosen || (output->location == 0 && chosen->location != 0))
            chosen = output;
    }
    if (chosen)
        return output_as_vec4(outline, chosen);
    if (outline_uses(outline, "gl_FragColor"))
        return "#define GLBAKE_LEGACY_OUTPUT gl_FragColor\n";
    return outline_uses(outline, "gl_FragData") ? "#define GLBAKE_LEGACY_OUTPUT gl_FragData[0]\n"
                                                : NULL;
}

// Names are compared in lower case with no underscores, so "vtexcoord" covers v_texCoord too.
static const struct {
    const char *name, *type, *missing;
    const char *spellings[10];
} varyings[] = {
    {"v_color",
     "vec4",
     "GLBAKE_NO_COLOR",
     {"vcolor", "vcolour", "vfragmentcolor", "fragmentcolor", "vertexcolor"}},
    {"v_texcoord",
     "vec2",
     "GLBAKE_NO_TEXCOORD",
     {"vtexcoord", "vtexcoords", "vtexturecoord", "vuv", "texcoord", "texcoords", "uv"}},
    {"v_normal", "vec3", "GLBAKE_NO_NORMAL", {"vnormal"}},
    {"v_position", "vec4", "GLBAKE_NO_POSITION", {"vposition"}},
};

static bool is_spelled_as(Span name, const char *const *spellings) {
    char plain[32];
    size_t length = 0;
    for (size_t i = 0; i < name.length && length < sizeof plain; i++) {
        if (name.text[i] != '_')
            plain[length++] = (char)tolower((unsigned char)name.text[i]);
    }
    return span_is_any((Span){plain, length}, spellings);
}

static const Declaration *find_varying(const Outline *user, Storage storage, size_t varying) {
    for (size_t i = 0; i < user->declarations.count; i++) {
        const Declaration *declaration = &user->declarations.items[i];
        if ((declaration->storage == storage || declaration->storage == STORAGE_VARYING) &&
            span_is(outline_token(user, declaration->type), varyings[varying].type) &&
            is_spelled_as(outline_token(user, declaration->name), varyings[varying].spellings))
            return declaration;
    }
    return NULL;
}

const char *adapt_varyings(const Outline *user, ShaderStage user_stage) {
    Text defines = {0};
    for (size_t i = 0; i < COUNT_OF(varyings); i++) {
        const Declaration *found =
            find_varying(user, user_stage == STAGE_VERTEX ? STORAGE_OUT : STORAGE_IN, i);
        if (found)
            text_format(&defines, "#define %s %.*s\n", varyings[i].name,
                        SPAN_ARGS(outline_token(user, found->name)));
        else if (user_stage == STAGE_VERTEX)
            text_format(&defines, "#define %s\n", varyings[i].missing);
    }
    return text_move(&defines, user->unit->arena);
}
