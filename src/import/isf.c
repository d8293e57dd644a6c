#include "import/isf.h"

#include "base/path.h"
#include "host/shader_keys.h"
#include "import/isf_header.h"
#include "material/uniform_spec.h"

#include <string.h>
#include <strings.h>

#define HOST "isf"

// Before a target's name: a sampler that nothing reads, and that only has the target's size.
#define MEASURE_PREFIX "isf_measure_"

typedef struct Import {
    Reader *reader;
    Arena *arena;
    Field layer; // as the job gives it
    IsfHeader header;
} Import;

// It replaces a member of glbake's own that has the key.
static void put(const Import *import, Value *object, const char *key, Value value) {
    uint32_t i = 0;
    while (i < object->count && strcasecmp(object->items[i].key, key) != 0)
        i++;
    value.key = key;
    value_set_item(import->arena, object, i, value);
}

static Value object_of(const Import *import, const char *key, const char *text,
                       const Value *origin) {
    Value object = value_empty(VALUE_OBJECT, origin);
    put(import, &object, key, value_string(text, origin));
    return object;
}

// Each is on the line that declares it in the header, so that the compiler's errors are too.
static const char *write_declarations(const Import *import) {
    static const char *const types[] = {"bool", "bool", "int", "float", "vec2", "vec4"};
    Text code = {0};
    text_add(&code, "precision highp float; ");
    const char *header = import->header.root->source->bytes;
    size_t offset = 0;
    for (size_t i = 0; i < import->header.names.count; i++) {
        const IsfName *each = &import->header.names.items[i];
        const char *name = each->name;
        for (; offset < each->origin->offset; offset++) {
            if (line_ending_length(header + offset) == 1)
                text_add(&code, "\n");
        }
        if (each->kind < ISF_IMAGE)
            text_format(&code, "uniform %s %s; ", types[each->kind], name);
        else
            text_format(&code,
                        "uniform %s %s; uniform vec2 _%s_imgSize; const bool _%s_flip = false; "
                        "const vec4 _%s_imgRect = vec4(0, 0, 1, 1); ",
                        each->kind == ISF_IMPORTED_CUBE ? "samplerCube" : "sampler2D", name, name,
                        name, name);
        if (each->kind == ISF_TARGET)
            text_format(&code, "uniform sampler2D " MEASURE_PREFIX "%s; ", name);
    }
    // The host is known by this line, under --dialect auto.
    text_add(&code, "\n#define ISF_IMPORTED\n");
    for (size_t i = 0; i < import->header.names.count; i++) {
        const IsfName *each = &import->header.names.items[i];
        if (each->kind >= ISF_IMAGE)
            text_format(&code, "#define %s() _%s_imgSize\n", each->name, each->name);
    }
    return text_move(&code, import->arena);
}

static Value convert_numbers(const Import *import, const IsfName *input, const double *numbers) {
    if (input->kind <= ISF_BOOL)
        return value_bool(numbers[0] != 0, input->origin);
    Value list = value_empty(VALUE_LIST, input->origin);
    for (size_t i = 0; i < isf_kind_width(input->kind); i++) {
        double number = input->kind == ISF_LONG ? trunc(numbers[i]) : numbers[i];
        value_append(import->arena, &list, NULL,
                     value_string(arena_format(import->arena, "%.17g", number), input->origin));
    }
    return list;
}

// `given` is the job's value, or NULL.
static Value convert_input(const Import *import, const IsfName *input, const Value *given) {
    Value usual = convert_numbers(import, input, input->usual.of);
    if (!input->values && !input->min.is_given && !input->max.is_given)
        return given ? *given : usual;
    Value range = value_empty(VALUE_OBJECT, input->origin);
    put(import, &range, "default", usual);
    if (given)
        put(import, &range, "value", *given);
    if (input->values) {
        put(import, &range, "choices", *input->values);
        return range;
    }
    // A slider may run backwards.
    IsfNumbers min = input->min;
    IsfNumbers max = input->max;
    for (size_t i = 0; min.is_given && max.is_given && i < COUNT_OF(min.of); i++) {
        min.of[i] = fmin(input->min.of[i], input->max.of[i]);
        max.of[i] = fmax(input->min.of[i], input->max.of[i]);
    }
    if (min.is_given)
        put(import, &range, "min", convert_numbers(import, input, min.of));
    if (max.is_given)
        put(import, &range, "max", convert_numbers(import, input, max.of));
    return range;
}

// Null for an image input, which the job must feed, and for a target.
static Value convert_sampler(const Import *import, const IsfName *sampler) {
    if (sampler->kind == ISF_AUDIO || sampler->kind == ISF_AUDIO_FFT)
        return object_of(import, "texture",
                         sampler->kind == ISF_AUDIO
                             ? UNAVAILABLE_TEXTURE "ISF's audio input is not supported"
                             : UNAVAILABLE_TEXTURE "ISF's audioFFT input is not supported",
                         sampler->origin);
    Value source = value_empty(sampler->path ? VALUE_OBJECT : VALUE_NULL, sampler->origin);
    if (sampler->path)
        put(import, &source, sampler->kind == ISF_IMPORTED ? "texture" : "cube", *sampler->path);
    return source;
}

static bool draws_to(const Import *import, size_t pass, const char *target) {
    return string_equals(import->header.passes.items[pass].target, target);
}

// The last pass before `end` that draws to the target; `end` if there is none.
static size_t find_writer(const Import *import, const char *target, size_t end) {
    for (size_t i = end; i-- > 0;) {
        if (draws_to(import, i, target))
            return i;
    }
    return end;
}

// The last pass to draw to a target has its name.
static const char *pass_name(const Import *import, size_t index) {
    const char *target = import->header.passes.items[index].target;
    return find_writer(import, target, import->header.passes.count) == index
               ? target
               : arena_format(import->arena, "%s#%zu", target, index);
}

// What a pass sees in a target: this frame's picture, or else the last frame's if that persists.
static Value read_target(const Import *import, const IsfName *target, size_t reader) {
    size_t count = import->header.passes.count;
    size_t writer = find_writer(import, target->name, reader);
    bool persists = false;
    for (size_t i = 0; i < count; i++)
        persists |=
            draws_to(import, i, target->name) && import->header.passes.items[i].is_persistent;
    if (writer == reader && !persists)
        return object_of(import, "solid", "transparent", target->origin);
    writer = writer < reader ? writer : find_writer(import, target->name, count);
    return object_of(import, "pass", pass_name(import, writer), target->origin);
}

static void add_size(const Import *import, const IsfName *sampler, const char *of,
                     Value *uniforms) {
    Value size = object_of(import, "builtin", "size", sampler->origin);
    put(import, &size, "of", value_string(of, sampler->origin));
    value_append(import->arena, uniforms, arena_format(import->arena, "_%s_imgSize", sampler->name),
                 size);
}

// The uniforms that differ from pass to pass.
static Value convert_pass_uniforms(const Import *import, size_t index) {
    const Value *origin = import->header.passes.items[index].origin;
    Value uniforms =
        object_of(import, "PASSINDEX", arena_format(import->arena, "%zu", index), origin);
    for (size_t i = 0; i < import->header.names.count; i++) {
        const IsfName *target = &import->header.names.items[i];
        if (target->kind != ISF_TARGET)
            continue;
        Value source = read_target(import, target, index);
        const char *measured = target->name;
        value_append(import->arena, &uniforms, target->name, source);
        if (!value_member(&source, "pass")) {
            measured = arena_format(import->arena, MEASURE_PREFIX "%s", target->name);
            value_append(import->arena, &uniforms, measured,
                         object_of(import, "pass", target->name, target->origin));
        }
        add_size(import, target, measured, &uniforms);
    }
    return uniforms;
}

static Value convert_uniforms(const Import *import) {
    const Value *given = value_member(import->layer.value, "uniforms");
    if (given && given->kind != VALUE_OBJECT)
        return *given;
    Value uniforms = convert_pass_uniforms(import, import->header.passes.count - 1);
    for (size_t i = 0; i < import->header.names.count; i++) {
        const IsfName *each = &import->header.names.items[i];
        const Value *own = value_named(given, each->name);
        if (each->kind == ISF_TARGET)
            continue;
        value_append(import->arena, &uniforms, each->name,
                     each->kind < ISF_IMAGE ? convert_input(import, each, own)
                     : own                  ? *own
                                            : convert_sampler(import, each));
        if (each->kind >= ISF_IMAGE)
            add_size(import, each, each->name, &uniforms);
    }
    const Value declared = uniforms;
    for (uint32_t i = 0; given && i < given->count; i++) {
        if (!value_named(&declared, given->items[i].key))
            value_append(import->arena, &uniforms, given->items[i].key, given->items[i]);
    }
    return uniforms;
}

// A pass with no target is seen only if it is the last, and is then the layer itself.
static Value convert_passes(const Import *import, const Value *vertex) {
    Value passes = value_empty(VALUE_LIST, import->header.root);
    for (size_t i = 0; i < import->header.passes.count; i++) {
        const IsfPass *each = &import->header.passes.items[i];
        if (!each->target)
            continue;
        Value pass = object_of(import, "name", pass_name(import, i), each->origin);
        put(import, &pass, "format", value_string(each->is_float ? "rgba32f" : "rgba8", &pass));
        put(import, &pass, "uniforms", convert_pass_uniforms(import, i));
        if (each->width)
            put(import, &pass, "width", *each->width);
        if (each->height)
            put(import, &pass, "height", *each->height);
        if (vertex)
            put(import, &pass, "vertex", *vertex);
        value_append(import->arena, &passes, NULL, pass);
    }
    return passes;
}

// The job's own, or else the one beside the fragment shader. It is included, to keep its lines.
static void add_vertex(const Import *import, const Source *shader, const char *declarations,
                       Value *layer) {
    const Value *given = value_member(layer, "vertex");
    const char *beside =
        arena_format(import->arena, "%s.vs", path_without_extension(import->arena, shader->path));
    if (!given && (shader->kind != SOURCE_FILE || !inputs_can_find(import->reader->inputs, beside)))
        return;
    Value code = object_of(import, "code",
                           arena_format(import->arena, "%s#include \"%s\"\n", declarations,
                                        given ? given->string : path_name(beside)),
                           given ? given : import->header.root);
    put(import, &code, "name", value_string("header", &code));
    put(import, layer, "vertex", code);
}

static bool check_keys(const Import *import) {
    static const char *const from_header[] = {"passes", "common"};
    Diag *diag = import->reader->diag;
    for (size_t i = 0; i < COUNT_OF(from_header); i++) {
        if (field_has(import->layer, from_header[i]))
            return field_key_error(diag, field_member(import->arena, import->layer, from_header[i]),
                                   "an ISF shader's header gives this; edit the shader, or draw "
                                   "an earlier layer and read it with {\"builtin\": \"under\"}");
    }
    Field vertex = field_member(import->arena, import->layer, "vertex");
    return !vertex.value || vertex.value->kind == VALUE_STRING ||
           field_expected(diag, vertex, "the path of the ISF shader's .vs file");
}

static bool names_a_file(const Value *dialect) {
    return dialect && dialect->kind == VALUE_STRING && strpbrk(dialect->string, "./");
}

// NULL after a fault, which is left for the reading of the job to report.
static const Source *read_fragment(Reader *reader, Field owner) {
    Field fragment = field_member(reader->arena, owner, "fragment");
    Diag ignored = {0};
    const Source *shader = NULL;
    bool ok =
        fragment.value &&
        shader_source_read(&(Reader){reader->arena, &ignored, reader->inputs}, fragment, &shader);
    diag_finish(&ignored);
    return ok ? shader : NULL;
}

// Naming another built-in host makes the header a mere comment.
bool isf_is_in(Reader *reader, Field owner, const char *dialect) {
    if (dialect && !strpbrk(dialect, "./") && strcasecmp(dialect, HOST) != 0 &&
        strcasecmp(dialect, "auto") != 0)
        return false;
    const Source *shader = read_fragment(reader, owner);
    return shader && isf_header_is_in(shader);
}

bool isf_import(Reader *reader, Field field, bool has_short_forms, Value *layer) {
    (void)has_short_forms;
    const Source *shader = read_fragment(reader, field);
    Import import = {.reader = reader, .arena = reader->arena, .layer = field};
    if (!check_keys(&import) || !isf_header_read(reader, shader, &import.header))
        return false;
    const Value *root = import.header.root;
    const char *declarations = write_declarations(&import);
    Value common = object_of(&import, "code", declarations, root);
    put(&import, &common, "name", value_string("header", root));
    put(&import, layer, "common", common);
    // A host of the user's may extend ours.
    if (!names_a_file(value_member(layer, "dialect")))
        put(&import, layer, "dialect", value_string(HOST, root));
    put(&import, layer, "uniforms", convert_uniforms(&import));
    add_vertex(&import, shader, declarations, layer);
    put(&import, layer, "passes", convert_passes(&import, value_member(layer, "vertex")));
    const char *shown = import.header.passes.items[import.header.passes.count - 1].target;
    if (shown && !value_member(layer, "output"))
        put(&import, layer, "output", object_of(&import, "pass", shown, root));
    return true;
}
