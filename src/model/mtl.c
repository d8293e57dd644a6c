#include "model/mtl.h"

#include "model/words.h"

#include <float.h>
#include <math.h>
#include <string.h>
#include <strings.h>

typedef struct MtlFile {
    ModelReading *reading;
    Lines lines;

    // Of the material that is being read, if it is used.
    ModelMaterial *material;
    const char *color_map, *alpha_map;
    bool has_dissolve;
} MtlFile;

// Takes up to `most` numbers off the line, and gives how many.
static int take_numbers(MtlFile *mtl, char **line, float *numbers, int most) {
    int count = 0;
    for (double number; count < most; count++) {
        const char *word = arena_copy(&mtl->reading->scratch, *line, strcspn(*line, " \t"));
        if (!string_to_number(word, &number) || fabs(number) > FLT_MAX)
            break;
        numbers[count] = (float)number;
        line_take_word(line);
    }
    return count;
}

// One number stands for all.
static bool read_levels(MtlFile *mtl, const char *key, char *line, float *levels, int count) {
    int taken = take_numbers(mtl, &line, levels, count);
    for (int i = 1; taken == 1 && i < count; i++)
        levels[i] = levels[0];
    return taken == 1 || taken == count ||
           diag_error(mtl->reading->reader->diag, lines_place(&mtl->lines, line), "%s needs %s",
                      key, count == 1 ? "a number" : "three numbers");
}

// Leaves the file's name in `line`. OBJ counts v from the bottom.
static void take_map_options(MtlFile *mtl, char **line, ModelMap *map, float rows[2][3]) {
    float scale[3] = {1, 1, 1};
    float offset[3] = {0};
    while (**line == '-' && strpbrk(*line, " \t")) {
        const char *option = line_take_word(line);
        float unused[3];
        float *numbers = string_equals(option, "-s")   ? scale
                         : string_equals(option, "-o") ? offset
                                                       : unused;
        const char *word = take_numbers(mtl, line, numbers, 3) ? "" : line_take_word(line);
        if (string_equals(option, "-clamp") && strcasecmp(word, "on") == 0)
            map->wrap[0] = map->wrap[1] = MODEL_CLAMP;
        if (string_equals(option, "-mm") || string_equals(option, "-t"))
            reading_note_unsupported(mtl->reading, "the options -mm and -t of a map");
    }
    memcpy(rows, (float[2][3]){{scale[0], 0, offset[0]}, {0, scale[1], 1 - scale[1] - offset[1]}},
           sizeof(float[2][3]));
}

static bool read_map(MtlFile *mtl, char *line, int which) {
    ModelMaterial *material = mtl->material;
    ModelMap *map = &material->maps[which];
    float rows[2][3];
    take_map_options(mtl, &line, map, rows);
    if (which == MAP_COLOR || !mtl->color_map)
        memcpy(material->texcoord_rows, rows, sizeof rows);
    if (which == MAP_COLOR)
        mtl->color_map = line;
    if (!*line || !reading_wants_map(mtl->reading, which))
        return true;
    map->picture = reading_open(mtl->reading, &mtl->lines, line, true);
    return map->picture != NULL;
}

static void note_other_key(MtlFile *mtl, const char *key) {
    static const char *const keys[] = {"bump", "map_bump", "norm", "map_Kn", "disp", "map_disp"};
    for (size_t i = 0; i < COUNT_OF(keys) && mtl->reading->options.is_lit; i++) {
        if (strcasecmp(key, keys[i]) == 0)
            reading_note_unsupported(mtl->reading, "bump, normal and displacement maps");
    }
}

static bool read_key(MtlFile *mtl, const char *key, char *line) {
    ModelMaterial *material = mtl->material;
    bool ok = true;
    if (strcasecmp(key, "Kd") == 0) {
        ok = read_levels(mtl, key, line, material->color, 3);
    } else if (strcasecmp(key, "Ke") == 0) {
        ok = read_levels(mtl, key, line, material->emission, 3);
    } else if (strcasecmp(key, "d") == 0) {
        ok = read_levels(mtl, key, line, &material->color[3], 1);
        mtl->has_dissolve = true;
    } else if (strcasecmp(key, "Tr") == 0 && !mtl->has_dissolve) {
        ok = read_levels(mtl, key, line, &material->color[3], 1);
        // Some exporters mean opacity by it, and nobody means a surface to be unseen.
        material->color[3] = material->color[3] < 1 ? 1 - material->color[3] : 1;
    } else if (strcasecmp(key, "map_Kd") == 0 || strcasecmp(key, "map_Ke") == 0) {
        ok = read_map(mtl, line, strcasecmp(key, "map_Kd") == 0 ? MAP_COLOR : MAP_EMISSION);
    } else if (strcasecmp(key, "map_d") == 0) {
        take_map_options(mtl, &line, &(ModelMap){0}, (float[2][3]){0});
        mtl->alpha_map = line;
    } else {
        note_other_key(mtl, key);
    }
    return ok;
}

static void end_material(MtlFile *mtl) {
    ModelMaterial *material = mtl->material;
    bool has_alpha = mtl->alpha_map && string_equals(mtl->alpha_map, mtl->color_map);
    if (mtl->alpha_map && !has_alpha)
        reading_note_unsupported(mtl->reading, "a map_d that is not the file of map_Kd");
    if (material && (has_alpha || material->color[3] < 1))
        material->coverage = COVERAGE_BLEND;
    float *emission = material ? material->emission : NULL;
    if (material && material->maps[MAP_EMISSION].picture &&
        emission[0] + emission[1] + emission[2] == 0)
        emission[0] = emission[1] = emission[2] = 1;
    *mtl = (MtlFile){.reading = mtl->reading, .lines = mtl->lines};
}

bool mtl_read(ModelReading *reading, const Source *file, const NameMap *used) {
    if (!source_check_text(file, reading->reader->diag))
        return false;
    MtlFile mtl = {.reading = reading, .lines = lines_start(&reading->scratch, file, file->size)};
    bool ok = true;
    for (char *line; !diag_is_full(reading->reader->diag) && (line = lines_next(&mtl.lines));) {
        const char *key = line_take_word(&line);
        if (strcasecmp(key, "newmtl") == 0) {
            end_material(&mtl);
            UsedMaterial *use = (UsedMaterial *)name_map_find(used, span_of(line));
            if (use && !use->is_defined) {
                use->is_defined = true;
                mtl.material = &reading->model->materials.items[use->index];
            }
        } else if (mtl.material) {
            ok &= read_key(&mtl, key, line);
        }
    }
    end_material(&mtl);
    return ok;
}
