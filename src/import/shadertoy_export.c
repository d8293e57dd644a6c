#include "import/shadertoy_export.h"

#include "base/path.h"
#include "material/uniform_spec.h"

#include <stdlib.h>
#include <string.h>

enum { CHANNELS = 4, CUBE_FACES = 6 };

typedef struct Export {
    Reader *reader;
    Arena *arena;
    Field passes;
} Export;

// The site's "export all" is a list of shaders, and the API wraps one in "Shader".
static const Value *unwrap(const Value *root) {
    const Value *shader = root->kind == VALUE_LIST && root->count ? root->items : root;
    const Value *wrapped = value_member(shader, "Shader");
    return wrapped ? wrapped : shader;
}

bool shadertoy_export_is(const Value *root) {
    return value_member(unwrap(root), "renderpass") != NULL;
}

// The site and the API name some members differently.
static const char *text_of(const Value *object, const char *key, const char *api_key) {
    const char *text = value_member_string(object, key);
    text = text || !api_key ? text : value_member_string(object, api_key);
    return text ? text : "";
}

static uint32_t count_items(const Value *list) {
    return list && list->kind == VALUE_LIST ? list->count : 0;
}

// Ids are text on the site and numbers in the API.
static const char *id_of(const Export *export, const Value *object) {
    const Value *id = value_member(object, "id");
    return id ? value_spelling(export->arena, id) : "";
}

// Old exports leave a buffer's name empty.
static const char *pass_name(const Export *export, const Value *pass) {
    const char *name = text_of(pass, "name", NULL);
    return *name ? name
                 : arena_format(export->arena, "%s %td", text_of(pass, "type", NULL),
                                pass - export->passes.value->items);
}

static const Value *find_writer(const Export *export, const Value *input) {
    for (uint32_t i = 0; i < export->passes.value->count; i++) {
        const Value *pass = &export->passes.value->items[i];
        const Value *outputs = value_member(pass, "outputs");
        if (count_items(outputs) &&
            string_equals(id_of(export, outputs->items), id_of(export, input)))
            return pass;
    }
    return NULL;
}

static void add_string(const Export *export, Value *object, const char *key, const char *text) {
    value_append(export->arena, object, key, value_string(text, object));
}

// A stock file is looked for under its site path beside the export, then by its name alone.
static const char *find_media(const Export *export, const Value *input, const char *site_path) {
    const char *candidates[] = {site_path + strspn(site_path, "/"), path_name(site_path)};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        if (*candidates[i] &&
            inputs_can_find(export->reader->inputs,
                            path_join(export->arena, input->source->folder, candidates[i])))
            return candidates[i];
    }
    return NULL;
}

static bool is_flipped(const Export *export, const Value *input) {
    const Value *vflip = value_member(value_member(input, "sampler"), "vflip");
    return vflip && string_equals(value_spelling(export->arena, vflip), "true");
}

// Flipping a cube turns each face over, and also swaps its top and bottom.
static bool add_cube(const Export *export, const Value *input, const char *path, Value *channel) {
    Value faces = value_empty(VALUE_LIST, input);
    for (int i = 0; i < CUBE_FACES; i++) {
        int face = i / 2 == 1 && is_flipped(export, input) ? i ^ 1 : i;
        const char *name = face ? arena_format(export->arena, "%s_%d%s",
                                               path_without_extension(export->arena, path), face,
                                               path_extension(path))
                                : path;
        const char *found = find_media(export, input, name);
        if (!found)
            return false;
        add_string(export, &faces, NULL, found);
    }
    value_append(export->arena, channel, "cube", faces);
    return true;
}

static void add_unavailable(const Export *export, const char *type, const char *path,
                            Value *channel) {
    bool is_stock = string_equals(type, "texture") || string_equals(type, "cubemap");
    const char *why =
        is_stock ? arena_format(export->arena,
                                "Shadertoy's stock %s \"%s\" is not beside the export", type, path)
                 : arena_format(export->arena, "Shadertoy's %s input is not supported", type);
    const char *shape = string_equals(type, "cubemap")  ? UNAVAILABLE_CUBE
                        : string_equals(type, "volume") ? UNAVAILABLE_VOLUME
                                                        : "";
    add_string(export, channel, "texture",
               arena_format(export->arena, UNAVAILABLE_TEXTURE "%s%s", shape, why));
}

static void add_source(const Export *export, const Value *input, Value *channel) {
    const char *type = text_of(input, "type", "ctype");
    const char *path = text_of(input, "filepath", "src");
    const Value *writer = find_writer(export, input);
    const char *file = string_equals(type, "texture") ? find_media(export, input, path) : NULL;
    if ((string_equals(type, "buffer") || string_equals(type, "cubemap")) && writer)
        add_string(export, channel, "pass", pass_name(export, writer));
    else if (string_equals(type, "buffer"))
        add_string(export, channel, "solid", "transparent");
    else if (string_equals(type, "keyboard"))
        add_string(export, channel, "builtin", "keyboard");
    else if (file)
        add_string(export, channel, "texture", file);
    else if (!string_equals(type, "cubemap") || !add_cube(export, input, path, channel))
        add_unavailable(export, type, path, channel);
}

static Value convert_input(const Export *export, const Value *input) {
    Value channel = value_empty(VALUE_OBJECT, input);
    add_source(export, input, &channel);
    const Value *sampler = value_member(input, "sampler");
    const char *filter = text_of(sampler, "filter", NULL);
    add_string(export, &channel, "filter", string_equals(filter, "nearest") ? "nearest" : "linear");
    add_string(export, &channel, "wrap",
               string_equals(text_of(sampler, "wrap", NULL), "repeat") ? "repeat" : "clamp");
    value_append(export->arena, &channel, "mipmaps",
                 value_bool(string_equals(filter, "mipmap"), input));
    // With vflip a picture is upright, but a cube's faces are not.
    const Value *vflip = value_member(sampler, "vflip");
    const char *type = text_of(input, "type", "ctype");
    bool flips = is_flipped(export, input);
    bool is_stock_cube = string_equals(type, "cubemap") && !value_member(&channel, "pass");
    if (string_equals(type, "texture") ? vflip && !flips : is_stock_cube && flips)
        value_append(export->arena, &channel, "flip_y", value_bool(true, input));
    return channel;
}

// What plays has a time, which a picture that is bound in its place keeps.
static void add_clock(const Export *export, const Value *input, int number, Value *uniforms) {
    static const char *const playing[] = {"video", "music", "musicstream", NULL};
    if (!input || !span_is_any(span_of(text_of(input, "type", "ctype")), playing))
        return;
    Value clock = value_empty(VALUE_OBJECT, input);
    add_string(export, &clock, "builtin", "job_time");
    value_append(export->arena, uniforms, arena_format(export->arena, "iChannelTime[%d]", number),
                 clock);
}

static Value convert_channels(const Export *export, const Value *pass) {
    const Value *inputs = value_member(pass, "inputs");
    Value uniforms = value_empty(VALUE_OBJECT, pass);
    for (int number = 0; number < CHANNELS; number++) {
        Value empty = value_empty(VALUE_OBJECT, pass);
        add_string(export, &empty, "builtin", "empty");
        const Value *input = NULL;
        for (uint32_t i = 0; i < count_items(inputs); i++) {
            const Value *plugged = value_member(&inputs->items[i], "channel");
            double plugged_number = -1;
            if (plugged && value_to_number(plugged, &plugged_number) && plugged_number == number)
                input = &inputs->items[i];
        }
        value_append(export->arena, &uniforms, arena_format(export->arena, "iChannel%d", number),
                     input ? convert_input(export, input) : empty);
        add_clock(export, input, number, &uniforms);
    }
    return uniforms;
}

static Value convert_code(const Export *export, const Value *pass) {
    Value code = value_empty(VALUE_OBJECT, pass);
    add_string(export, &code, "code", text_of(pass, "code", NULL));
    add_string(export, &code, "name", pass_name(export, pass));
    return code;
}

static void add_shader(const Export *export, const Value *pass, Value *object) {
    value_append(export->arena, object, "fragment", convert_code(export, pass));
    value_append(export->arena, object, "uniforms", convert_channels(export, pass));
}

// Buffers run from A to D wherever they stand in the list; older exports say "Buf A".
static char buffer_letter(const Value *pass) {
    const char *name = text_of(pass, "name", NULL);
    const char *last = *name ? name + strlen(name) - 1 : "D";
    return (char)(*last >= 'A' && *last <= 'D' ? *last : 'D');
}

static Value convert_cube(const Export *export, const Value *pass) {
    Value cube = value_empty(VALUE_OBJECT, pass);
    add_string(export, &cube, "name", pass_name(export, pass));
    add_string(export, &cube, "size", "1024");
    add_string(export, &cube, "format", "rgba16f");
    value_append(export->arena, &cube, "cube", value_bool(true, pass));
    add_shader(export, pass, &cube);
    return cube;
}

// Cube A comes after the buffers.
static Value convert_buffers(const Export *export) {
    const Value *passes = export->passes.value;
    Value buffers = value_empty(VALUE_LIST, passes);
    for (int letter = 'A'; letter <= 'D'; letter++) {
        for (const Value *pass = passes->items; pass < passes->items + passes->count; pass++) {
            if (!string_equals(text_of(pass, "type", NULL), "buffer") ||
                buffer_letter(pass) != letter)
                continue;
            Value buffer = value_empty(VALUE_OBJECT, pass);
            add_string(export, &buffer, "name", pass_name(export, pass));
            add_shader(export, pass, &buffer);
            value_append(export->arena, &buffers, NULL, buffer);
        }
    }
    for (const Value *pass = passes->items; pass < passes->items + passes->count; pass++) {
        if (string_equals(text_of(pass, "type", NULL), "cubemap"))
            value_append(export->arena, &buffers, NULL, convert_cube(export, pass));
    }
    return buffers;
}

static bool convert_layer(const Export *export, Value *layer) {
    add_string(export, layer, "type", "shader");
    add_string(export, layer, "dialect", "shadertoy");
    value_append(export->arena, layer, "passes", convert_buffers(export));
    for (uint32_t i = 0; i < export->passes.value->count; i++) {
        Field pass = field_item(export->arena, export->passes, i);
        const char *type = text_of(pass.value, "type", NULL);
        if (string_equals(type, "image"))
            add_shader(export, pass.value, layer);
        else if (string_equals(type, "common"))
            value_append(export->arena, layer, "common", convert_code(export, pass.value));
        else if (string_equals(type, "sound"))
            field_warning(export->reader->diag, pass,
                          "the Sound pass is not supported, and is left out");
    }
    return value_member(layer, "fragment") ||
           field_error(export->reader->diag, export->passes, "the export has no Image pass");
}

bool shadertoy_export_to_job(Reader *reader, const Value *root, Value *job) {
    enum { MOST_PASSES = 64 };
    if (count_items(root) > 1)
        return field_error(reader->diag, field_root(root),
                           "this Shadertoy export holds %u shaders; keep one in each file",
                           root->count);
    Export export = {reader, reader->arena,
                     field_member(reader->arena, field_root(unwrap(root)), "renderpass")};
    if (!count_items(export.passes.value) || export.passes.value->count > MOST_PASSES)
        return field_expected(reader->diag, export.passes, "a list of Shadertoy's passes");
    Value layer = value_empty(VALUE_OBJECT, root);
    if (!convert_layer(&export, &layer))
        return false;
    Value layers = value_empty(VALUE_LIST, root);
    value_append(reader->arena, &layers, NULL, layer);
    *job = value_empty(VALUE_OBJECT, root);
    value_append(reader->arena, job, "layers", layers);
    return true;
}
