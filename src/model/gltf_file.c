#include "model/gltf_file.h"

#include "base/limits.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const list_names[] = {"accessors", "buffers", "bufferViews", "images",
                                         "materials", "meshes",  "nodes",       "samplers",
                                         "scenes",    "textures"};

void gltf_fail(Gltf *gltf, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!gltf->has_failed)
        reading_error(gltf->reading, "%s",
                      arena_vformat(&gltf->reading->scratch, format, arguments));
    va_end(arguments);
    gltf->has_failed = true;
}

cJSON *gltf_member(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

cJSON *gltf_extension(const cJSON *object, const char *name) {
    return gltf_member(gltf_member(object, "extensions"), name);
}

static const cJSON *checked_member(Gltf *gltf, const cJSON *object, const char *key) {
    if (object && !cJSON_IsObject(object))
        gltf_fail(gltf, "what should hold a \"%s\" is not an object", key);
    return gltf_member(object, key);
}

size_t gltf_whole(Gltf *gltf, const cJSON *object, const char *key, size_t fallback) {
    const cJSON *member = checked_member(gltf, object, key);
    double number = cJSON_GetNumberValue(member);
    if (number >= 0 && number <= UINT32_MAX && number == floor(number))
        return (size_t)number;
    if (member)
        gltf_fail(gltf, "a \"%s\" is not a whole number from 0 to %u", key, UINT32_MAX);
    return fallback;
}

void gltf_numbers(Gltf *gltf, const cJSON *object, const char *key, float *out, int count) {
    const cJSON *member = checked_member(gltf, object, key);
    bool ok = !member || count == 1 || cJSON_GetArraySize(member) == count;
    for (int i = 0; member && ok && i < count; i++) {
        double number = cJSON_GetNumberValue(count == 1 ? member : cJSON_GetArrayItem(member, i));
        ok = fabs(number) <= FLT_MAX;
        out[i] = ok ? (float)number : out[i];
    }
    if (!ok)
        gltf_fail(gltf, "a \"%s\" is not %d number%s", key, count, plural((size_t)count));
}

cJSON *gltf_follow(Gltf *gltf, const cJSON *object, const char *key, GltfList list) {
    size_t index = gltf_whole(gltf, object, key, SIZE_MAX);
    if (index != SIZE_MAX && index >= gltf->lists[list].count)
        gltf_fail(gltf, "a \"%s\" is %zu, and there are %zu %s", key, index,
                  gltf->lists[list].count, list_names[list]);
    return index == SIZE_MAX || gltf->has_failed ? NULL : gltf->lists[list].items[index];
}

const char *gltf_view_bytes(Gltf *gltf, const cJSON *object, size_t *size) {
    const cJSON *view = gltf_follow(gltf, object, "bufferView", GLTF_BUFFER_VIEWS);
    if (!view)
        return NULL;
    size_t offset = gltf_whole(gltf, view, "byteOffset", 0);
    *size = gltf_whole(gltf, view, "byteLength", 0);
    const Source *buffer = gltf_follow(gltf, view, "buffer", GLTF_BUFFERS)
                               ? &gltf->buffers[gltf_whole(gltf, view, "buffer", 0)]
                               : NULL;
    if (buffer && offset + *size <= buffer->size)
        return buffer->bytes + offset;
    gltf_fail(gltf, "bufferView %zu does not lie inside a buffer",
              gltf_whole(gltf, object, "bufferView", 0));
    return NULL;
}

static char *decode_percents(Arena *arena, const char *uri) {
    char *path = arena_string(arena, uri);
    char *out = path;
    for (const char *at = uri; *at; at++) {
        bool is_coded =
            *at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
        *out++ = (char)(is_coded ? strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : *at);
        at += is_coded ? 2 : 0;
    }
    *out = '\0';
    return path;
}

static const Source *decode_data_uri(Gltf *gltf, const char *uri, const char *name) {
    static const char mark[] = ";base64,";
    Arena *arena = gltf->reading->reader->arena;
    const char *start = strstr(uri, mark);
    Text bytes = {0};
    if (!start || !text_add_from_base64(&bytes, start + strlen(mark)))
        gltf_fail(gltf, "the data in the \"uri\" of %s is not base64", name);
    size_t size = bytes.length;
    Source *source = source_create(arena, SOURCE_MEMORY, name, text_move(&bytes, arena));
    source->size = size;
    return gltf->has_failed ? NULL : source;
}

const Source *gltf_read_uri(Gltf *gltf, const cJSON *object, const char *name, bool is_picture) {
    ModelReading *reading = gltf->reading;
    const char *uri = cJSON_GetStringValue(gltf_member(object, "uri"));
    if (!uri || gltf->has_failed)
        return NULL;
    if (string_starts_with(uri, "data:"))
        return decode_data_uri(gltf, uri, name);
    if (strstr(uri, "://")) {
        gltf_fail(gltf, "\"%.200s\" is a URL, and glbake reads only files", uri);
        return NULL;
    }
    Source *file =
        (Source *)reading_open(reading, NULL, decode_percents(&reading->scratch, uri), is_picture);
    if (file)
        file->is_data |= !is_picture;
    gltf->has_failed = !file;
    return file;
}

// A GLB file has a header of 12 bytes, and then chunks: a length, a type, and the data.
static bool split_chunks(Gltf *gltf, Source chunks[2]) {
    enum { HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8 };
    const Source *file = gltf->reading->file;
    uint32_t header[3] = {0};
    memcpy(header, file->bytes, file->size < sizeof header ? 0 : sizeof header);
    if (header[1] == 1)
        return reading_error(gltf->reading, "this is glTF 1, and only glTF 2 is supported");
    size_t end = header[2];
    bool is_whole = end >= HEADER_SIZE + CHUNK_HEADER_SIZE && end <= file->size;
    for (size_t i = 0, at = HEADER_SIZE; is_whole && i < 2 && at + CHUNK_HEADER_SIZE <= end; i++) {
        uint32_t length = 0;
        memcpy(&length, file->bytes + at, sizeof length);
        at += CHUNK_HEADER_SIZE;
        is_whole = length <= end - at;
        chunks[i] = (Source){.path = file->path, .bytes = file->bytes + at, .size = length};
        at += length;
    }
    return is_whole ||
           reading_error(gltf->reading, "the file is cut short, or its header is damaged");
}

static bool parse_json(Gltf *gltf, const Source *json) {
    size_t values = 0;
    for (size_t i = 0; i < json->size; i++)
        values += json->bytes[i] == ',' || json->bytes[i] == '[' || json->bytes[i] == '{';
    if (values > LIMIT_MODEL_JSON_VALUES)
        return reading_error(gltf->reading, "its JSON passes the limit of %d values",
                             LIMIT_MODEL_JSON_VALUES);
    const char *end = json->bytes;
    gltf->root = cJSON_ParseWithLengthOpts(json->bytes, json->size, &end, false);
    if (!gltf->root)
        return diag_error(gltf->reading->reader->diag,
                          json == gltf->reading->file
                              ? source_place(json, (size_t)(end - json->bytes))
                              : IN_FILE(json->path),
                          "this is not glTF: its JSON is damaged");
    const char *version =
        cJSON_GetStringValue(gltf_member(gltf_member(gltf->root, "asset"), "version"));
    if (!version || *version != '2')
        return reading_error(gltf->reading,
                             "only glTF 2 is supported, and its \"asset\" has %s%.20s",
                             version ? "the version " : "no version", version ? version : "");
    for (size_t i = 0; i < GLTF_LIST_COUNT; i++) {
        const cJSON *list = gltf_member(gltf->root, list_names[i]);
        for (cJSON *item = list ? list->child : NULL; item; item = item->next) {
            if (!cJSON_IsObject(item) || !cJSON_IsArray(list))
                return reading_error(gltf->reading, "\"%s\" is not a list of objects",
                                     list_names[i]);
            *LIST_PUSH(&gltf->reading->scratch, &gltf->lists[i]) = item;
        }
    }
    return true;
}

// Before the buffers are read, since an extension may stand in for one.
static void check_extensions(Gltf *gltf) {
    static const char *const known[] = {"KHR_draco_mesh_compression",
                                        "KHR_mesh_quantization",
                                        "KHR_texture_transform",
                                        "EXT_texture_webp",
                                        "KHR_materials_unlit",
                                        "KHR_materials_emissive_strength",
                                        "KHR_materials_pbrSpecularGlossiness",
                                        "KHR_xmp_json_ld"};
    for (int is_required = 1; is_required >= 0; is_required--) {
        const cJSON *list =
            gltf_member(gltf->root, is_required ? "extensionsRequired" : "extensionsUsed");
        for (const cJSON *item = list ? list->child : NULL; item; item = item->next) {
            const char *name = cJSON_IsString(item) ? item->valuestring : "";
            bool is_known = false;
            for (size_t i = 0; i < COUNT_OF(known); i++)
                is_known |= string_equals(name, known[i]);
            bool is_of_light =
                string_starts_with(name, "KHR_materials_") || strstr(name, "_lights_");
            if (!is_known && is_required)
                gltf_fail(gltf, "it requires the extension %.80s, which is unsupported", name);
            else if (!is_known && (!is_of_light || gltf->reading->options.is_lit))
                reading_note_unsupported(gltf->reading, name);
        }
    }
}

static void read_buffer(Gltf *gltf, size_t index, const Source *chunk) {
    const cJSON *buffer = gltf->lists[GLTF_BUFFERS].items[index];
    const char *name = arena_format(&gltf->reading->scratch, "buffer %zu", index);
    const Source *data =
        gltf_member(buffer, "uri") || index ? gltf_read_uri(gltf, buffer, name, false) : chunk;
    size_t size = gltf_whole(gltf, buffer, "byteLength", 0);
    if (!data || !data->bytes)
        gltf_fail(gltf, "%s has no data", name);
    else if (data->size < size)
        gltf_fail(gltf, "%s is cut short: it has %zu bytes of %zu",
                  data->kind == SOURCE_FILE ? data->path : name, data->size, size);
    else
        gltf->buffers[index] = (Source){.bytes = data->bytes, .size = size};
}

bool gltf_open(Gltf *gltf, ModelReading *reading) {
    *gltf = (Gltf){.reading = reading};
    Source chunks[2] = {0};
    bool is_binary = string_starts_with(reading->file->bytes, "glTF");
    if (!(is_binary ? split_chunks(gltf, chunks)
                    : source_check_text(reading->file, reading->reader->diag)) ||
        !parse_json(gltf, is_binary ? &chunks[0] : reading->file))
        return false;
    check_extensions(gltf);
    gltf->pictures = ARENA_NEW(&reading->scratch, const Source *, gltf->lists[GLTF_IMAGES].count);
    gltf->buffers = ARENA_NEW(&reading->scratch, Source, gltf->lists[GLTF_BUFFERS].count);
    for (size_t i = 0; i < gltf->lists[GLTF_BUFFERS].count; i++)
        read_buffer(gltf, i, &chunks[1]);
    return !gltf->has_failed;
}
