// Assimp gets only the vertices and the faces' indices, once they are known to be all there. Where
// faces have colours or texture coordinates, which it mixes up, each corner becomes a vertex.
#include "base/limits.h"
#include "model/ply_file.h"

enum { CHANNEL_COUNT = 3 };

static const char *const channel_names[CHANNEL_COUNT] = {"red", "green", "blue"};

typedef struct Rewrite {
    PlyFile file;
    const PlyElement *vertex, *face;
    const PlyProperty *indices, *texcoords, *channels[CHANNEL_COUNT]; // of a face

    Text vertices, faces;
    uint64_t vertex_count;

    // The file's vertices, if corners are made from them.
    bool splits;
    Text shared;
    LIST(size_t) shared_ends;
} Rewrite;

// Where one face has the values of a property.
typedef struct Values {
    const char *at;
    uint64_t count;
} Values;

typedef struct Face {
    Values indices, texcoords, channels[CHANNEL_COUNT];
} Face;

static bool choose_elements(Rewrite *rewrite) {
    ModelReading *reading = rewrite->file.reading;
    for (size_t i = 0; i < rewrite->file.elements.count; i++) {
        const PlyElement *element = &rewrite->file.elements.items[i];
        if (!element->count || string_equals(element->name, "camera"))
            continue;
        if (string_equals(element->name, "vertex") && !rewrite->vertex)
            rewrite->vertex = element;
        else if (string_equals(element->name, "face") && !rewrite->face)
            rewrite->face = element;
        else
            reading_note_unsupported(
                reading, arena_format(&reading->scratch, "the element \"%s\"", element->name));
    }
    if (!rewrite->vertex)
        return reading_error(reading, "the model has nothing to draw");
    if (ply_find(rewrite->vertex, "f_dc_0", false))
        reading_note_unsupported(reading, "Gaussian splats (they are white points)");
    return (ply_find(rewrite->vertex, "x", false) && ply_find(rewrite->vertex, "y", false)) ||
           reading_error(reading, "its vertices have no x, or no y");
}

static bool choose_face_properties(Rewrite *rewrite) {
    const PlyElement *face = rewrite->face;
    rewrite->indices = ply_find(face, "vertex_indices", true);
    rewrite->indices = rewrite->indices ? rewrite->indices : ply_find(face, "vertex_index", true);
    rewrite->texcoords = ply_find(face, "texcoord", true);
    bool has_vertex_colors = ply_find(rewrite->vertex, "red", false) != NULL;
    for (int i = 0; i < CHANNEL_COUNT && !has_vertex_colors; i++)
        rewrite->channels[i] = ply_find(face, channel_names[i], false);
    if (has_vertex_colors && ply_find(face, "red", false))
        reading_note_unsupported(rewrite->file.reading,
                                 "the colours of faces, beside those of vertices");
    rewrite->splits = rewrite->texcoords || rewrite->channels[0];
    return !face || rewrite->indices ||
           reading_error(rewrite->file.reading, "its faces have no list called vertex_indices");
}

// Of values that are known to be there.
static uint64_t copy_value(const Rewrite *rewrite, const PlyProperty *property, Values *values,
                           Text *out) {
    PlyFile cursor = rewrite->file;
    uint64_t whole = 0;
    cursor.at = values->at;
    ply_take_value(&cursor, property->type, &whole, out);
    values->at = cursor.at;
    return whole;
}

static bool add_corner(Rewrite *rewrite, Face *face, uint64_t index) {
    Text *out = &rewrite->vertices;
    if (index >= rewrite->shared_ends.count)
        return reading_error(rewrite->file.reading, "its faces come before its vertices");
    size_t start = index ? rewrite->shared_ends.items[index - 1] : 0;
    text_append(out, rewrite->shared.data + start, rewrite->shared_ends.items[index] - start);
    for (int i = 0; i < 2 && rewrite->texcoords; i++)
        copy_value(rewrite, rewrite->texcoords, &face->texcoords, out);
    for (int i = 0; i < CHANNEL_COUNT; i++) {
        if (rewrite->channels[i])
            copy_value(rewrite, rewrite->channels[i], &(Values){face->channels[i].at, 1}, out);
    }
    ply_end_row(&rewrite->file, out);
    return (++rewrite->vertex_count <= LIMIT_MODEL_VERTICES && out->length <= LIMIT_MODEL_BYTES) ||
           reading_error(rewrite->file.reading, "its corners pass the limit of %d, or of %d MiB",
                         LIMIT_MODEL_VERTICES, (int)(LIMIT_MODEL_BYTES / MIB));
}

static bool add_face(Rewrite *rewrite, Face face, unsigned long long number) {
    ModelReading *reading = rewrite->file.reading;
    if (!face.indices.count)
        return reading_error(reading, "face %llu has no corners", number);
    if (rewrite->texcoords && face.texcoords.count != 2 * face.indices.count)
        return reading_error(reading, "face %llu lacks two texture coordinates for each corner",
                             number);
    ply_add_whole(&rewrite->file, (uint32_t)face.indices.count, &rewrite->faces);
    for (uint64_t i = 0; i < face.indices.count; i++) {
        uint64_t index = copy_value(rewrite, rewrite->indices, &face.indices, NULL);
        if (index >= rewrite->vertex->count)
            return reading_error(reading, "face %llu names vertex %lld, and there are %llu", number,
                                 (long long)index, (unsigned long long)rewrite->vertex->count);
        ply_add_whole(&rewrite->file, (uint32_t)(rewrite->splits ? rewrite->vertex_count : index),
                      &rewrite->faces);
        if (rewrite->splits && !add_corner(rewrite, &face, index))
            return false;
    }
    ply_end_row(&rewrite->file, &rewrite->faces);
    return true;
}

// Copies a row to `out`, if that is given, and notes in `face` any properties that are a face's.
static bool take_row(Rewrite *rewrite, const PlyElement *element, Face *face, Text *out) {
    for (size_t i = 0; i < element->properties.count; i++) {
        const PlyProperty *property = &element->properties.items[i];
        Values values;
        if (!ply_take_property(&rewrite->file, property, &values.at, &values.count, out))
            return false;
        face->indices = property == rewrite->indices ? values : face->indices;
        face->texcoords = property == rewrite->texcoords ? values : face->texcoords;
        for (int c = 0; c < CHANNEL_COUNT; c++)
            face->channels[c] = property == rewrite->channels[c] ? values : face->channels[c];
    }
    return true;
}

static bool take_element(Rewrite *rewrite, const PlyElement *element) {
    ModelReading *reading = rewrite->file.reading;
    Text *out = element != rewrite->vertex ? NULL
                : rewrite->splits          ? &rewrite->shared
                                           : &rewrite->vertices;
    for (unsigned long long row = 1; row <= element->count && element->properties.count; row++) {
        Face face = {0};
        if (!take_row(rewrite, element, &face, out))
            return reading_error(reading, "the file is cut short or damaged at %s %llu of %llu",
                                 element->name, row, (unsigned long long)element->count);
        if (element == rewrite->face && !add_face(rewrite, face, row))
            return false;
        if (out == &rewrite->shared) {
            *LIST_PUSH(&reading->scratch, &rewrite->shared_ends) = out->length;
        } else if (out) {
            ply_end_row(&rewrite->file, out);
            rewrite->vertex_count++;
        }
    }
    return true;
}

static void describe_property(const PlyProperty *property, const char *name, Text *out) {
    if (property)
        text_format(out, "property %s %s\n", property->type->name, name);
}

static void write_plain(const Rewrite *rewrite, Text *out) {
    text_format(out, "ply\nformat %s 1.0\nelement vertex %llu\n", rewrite->file.format,
                (unsigned long long)rewrite->vertex_count);
    for (size_t i = 0; i < rewrite->vertex->properties.count; i++) {
        const PlyProperty *property = &rewrite->vertex->properties.items[i];
        if (property->count_type)
            text_format(out, "property list %s %s %s\n", property->count_type->name,
                        property->type->name, property->name);
        else
            describe_property(property, property->name, out);
    }
    describe_property(rewrite->texcoords, "s", out);
    describe_property(rewrite->texcoords, "t", out);
    for (int i = 0; i < CHANNEL_COUNT; i++)
        describe_property(rewrite->channels[i], channel_names[i], out);
    if (rewrite->face)
        text_format(out, "element face %llu\nproperty list uint uint vertex_indices\n",
                    (unsigned long long)rewrite->face->count);
    // After a line feed alone, Assimp would drop a first byte of data that is one too.
    text_add(out, "end_header\r\n");
    if (rewrite->vertices.length)
        text_append(out, rewrite->vertices.data, rewrite->vertices.length);
    if (rewrite->faces.length)
        text_append(out, rewrite->faces.data, rewrite->faces.length);
}

static bool read_texture(const PlyFile *ply) {
    ModelReading *reading = ply->reading;
    ModelMap *map = &reading_add_material(reading)->maps[MAP_COLOR];
    if (!ply->texture || !reading_wants_map(reading, MAP_COLOR))
        return true;
    map->picture = reading_open(reading, &ply->lines, ply->texture, true);
    return map->picture != NULL;
}

bool ply_read(ModelReading *reading) {
    Rewrite rewrite = {0};
    bool ok = ply_open(&rewrite.file, reading) && choose_elements(&rewrite) &&
              choose_face_properties(&rewrite);
    for (size_t i = 0; ok && i < rewrite.file.elements.count; i++)
        ok = take_element(&rewrite, &rewrite.file.elements.items[i]);
    ok = ok && ply_check_end(&rewrite.file);
    Text text = {0};
    if (ok)
        write_plain(&rewrite, &text);
    text_finish(&rewrite.vertices);
    text_finish(&rewrite.faces);
    text_finish(&rewrite.shared);
    Source plain = {.path = "model.ply", .size = text.length};
    plain.bytes = text_move(&text, &reading->scratch);
    return ok && read_texture(&rewrite.file) && reading_import(reading, &plain, 1);
}
