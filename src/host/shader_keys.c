#include "host/shader_keys.h"

#include "base/embedded.h"
#include "base/limits.h"
#include "base/path.h"

#include <string.h>

const Source *shader_file_read(Reader *reader, Field field, uint64_t limit) {
    const Source *from = field.value->source;
    if (from->kind != SOURCE_BUILT_IN || field.value->kind != VALUE_STRING)
        return field_read_file(reader, field, limit);
    return embedded_find(
        path_join(reader->arena, path_folder(reader->arena, from->identity), field.value->string));
}

typedef struct InlineCode {
    const char *code, *name;
} InlineCode;

static const ParamTable inline_code_table = {
    .params = (const Param[]){{PARAM(InlineCode, code, TEXT, NULL, ""), .flags = PARAM_REQUIRED},
                              {PARAM(InlineCode, name, TEXT, NULL, "")},
                              {0}},
};

bool shader_source_read(Reader *reader, Field field, void *out) {
    const Source **source = out;
    if (field.value->kind != VALUE_OBJECT) {
        *source = shader_file_read(reader, field, LIMIT_SHADER_BYTES);
        return *source != NULL;
    }
    InlineCode text = {0};
    if (!param_read_table(reader, field, &inline_code_table, &text))
        return false;
    const Source *job = field.value->source;
    const char *name =
        arena_format(reader->arena, "%s#%s", job->path, text.name ? text.name : field.path);
    Source *code = source_create(reader->arena, SOURCE_MEMORY, name, text.code);
    code->folder = job->folder;
    *source = code;
    return true;
}

bool shader_version_read(Reader *reader, Field field, void *out) {
    if (field.value->kind != VALUE_STRING && field.value->kind != VALUE_NUMBER)
        return field_expected(reader->diag, field, "a version, such as 120 or \"300 es\"");
    double number = 0;
    // Three versions exist only as GLSL ES.
    Span text = span_of(!value_to_number(field.value, &number)
                            ? value_spelling(reader->arena, field.value)
                            : arena_format(reader->arena, "%g%s", number,
                                           number >= 300 && number <= 320 ? " es" : ""));
    const char *fault = glsl_version_parse(reader->arena, &text, out);
    return !fault || field_error(reader->diag, field, "%s", fault);
}

bool shader_mediump_read(Reader *reader, Field field, void *out) {
    double bits = 0;
    if (!value_to_number(field.value, &bits) || (bits != MEDIUMP_16 && bits != MEDIUMP_32))
        return field_expected(reader->diag, field, "16 or 32");
    *(Mediump *)out = (Mediump)bits;
    return true;
}

// A later definition replaces an earlier one, which GLSL would otherwise refuse.
const char *shader_define(Text *lines, Span name, const char *value) {
    Span rest = name;
    Span word = span_take_token(&rest);
    if (!span_is_word(word) || word.text != name.text || (rest.length && *rest.text != '('))
        return "is not a macro name";
    if (span_starts_with(word, "GL_"))
        return "starts with GL_, which GLSL keeps for itself";
    text_format(lines, "#undef %.*s\n", SPAN_ARGS(word));
    if (!value)
        return NULL;
    if (memchr(name.text, '\n', name.length) || strpbrk(value, "\r\n") || strstr(value, "/*") ||
        (*value && value[strlen(value) - 1] == '\\'))
        return "must stay on one line, with no comment";
    text_format(lines, "#define %.*s %s\n", SPAN_ARGS(name), value);
    return NULL;
}

static bool read_define(Reader *reader, Field define, Text *lines) {
    const Value *value = define.value;
    if (value->kind == VALUE_LIST || value->kind == VALUE_OBJECT)
        return field_expected(reader->diag, define, "a number, text, true or false");
    if (value->kind == VALUE_NULL)
        return true;
    const char *text = value->kind != VALUE_BOOL ? value_spelling(reader->arena, value)
                       : value->number != 0      ? "1"
                                                 : NULL;
    const char *fault = shader_define(lines, span_of(value->key), text);
    return !fault || !text || field_key_error(reader->diag, define, "\"%s\" %s", value->key, fault);
}

bool shader_defines_read(Reader *reader, Field defines, Text *lines) {
    if (defines.value && defines.value->kind != VALUE_OBJECT)
        return field_expected(reader->diag, defines, "an object of names and values");
    bool ok = true;
    for (uint32_t i = 0; defines.value && i < defines.value->count; i++)
        ok &= read_define(reader, field_item(reader->arena, defines, i), lines);
    return ok;
}

bool shader_names_check(Reader *reader, Field names, const char *what_each_is) {
    if (names.value && names.value->kind != VALUE_OBJECT)
        return field_expected(reader->diag, names, "an object of names");
    bool ok = true;
    for (uint32_t i = 0; names.value && i < names.value->count; i++) {
        ValueKind kind = names.value->items[i].kind;
        if (kind != VALUE_STRING && kind != VALUE_NULL)
            ok = field_expected(reader->diag, field_item(reader->arena, names, i), what_each_is);
    }
    return ok;
}
