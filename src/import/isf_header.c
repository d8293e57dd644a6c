#include "import/isf_header.h"

#include "base/limits.h"
#include "glsl/lexer.h"
#include "param/param.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"

// In the order of IsfKind.
static const char *const input_types[] = {"event", "bool",  "long",  "float",    "point2D",
                                          "color", "image", "audio", "audioFFT", NULL};

// Between the marks of the first comment, if that holds an object; else empty.
static Span find_json(const Source *shader) {
    const char *at = shader->bytes + source_text_start(shader);
    at += strspn(at, SPACES);
    while (string_starts_with(at, "//")) {
        at += strcspn(at, "\r\n");
        at += strspn(at, SPACES);
    }
    const char *end = string_starts_with(at, "/*") ? strstr(at + 2, "*/") : NULL;
    return end && at[2 + strspn(at + 2, SPACES)] == '{' ? (Span){at + 2, (size_t)(end - at - 2)}
                                                        : span_of("");
}

// Other tools start a shader with JSON too, so there must be a key or a name that only ISF has.
bool isf_header_is_in(const Source *shader) {
    static const char *const keys[] = {"\"ISFVSN\"", "\"INPUTS\""};
    static const char *const names[] = {"RENDERSIZE", "_FragNormCoord", "PASSINDEX",
                                        "IMG_PIXEL",  "IMG_NORM_PIXEL", "IMG_THIS_"};
    Span json = find_json(shader);
    bool is_isf = false;
    for (size_t i = 0; json.length && i < COUNT_OF(keys); i++)
        is_isf |= memmem(json.text, json.length, keys[i], strlen(keys[i])) != NULL;
    for (size_t i = 0; json.length && i < COUNT_OF(names); i++)
        is_isf |= strstr(json.text + json.length, names[i]) != NULL;
    return is_isf;
}

// It is parsed where it stands, with all before it blanked, so that places are the file's own.
static const Value *parse(Reader *reader, const Source *shader) {
    Span json = find_json(shader);
    size_t start = (size_t)(json.text - shader->bytes);
    if (start + json.length > LIMIT_ISF_HEADER_BYTES) {
        diag_error(reader->diag, IN_FILE(shader->path),
                   "the ISF header is larger than the limit of %d MiB",
                   (int)(LIMIT_ISF_HEADER_BYTES / MIB));
        return NULL;
    }
    char *text = arena_copy(reader->arena, shader->bytes, start + json.length);
    for (size_t i = source_text_start(shader); i < start; i++) {
        if (!isspace((unsigned char)text[i]))
            text[i] = ' ';
    }
    Source *source = ARENA_NEW(reader->arena, Source, 1);
    *source = *shader;
    source->bytes = text;
    source->size = start + json.length;
    // The only fault that still gives a tree is a repeated key, which ISF's hosts allow.
    Diag faults = {0};
    const Value *root = value_parse(reader->arena, source, &faults);
    if (!root)
        diag_merge(reader->diag, &faults);
    diag_finish(&faults);
    return root;
}

// As in ISF's hosts, letter case matters and the last of a repeated key wins.
static Field member(Reader *reader, Field object, const char *key) {
    bool is_object = object.value && object.value->kind == VALUE_OBJECT;
    for (uint32_t i = is_object ? object.value->count : 0; i-- > 0;) {
        const Value *item = &object.value->items[i];
        if (string_equals(item->key, key) && !value_is_absent(item))
            return field_item(reader->arena, object, i);
    }
    return (Field){NULL, object.anchor, object.path};
}

static bool to_number(const Value *value, double *number) {
    if (value->kind != VALUE_BOOL)
        return value_to_number(value, number);
    *number = value->number;
    return true;
}

size_t isf_kind_width(IsfKind kind) {
    return kind == ISF_COLOR ? 4 : kind == ISF_POINT ? 2 : 1;
}

static bool read_numbers(Reader *reader, Field field, IsfKind kind, IsfNumbers *numbers) {
    size_t width = isf_kind_width(kind);
    const Value *value = field.value;
    numbers->is_given = value != NULL;
    if (!value)
        return true;
    bool is_list = value->kind == VALUE_LIST;
    bool ok = !is_list || value->count == width;
    for (size_t i = 0; ok && i < width; i++)
        ok = to_number(is_list ? &value->items[i] : value, &numbers->of[i]);
    return ok || field_expected(reader->diag, field,
                                width == 1 ? "a number"
                                           : arena_format(reader->arena, "%zu numbers", width));
}

static const IsfName *find_name(const IsfHeader *header, const char *name) {
    for (size_t i = 0; i < header->names.count; i++) {
        if (string_equals(header->names.items[i].name, name))
            return &header->names.items[i];
    }
    return NULL;
}

static bool is_identifier(const char *name) {
    const char *end = name;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    return *name && !*end && !isdigit((unsigned char)*name);
}

// Several passes may draw to one target.
static bool declare(Reader *reader, IsfHeader *header, Field place, IsfName name) {
    if (!name.name || !is_identifier(name.name))
        return field_error(reader->diag, place,
                           "a name must be letters, digits and underscores, as in GLSL");
    if (strlen(name.name) > LIMIT_ISF_NAME_BYTES)
        return field_error(reader->diag, place, "the name is longer than the limit of %d bytes",
                           LIMIT_ISF_NAME_BYTES);
    const IsfName *other = find_name(header, name.name);
    if (other)
        return (other->kind == ISF_TARGET && name.kind == ISF_TARGET) ||
               field_error(reader->diag, place, "\"%s\" is already declared, on line %d", name.name,
                           value_place(other->origin).line);
    name.origin = place.anchor;
    *LIST_PUSH(reader->arena, &header->names) = name;
    return true;
}

static const char *text_of(Field field) {
    return field.value && field.value->kind == VALUE_STRING ? field.value->string : NULL;
}

static bool read_input(Reader *reader, IsfHeader *header, Field input) {
    Field name = member(reader, input, "NAME");
    Field type = member(reader, input, "TYPE");
    if (!name.value || !type.value)
        return field_error(reader->diag, input, "an input needs a \"NAME\" and a \"TYPE\"");
    int kind = 0;
    if (!param_read(reader, type, &(Param){.type = PARAM_CHOICE, .choices = input_types}, &kind))
        return false;
    IsfName read = {.name = text_of(name), .kind = (IsfKind)kind};
    bool ok = true;
    if (kind < ISF_IMAGE)
        ok = read_numbers(reader, member(reader, input, "DEFAULT"), read.kind, &read.usual);
    if (kind > ISF_BOOL && kind < ISF_IMAGE) {
        ok &= read_numbers(reader, member(reader, input, "MIN"), read.kind, &read.min);
        ok &= read_numbers(reader, member(reader, input, "MAX"), read.kind, &read.max);
    }
    const Value *values = member(reader, input, "VALUES").value;
    if (kind == ISF_LONG && values && values->kind == VALUE_LIST && values->count)
        read.values = values;
    return declare(reader, header, name, read) && ok;
}

// Version 1 has a list of these, each with its name inside.
static bool read_import(Reader *reader, IsfHeader *header, Field import) {
    Field path = member(reader, import, "PATH");
    if (!path.value)
        return field_error(reader->diag, import, "an imported picture needs a \"PATH\"");
    const char *key = import.value->key;
    return declare(
        reader, header, import,
        (IsfName){.name = key ? key : text_of(member(reader, import, "NAME")),
                  .kind = path.value->kind == VALUE_LIST ? ISF_IMPORTED_CUBE : ISF_IMPORTED,
                  .path = path.value});
}

static bool is_on(Field field) {
    double number = 0;
    return field.value &&
           (to_number(field.value, &number) ? number > 0 : string_equals(text_of(field), "true"));
}

static void read_buffer(Reader *reader, Field buffer, IsfPass *pass) {
    const Value *width = member(reader, buffer, "WIDTH").value;
    const Value *height = member(reader, buffer, "HEIGHT").value;
    pass->width = width ? width : pass->width;
    pass->height = height ? height : pass->height;
    pass->is_float |= is_on(member(reader, buffer, "FLOAT"));
    pass->is_persistent |= is_on(member(reader, buffer, "PERSISTENT"));
}

// Version 1 names its persistent buffers apart from the passes, in a list or an object.
static void read_old_buffer(Reader *reader, const IsfHeader *header, IsfPass *pass) {
    Field buffers = member(reader, field_root(header->root), "PERSISTENT_BUFFERS");
    for (uint32_t i = 0; buffers.value && i < buffers.value->count && i < LIMIT_ISF_NAMES; i++) {
        Field buffer = field_item(reader->arena, buffers, i);
        if (string_equals(buffer.value->key ? buffer.value->key : text_of(buffer), pass->target)) {
            pass->is_persistent = true;
            read_buffer(reader, buffer, pass);
        }
    }
}

static bool read_pass(Reader *reader, IsfHeader *header, Field field) {
    Field target = member(reader, field, "TARGET");
    IsfPass pass = {.origin = field.value, .target = text_of(target)};
    if (pass.target)
        read_old_buffer(reader, header, &pass);
    read_buffer(reader, field, &pass);
    *LIST_PUSH(reader->arena, &header->passes) = pass;
    return !target.value ||
           declare(reader, header, target, (IsfName){.name = pass.target, .kind = ISF_TARGET});
}

static bool read_each(Reader *reader, IsfHeader *header, const char *key, uint32_t most,
                      bool (*read)(Reader *, IsfHeader *, Field)) {
    Field all = member(reader, field_root(header->root), key);
    if (!all.value)
        return true;
    if (all.value->kind != VALUE_LIST && (all.value->kind != VALUE_OBJECT || read != read_import))
        return field_expected(reader->diag, all, read == read_import ? "an object" : "a list");
    if (all.value->count > most)
        return field_error(reader->diag, all, "there are %u; the limit is %u", all.value->count,
                           most);
    bool ok = !diag_is_full(reader->diag);
    for (uint32_t i = 0; i < all.value->count && !diag_is_full(reader->diag); i++) {
        Field item = field_item(reader->arena, all, i);
        ok &= item.value->kind == VALUE_OBJECT ? read(reader, header, item)
                                               : field_expected(reader->diag, item, "an object");
    }
    return ok;
}

static int compare_places(const void *left, const void *right) {
    uint32_t a = ((const IsfName *)left)->origin->offset;
    uint32_t b = ((const IsfName *)right)->origin->offset;
    return (a > b) - (a < b);
}

bool isf_header_read(Reader *reader, const Source *shader, IsfHeader *header) {
    *header = (IsfHeader){.root = parse(reader, shader)};
    if (!header->root)
        return false;
    Field version = member(reader, field_root(header->root), "ISFVSN");
    if (version.value && strtod(value_spelling(reader->arena, version.value), NULL) >= 3)
        return field_error(reader->diag, version, "this glbake reads ISF 1 and 2");
    bool ok = read_each(reader, header, "INPUTS", LIMIT_ISF_NAMES, read_input);
    ok &= read_each(reader, header, "IMPORTED", LIMIT_ISF_NAMES, read_import);
    ok &= read_each(reader, header, "PASSES", LIMIT_PASSES, read_pass);
    if (!header->passes.count)
        *LIST_PUSH(reader->arena, &header->passes) = (IsfPass){.origin = header->root};
    if (shader->size * header->passes.count > LIMIT_SHADER_BYTES)
        return diag_error(reader->diag, IN_FILE(shader->path),
                          "counted once for each of its %zu passes, the shader is larger than the "
                          "limit of %d MiB",
                          header->passes.count, (int)(LIMIT_SHADER_BYTES / MIB));
    if (header->names.count)
        qsort(header->names.items, header->names.count, sizeof(IsfName), compare_places);
    return ok;
}
