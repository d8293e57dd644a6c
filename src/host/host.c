#include "host/host.h"

#include "base/limits.h"
#include "glsl/varyings.h"

#include <string.h>

enum { MOST_ITEMS = 64 };

#define WORDS_PARAM                                                                                \
    .item = &(const Param){.type = PARAM_TEXT}, .item_size = sizeof(const char *), .max = MOST_ITEMS

static bool check_clue(Reader *reader, Field object, void *out) {
    const Clue *clue = out;
    return clue->function || clue->uniforms.count || clue->words.count || clue->lines.count ||
           clue->undeclared.count || clue->phrases.count ||
           field_error(reader->diag, object,
                       "give \"function\", \"uniforms\", \"words\", \"undeclared\", \"lines\" or "
                       "\"phrases\"");
}

static const Param clue_params[] = {
    {PARAM(Clue, function, TEXT, NULL,
           "The shader defines this function: its name, or its result's type and its name.")},
    {PARAM(Clue, uniforms, LIST, NULL, "It declares one of these uniforms."), WORDS_PARAM},
    {PARAM(Clue, words, LIST, NULL, "Its code has one of these words."), WORDS_PARAM},
    {PARAM(Clue, lines, LIST, NULL, "One of its lines starts like one of these."), WORDS_PARAM},
    {PARAM(Clue, undeclared, LIST, NULL, "It uses one of these names and does not declare it."),
     WORDS_PARAM},
    {PARAM(Clue, phrases, LIST, NULL,
           "It has one of these, even in a branch that is not compiled."),
     WORDS_PARAM},
    {PARAM(Clue, unversioned, SWITCH, "false", "It has no `#version`.")},
    {PARAM(Clue, without, LIST, NULL, "Its code has none of these words."), WORDS_PARAM},
    {PARAM(Clue, weight, INT, "100",
           "Of all the clues that hold, the heaviest decides. Built-in ones weigh less than 100."),
     .min = 1, .max = 1000},
    {PARAM(Clue, refusal, TEXT, NULL,
           "If this clue decides, the shader is refused with this message.")},
    {0},
};

static const ParamTable clue_table = {
    .name = "clue",
    .doc = "A sign that a shader was written for a host. Every key that is given must hold.",
    .params = clue_params,
    .check = check_clue,
};

static bool check_host_pass(Reader *reader, Field object, void *out) {
    const HostPass *pass = out;
    if (!pass->uniform && pass->role != ROLE_BACKGROUND)
        return field_error(reader->diag, object, "\"uniform\" is required");
    if (pass->depth_uniform && pass->role != ROLE_POST)
        return field_error(reader->diag, object, "only a \"post\" pass has a \"depth_uniform\"");
    const char *mark = strchr(pass->macro, '#');
    return (!mark && !(pass->uniform && strchr(pass->uniform, '#'))) ||
           (mark && !mark[1] && pass->role == ROLE_BUFFER && strchr(pass->uniform, '#')) ||
           field_error(reader->diag, object,
                       "# is for a buffer; it must end \"macro\", and be in \"uniform\" too");
}

static const Param host_pass_params[] = {
    {PARAM(HostPass, macro, TEXT, NULL,
           "The pass is made if an `#if` tests this macro. A final `#` stands for a number."),
     .flags = PARAM_REQUIRED},
    {PARAM(
         HostPass, role, CHOICE, "\"buffer\"",
         "A buffer is drawn first, a background behind a mesh or icosphere, and a post pass last."),
     .choices = (const char *const[]){"buffer", "background", "post", NULL}},
    {PARAM(HostPass, uniform, TEXT, NULL,
           "The sampler that reads the pass; for a post pass, the one that reads the layer.")},
    {PARAM(HostPass, depth_uniform, TEXT, NULL,
           "The sampler that gives a post pass the layer's depth.")},
    {PARAM(HostPass, wrap, CHOICE, "\"clamp\"", "What `uniform` reads past the edges."),
     .choices = texture_wrap_names},
    {0},
};

static const ParamTable host_pass_table = {
    .name = "host_pass",
    .doc = "A pass that a host makes by compiling the layer's own shader with a macro defined.",
    .params = host_pass_params,
    .check = check_host_pass,
};

// One item, or a list of them, into a LIST.
static bool read_one_or_more(Reader *reader, Field field, const Param *item, size_t size,
                             void *out) {
    LIST(char) list = {arena_alloc(reader->arena, 1, size), 1, 1};
    Param many = {.type = PARAM_LIST, .item = item, .item_size = size, .max = MOST_ITEMS};
    bool ok = field.value->kind == VALUE_LIST ? param_read(reader, field, &many, &list)
                                              : param_read(reader, field, item, list.items);
    list.capacity = list.count;
    memcpy(out, &list, sizeof list);
    return ok;
}

static bool read_sources(Reader *reader, Field field, void *out) {
    return read_one_or_more(reader, field, &(Param){.type = PARAM_CUSTOM, SHADER_SOURCE_PARAM},
                            sizeof(const Source *), out);
}

static bool read_versions(Reader *reader, Field field, void *out) {
    return read_one_or_more(reader, field, &(Param){.type = PARAM_CUSTOM, SHADER_VERSION_PARAM},
                            sizeof(GlslVersion), out);
}

static bool read_defines(Reader *reader, Field field, void *out) {
    Text lines = {0};
    bool ok = shader_defines_read(reader, field, &lines);
    *(const char **)out = text_move(&lines, reader->arena);
    return ok;
}

static bool read_varyings(Reader *reader, Field field, void *out) {
    if (!shader_names_check(reader, field, "v_color, v_texcoord, v_normal or v_position"))
        return false;
    bool ok = true;
    for (uint32_t i = 0; i < field.value->count; i++) {
        Field entry = field_item(reader->arena, field, i);
        if (value_is_absent(entry.value))
            continue;
        VaryingName *name = LIST_PUSH(reader->arena, (VaryingNames *)out);
        name->name = entry.value->key;
        ok &= param_read(reader, entry, &(Param){.type = PARAM_CHOICE, .choices = varying_names},
                         &name->varying);
    }
    return ok;
}

static bool read_hints(Reader *reader, Field field, void *out) {
    if (!shader_names_check(reader, field, "text"))
        return false;
    for (const Value *hint = field.value->items;
         hint && hint < field.value->items + field.value->count; hint++) {
        if (!value_is_absent(hint))
            *LIST_PUSH(reader->arena, (Hints *)out) = (Hint){hint->key, hint->string};
    }
    return true;
}

static bool read_includes(Reader *reader, Field field, void *out) {
    if (field.value->kind != VALUE_OBJECT)
        return field_expected(reader->diag, field, "an object of names and files");
    bool ok = true;
    for (uint32_t i = 0; i < field.value->count; i++) {
        Field entry = field_item(reader->arena, field, i);
        if (value_is_absent(entry.value))
            continue;
        Chunk *chunk = LIST_PUSH(reader->arena, (Chunks *)out);
        chunk->name = entry.value->key;
        ok &= shader_source_read(reader, entry, &chunk->source);
    }
    return ok;
}

static bool check_host(Reader *reader, Field object, void *out) {
    Host *host = out;
    if (!field_has(object, "picture_wrap"))
        host->picture_wrap = host->wrap;
    for (uint32_t i = 0; i < object.value->count; i++) {
        if (object.value->items[i].count > LIMIT_HOST_NAMES)
            return field_error(reader->diag, field_item(reader->arena, object, i),
                               "has %u names; the limit is %d", object.value->items[i].count,
                               LIMIT_HOST_NAMES);
    }
    if (host->uniforms.value && host->uniforms.value->kind != VALUE_OBJECT)
        return field_expected(reader->diag, host->uniforms, "an object of names and values");
    return shader_names_check(reader, host->attributes, "the name of a layer's attribute");
}

#define LANGUAGE_KEY(name, member, kind, default_json, description)                                \
    .key = (name), .type = PARAM_##kind, .offset = offsetof(Host, language.member),                \
    .fallback = (default_json), .doc = (description)

#define SOURCES_PARAM                                                                              \
    .read = read_sources, .schema = "{\"anyOf\": [" SHADER_SOURCE_SCHEMA                           \
                                    ", {\"type\": \"array\", \"items\": "                          \
                                    "{\"anyOf\": [" SHADER_SOURCE_SCHEMA "]}}]}"

static const Param host_params[] = {
    {.key = "version",
     .type = PARAM_FIELD,
     .flags = PARAM_IGNORED,
     .fallback = "1",
     .doc = "The format's version.",
     .schema = "{\"enum\": [1]}"},
    {.key = "description", .type = PARAM_TEXT, .flags = PARAM_IGNORED, .doc = "Ignored."},
    {.key = "extends",
     .type = PARAM_TEXT,
     .flags = PARAM_IGNORED,
     .doc = "Another host, by its name or its file, whose keys this one overrides."},
    {PARAM(Host, known_by, LIST, NULL, "How its shaders are told from those of other hosts."),
     PARAM_OF_OBJECTS(Clue, &clue_table), .max = MOST_ITEMS},
    {LANGUAGE_KEY("glsl_version", versions, CUSTOM, "100",
                  "For a shader that names none. Of a list, the first at which it compiles."),
     .read = read_versions,
     .schema = "{\"anyOf\": [{\"type\": \"string\"}, {\"type\": \"integer\"}, {\"type\": "
               "\"array\"}]}"},
    {LANGUAGE_KEY("lenient", is_lenient, SWITCH, "false",
                  "A global may start from a uniform, `#extension` may follow code, and old "
                  "desktop GLSL may have precisions.")},
    {LANGUAGE_KEY("mediump", mediump, CUSTOM, NULL,
                  "The bits of `mediump` and `lowp`. By default they are left to the driver."),
     SHADER_MEDIUMP_PARAM},
    {LANGUAGE_KEY("extensions", extensions, LIST, NULL,
                  "A shader may require these even where the driver lacks them."),
     WORDS_PARAM},
    {PARAM(Host, defines, CUSTOM, NULL, "Macros, defined before the prelude."),
     .read = read_defines, .schema = SHADER_DEFINES_SCHEMA},
    {LANGUAGE_KEY("prelude", prelude[STAGE_FRAGMENT], CUSTOM, NULL,
                  "Code before a fragment shader. It follows that of the host that is extended."),
     SOURCES_PARAM},
    {LANGUAGE_KEY("epilogue", epilogue[STAGE_FRAGMENT], CUSTOM, NULL,
                  "Code after a fragment shader."),
     SOURCES_PARAM},
    {PARAM(Host, entry, TEXT, "\"main\"", "The function that a fragment shader must define.")},
    {PARAM(Host, cube_entry, TEXT, NULL, "The same for a `cube` pass, if it is another.")},
    {LANGUAGE_KEY("vertex_prelude", prelude[STAGE_VERTEX], CUSTOM, NULL,
                  "As `prelude`, for a vertex shader."),
     SOURCES_PARAM},
    {LANGUAGE_KEY("vertex_epilogue", epilogue[STAGE_VERTEX], CUSTOM, NULL,
                  "As `epilogue`, for a vertex shader."),
     SOURCES_PARAM},
    {PARAM(Host, vertex_entry, TEXT, "\"main\"", "As `entry`, for a vertex shader.")},
    {PARAM(Host, vertex_phrase, TEXT, NULL,
           "A fragment shader that has this in it is the vertex shader too, unless the job gives "
           "one.")},
    {LANGUAGE_KEY(
         "includes", includes, CUSTOM, NULL,
         "The code that `#include <NAME>` gives, for each name, where no folder has such a file."),
     .read = read_includes, .schema = "{\"type\": \"object\"}"},
    {LANGUAGE_KEY("include_hint", include_hint, TEXT, NULL,
                  "Advice for an include that is not found.")},
    {PARAM(Host, parameter_pragma, TEXT, NULL,
           "With `parameter` here, `#pragma parameter NAME \"LABEL\" DEFAULT MIN MAX` gives a "
           "uniform its default and its range.")},
    {PARAM(Host, uniforms, FIELD, NULL,
           "What a uniform gets if the job gives it nothing, written as in a layer."),
     .schema = "{\"type\": \"object\"}"},
    {PARAM(Host, comment_defaults, SWITCH, "false",
           "A uniform's default may follow it in a comment, as in `// = 0.5`.")},
    {PARAM(Host, attributes, FIELD, NULL, "Maps a vertex shader's inputs to a layer's attributes."),
     .schema = SHADER_NAMES_SCHEMA},
    {LANGUAGE_KEY("varyings", varyings, CUSTOM, NULL,
                  "Maps its varyings to `v_color`, `v_texcoord`, `v_normal` and `v_position`. "
                  "Letter case and underscores do not matter."),
     .read = read_varyings, .schema = SHADER_NAMES_SCHEMA},
    {PARAM(Host, pictures, LIST, NULL, "The samplers that each `-i` feeds, the main one first."),
     WORDS_PARAM},
    {PARAM(Host, default_sampler, TEXT, NULL,
           "A `sampler2D` that nothing feeds reads what this one does.")},
    {PARAM(Host, origin, CHOICE, "\"bottom_left\"",
           "Where texture coordinates start on a `shader` layer. Pictures are upright either way."),
     .choices = (const char *const[]){"bottom_left", "top_left", NULL}},
    {PARAM(Host, filter, CHOICE, "\"linear\"", "The default for a texture."),
     .choices = texture_filter_names},
    {PARAM(Host, wrap, CHOICE, "\"clamp\"", "The default for a texture."),
     .choices = texture_wrap_names},
    {PARAM(Host, mipmaps, SWITCH, "false", "The default for a texture.")},
    {PARAM(Host, picture_wrap, CHOICE, NULL, "The same for a picture from `-i`, if it differs."),
     .choices = texture_wrap_names},
    {PARAM(Host, premultiplied, SWITCH, "false",
           "Textures, a sprite's vertex colour and the output are multiplied by their alpha.")},
    {PARAM(Host, divides_alpha, SWITCH, "false",
           "A lone shader's `alpha` is `straight` by default, not `stored`, so `premultiplied` "
           "holds for it too.")},
    {LANGUAGE_KEY("opaque", is_opaque, SWITCH, "false",
                  "The alpha that a layer's shader writes is taken as 1.")},
    {LANGUAGE_KEY(
        "unset_varyings", allows_unset_varyings, SWITCH, "false",
        "A varying that the vertex shader declares and never sets is 0, with a warning.")},
    {PARAM(Host, clear_passes, SWITCH, "true", "The default for a pass's `clear`.")},
    {PARAM(Host, passes, LIST, NULL, "The passes that it makes from a layer's own shader."),
     PARAM_OF_OBJECTS(HostPass, &host_pass_table), .max = MOST_ITEMS},
    {LANGUAGE_KEY("hints", hints, CUSTOM, NULL,
                  "For each name, advice to add when the compiler says that it is undeclared."),
     .read = read_hints, .schema = SHADER_NAMES_SCHEMA},
    {0},
};

const ParamTable host_table = {
    .name = "host",
    .doc = "The file that a layer's `dialect` may name: the program that shaders were written for.",
    .params = host_params,
    .check = check_host,
};
