// Assimp gets only vertices and faces, one to a line, and each material's index for its name.
#include "model/mtl.h"
#include "model/words.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

// In the order of a corner's indices.
enum { POSITIONS, TEXCOORDS, NORMALS, KIND_COUNT };

typedef struct ObjFile {
    ModelReading *reading;
    Lines lines;
    Text plain;
    StringList libraries;
    NameMap used_by_name;
    LIST(UsedMaterial *) used;
    struct {
        long count, highest;
        const char *highest_at;
    } kinds[KIND_COUNT];
} ObjFile;

static void join_continued_lines(char *text) {
    for (char *at = text; (at = strchr(at, '\\')); at++) {
        size_t ending = line_ending_length(at + 1);
        if (ending)
            memset(at, ' ', 1 + ending);
    }
}

static bool refuse_short_line(const ObjFile *obj, const char *key) {
    return diag_error(obj->reading->reader->diag, lines_place(&obj->lines, key),
                      "this line has too few numbers");
}

// Assimp drops a vertex of a form that it does not know, which shifts all that follow. So each has
// a position and a colour, and no number starts with its point.
static bool add_vertex(ObjFile *obj, const char *key, char *line) {
    const char *words[7];
    size_t count = 0;
    for (; *line && count < COUNT_OF(words); count++) {
        words[count] = line_take_word(&line);
        if (!string_to_number(words[count], &(double){0}))
            return diag_error(obj->reading->reader->diag, lines_place(&obj->lines, words[count]),
                              "expected a number, got \"%.40s\"", words[count]);
    }
    bool is_texcoord = key[1] == 't';
    if (count < (is_texcoord ? 1 : 3))
        return refuse_short_line(obj, key);
    obj->kinds[is_texcoord ? TEXCOORDS : key[1] ? NORMALS : POSITIONS].count++;
    count = !key[1] && count < 6 ? 3 : count;
    text_add(&obj->plain, key);
    for (size_t i = 0; i < (!key[1] ? 6 : is_texcoord ? 2 : 3); i++) {
        const char *word = i < count ? words[i] : is_texcoord ? "0" : "1";
        text_add(&obj->plain, *word == '.' ? " 0" : " ");
        text_add(&obj->plain, word);
    }
    text_add(&obj->plain, "\n");
    return true;
}

static bool refuse_index(const ObjFile *obj, int kind, const char *at) {
    static const char *const names[] = {"vertex", "texture coordinate", "normal"};
    return diag_error(obj->reading->reader->diag, lines_place(&obj->lines, at),
                      "there is no %s %ld: they count from 1, and there are %ld", names[kind],
                      strtol(at, NULL, 10), obj->kinds[kind].count);
}

// An index below 0 counts back from here. One above 0 may be of a later line.
static bool check_corner(ObjFile *obj, char *corner) {
    char *end = corner;
    for (int kind = 0; kind < KIND_COUNT && (!kind || *end == '/'); kind++) {
        char *at = end + (kind > 0);
        long index = strtol(at, &end, 10);
        if (end == at && !kind)
            break;
        if (end != at && (!index || index < -obj->kinds[kind].count))
            return refuse_index(obj, kind, at);
        if (index > obj->kinds[kind].highest) {
            obj->kinds[kind].highest = index;
            obj->kinds[kind].highest_at = at;
        }
    }
    return !*end || diag_error(obj->reading->reader->diag, lines_place(&obj->lines, corner),
                               "expected the number of a vertex, got \"%.40s\"", corner);
}

static bool check_highest_indices(const ObjFile *obj) {
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        if (obj->kinds[kind].highest > obj->kinds[kind].count)
            return refuse_index(obj, kind, obj->kinds[kind].highest_at);
    }
    return true;
}

// A polygon, a line or some points.
static bool add_face(ObjFile *obj, const char *key, char *line) {
    text_format(&obj->plain, "%s %s\n", key, line);
    int count = 0;
    for (; *line; count++) {
        if (!check_corner(obj, line_take_word(&line)))
            return false;
    }
    return count >= (*key == 'f' ? 3 : *key == 'l' ? 2 : 1) || refuse_short_line(obj, key);
}

static void use_material(ObjFile *obj, const char *name) {
    ModelReading *reading = obj->reading;
    UsedMaterial *use = (UsedMaterial *)name_map_find(&obj->used_by_name, span_of(name));
    if (!use) {
        use = ARENA_NEW(&reading->scratch, UsedMaterial, 1);
        *use = (UsedMaterial){.index = reading->model->materials.count, .name = name};
        reading_add_material(reading);
        name_map_set(&reading->scratch, &obj->used_by_name, span_of(name), use);
        *LIST_PUSH(&reading->scratch, &obj->used) = use;
    }
    text_format(&obj->plain, "usemtl %zu\n", use->index);
}

// A line may list several, and a name may have spaces.
static void add_libraries(ObjFile *obj, char *line) {
    while (*line) {
        *LIST_PUSH(&obj->reading->scratch, &obj->libraries) = line;
        char *extension = strcasestr(line, ".mtl ");
        if (!extension)
            return;
        line = extension;
        line_take_word(&line);
    }
}

static bool read_line(ObjFile *obj, char *line) {
    const char *key = line_take_word(&line);
    if (string_equals(key, "usemtl") && !obj->reading->options.skips_materials)
        use_material(obj, line);
    else if (string_equals(key, "mtllib"))
        add_libraries(obj, line);
    else if (string_equals(key, "curv") || string_equals(key, "surf"))
        reading_note_unsupported(obj->reading, "free-form curves and surfaces");
    bool is_face = strchr("flp", *key) && !key[1];
    bool is_vertex =
        string_equals(key, "v") || string_equals(key, "vt") || string_equals(key, "vn");
    if (is_face || is_vertex)
        line[strcspn(line, "#")] = '\0';
    return is_face ? add_face(obj, key, line) : !is_vertex || add_vertex(obj, key, line);
}

static bool read_materials(ObjFile *obj) {
    ModelReading *reading = obj->reading;
    for (size_t i = 0; obj->used.count && i < obj->libraries.count; i++) {
        const char *name = obj->libraries.items[i];
        const Source *file = reading_open(reading, &obj->lines, name, true);
        if (!file || !mtl_read(reading, file, &obj->used_by_name))
            return false;
    }
    for (size_t i = 0; i < obj->used.count; i++) {
        const char *name = obj->used.items[i]->name;
        // Blender names the lack of a material.
        if (obj->used.items[i]->is_defined || !*name || string_equals(name, "(null)"))
            continue;
        diag_warning(reading->reader->diag, lines_place(&obj->lines, name),
                     "no MTL file defines the material \"%s\", so it is white, as are any others",
                     name);
        break;
    }
    return true;
}

bool obj_read(ModelReading *reading) {
    const Source *file = reading->file;
    if (!source_check_text(file, reading->reader->diag))
        return false;
    ObjFile obj = {.reading = reading, .lines = lines_start(&reading->scratch, file, file->size)};
    join_continued_lines(obj.lines.copy);
    reading_add_material(reading);
    text_add(&obj.plain, "o model\nusemtl 0\n");
    bool ok = true;
    for (char *line; ok && (line = lines_next(&obj.lines));)
        ok = read_line(&obj, line);
    Source plain = {.path = "model.obj", .size = obj.plain.length};
    plain.bytes = text_move(&obj.plain, &reading->scratch);
    if (!ok || !check_highest_indices(&obj) || !read_materials(&obj) ||
        !reading_import(reading, &plain, 1))
        return false;
    for (size_t i = 0; i < reading->scene.meshes.count; i++) {
        ImportedMesh *mesh = &reading->scene.meshes.items[i];
        size_t index = strtoul(mesh->facts.material_name, NULL, 10);
        mesh->material = index < reading->model->materials.count ? index : 0;
    }
    return true;
}
