#include "material/uniform_spec.h"

#include "base/limits.h"
#include "base/path.h"
#include "param/animation.h"
#include "param/color.h"
#include "param/numbers.h"

#include <string.h>
#include <strings.h>

enum { CUBE_FACES = 6, MOST_SLICES = 2048 };

// As in GLSL ES. Each part of a uniform repeats its name.
enum { LONGEST_NAME = 1024 };

typedef struct UniformSource {
    Field texture;
    PARAM_ITEMS(PictureFile) cube, slices;
    NoiseKind noise;
    double solid[4];
    const char *pass, *builtin;
    int size, seed;
    bool volume;
    TextureFilter filter;
    TextureWrap wrap;
    bool mipmaps, flip_y;
} UniformSource;

static const char *const source_keys[] = {"texture", "cube", "slices",  "noise",
                                          "solid",   "pass", "builtin", NULL};

static const Param picture_item = {.type = PARAM_CUSTOM, PICTURE_FILE_PARAM};

static const Param source_params[] = {
    {PARAM(UniformSource, texture, FIELD, NULL, "A PNG or JPEG file."),
     .schema = "{\"type\": \"string\"}"},
    {PARAM(UniformSource, cube, LIST, NULL, "A cube map's six files: +x, -x, +y, -y, +z, -z."),
     .item = &picture_item, .item_size = sizeof(PictureFile), .min = CUBE_FACES, .max = CUBE_FACES},
    {PARAM(UniformSource, slices, LIST, NULL, "The files of a 3D texture or a texture array."),
     .item = &picture_item, .item_size = sizeof(PictureFile), .min = 1, .max = MOST_SLICES},
    {PARAM(UniformSource, noise, CHOICE, NULL,
           "A noise texture that tiles: white noise in four channels or in grey, or clouds."),
     .choices = noise_names},
    {PARAM(UniformSource, solid, COLOR, NULL, "A texture of one colour.")},
    {PARAM(UniformSource, pass, TEXT, NULL, "The name of one of the layer's passes.")},
    {PARAM(UniformSource, builtin, TEXT, NULL, "The name of something that the layer supplies.")},
    {PARAM(UniformSource, size, INT, NULL, "The side of the noise: 256, or 32 for a volume."),
     .unit = "texels", .min = 1, .max = LIMIT_PICTURE_SIDE, .flags = PARAM_LIMIT},
    {PARAM(UniformSource, seed, INT, "0", "Tells apart two noises of one job.")},
    {PARAM(UniformSource, volume, SWITCH, "false", "Make the noise a 3D texture.")},
    {PARAM(UniformSource, filter, CHOICE, "\"linear\"", "How texels are blended."),
     .choices = texture_filter_names},
    {PARAM(UniformSource, wrap, CHOICE, NULL,
           "What lies past the edges. Plain GLSL, Shadertoy and noise repeat; the rest clamp."),
     .choices = texture_wrap_names},
    {PARAM(UniformSource, mipmaps, SWITCH, "false", "Read smaller copies where it is shrunk.")},
    {PARAM(UniformSource, flip_y, SWITCH, "false", "Turn the picture upside down.")},
    {0},
};

const ParamTable uniform_source_table = {
    .name = "uniform_source",
    .doc = "A uniform that is a texture, or that the layer supplies. It has exactly one of "
           "`texture`, `cube`, `slices`, `noise`, `solid`, `pass` and `builtin`.",
    .params = source_params,
};

static bool read_texture_file(Reader *reader, Field field, UniformSpec *spec) {
    if (field.value->kind == VALUE_STRING &&
        string_starts_with(field.value->string, UNAVAILABLE_TEXTURE)) {
        spec->kind = SPEC_UNAVAILABLE;
        spec->text = field.value->string + strlen(UNAVAILABLE_TEXTURE);
        spec->picture.shape = string_starts_with(spec->text, UNAVAILABLE_CUBE)     ? SHAPE_CUBE
                              : string_starts_with(spec->text, UNAVAILABLE_VOLUME) ? SHAPE_SLICES
                                                                                   : SHAPE_FLAT;
        if (spec->picture.shape != SHAPE_FLAT)
            spec->text = strchr(spec->text, ':') + 1;
        return true;
    }
    PictureFile *file = ARENA_NEW(reader->arena, PictureFile, 1);
    bool ok = picture_file_read(reader, field, file);
    spec->picture = picture_of_file(file);
    return ok;
}

static bool use_files(Diag *diag, const PictureFile *files, size_t count, PictureShape shape,
                      UniformSpec *spec) {
    Picture *picture = &spec->picture;
    *picture = picture_of_file(files);
    picture->shape = shape;
    picture->slices = (int)count;
    for (const PictureFile *file = files; file < files + count; file++) {
        const Image *header = &file->header;
        int wanted_height = shape == SHAPE_CUBE ? picture->width : picture->height;
        if (header->width != picture->width || header->height != wanted_height)
            return field_error(diag, spec->field, "\"%s\" is %d x %d, but each must be %d x %d",
                               file->source->path, header->width, header->height, picture->width,
                               wanted_height);
    }
    return true;
}

static Picture noise_picture(const UniformSource *source) {
    int size = source->size ? source->size : source->volume ? 32 : 256;
    return (Picture){.kind = PICTURE_NOISE,
                     .shape = source->volume ? SHAPE_SLICES : SHAPE_FLAT,
                     .width = size,
                     .height = size,
                     .slices = source->volume ? size : 1,
                     .depth = 8,
                     .noise = source->noise,
                     .seed = source->seed};
}

static bool use_source(Reader *reader, const UniformSource *source, UniformSpec *spec) {
    spec->kind = source->pass ? SPEC_PASS : source->builtin ? SPEC_BUILTIN : SPEC_PICTURE;
    spec->text = source->pass ? source->pass : source->builtin;
    if (source->texture.value)
        return read_texture_file(reader, source->texture, spec);
    if (source->cube.count)
        return use_files(reader->diag, source->cube.items, CUBE_FACES, SHAPE_CUBE, spec);
    if (source->slices.count)
        return use_files(reader->diag, source->slices.items, source->slices.count, SHAPE_SLICES,
                         spec);
    if (field_has(spec->field, "noise")) {
        spec->picture = noise_picture(source);
    } else if (field_has(spec->field, "solid")) {
        spec->picture =
            (Picture){.kind = PICTURE_SOLID, .width = 1, .height = 1, .slices = 1, .depth = 16};
        memcpy(spec->picture.color, source->solid, sizeof source->solid);
    }
    return true;
}

static size_t count_source_keys(Field field) {
    size_t count = 0;
    for (const char *const *key = source_keys; *key; key++)
        count += field_has(field, *key);
    return count;
}

static bool read_source(Reader *reader, UniformSpec *spec) {
    UniformSource source = {0};
    if (!param_read_table(reader, spec->field, &uniform_source_table, &source))
        return false;
    if (count_source_keys(spec->field) > 1)
        return field_error(reader->diag, spec->field, "give only one of %s",
                           param_list_choices(reader->arena, source_keys));
    spec->filter = source.filter;
    spec->wrap = field_has(spec->field, "wrap") ? (int)source.wrap : WRAP_OF_HOST;
    spec->mipmaps = source.mipmaps;
    spec->flip_y = source.flip_y;
    if (source.flip_y && (source.pass || source.builtin))
        return field_error(reader->diag, spec->field, "\"flip_y\" applies only to pictures");
    return use_source(reader, &source, spec);
}

// Lists may nest, as in [[1, 0], [0, 1]]; the numbers just follow each other.
static bool read_numbers(Reader *reader, Field field, void *context, NumberList *out) {
    UniformSpec *spec = context;
    const Value *value = field.value;
    if (value->kind == VALUE_LIST && value->count) {
        bool ok = true;
        for (uint32_t i = 0; i < value->count && ok; i++)
            ok = read_numbers(reader, field_item(reader->arena, field, i), context, out);
        return ok;
    }
    double numbers[PARAM_MOST_NUMBERS];
    Param param = {.type = PARAM_NUMBER};
    if (value->kind == VALUE_BOOL ||
        (value->kind == VALUE_STRING &&
         (strcasecmp(value->string, "true") == 0 || strcasecmp(value->string, "false") == 0)))
        param.type = PARAM_SWITCH;
    else if (value->kind == VALUE_STRING && !value_to_number(value, numbers))
        param.type = PARAM_COLOR;
    spec->has_switches |= param.type == PARAM_SWITCH;
    spec->has_colors |= param.type == PARAM_COLOR;
    if (!numbers_read(reader, field, &param, numbers))
        return false;
    for (size_t i = 0; i < numbers_width(&param); i++)
        *LIST_PUSH(reader->arena, out) = numbers[i];
    return true;
}

static bool names_picture_file(const Value *value) {
    return value->kind == VALUE_STRING && (path_has_extension(value->string, ".png") ||
                                           path_has_extension(value->string, ".jpg") ||
                                           path_has_extension(value->string, ".jpeg"));
}

// A struct, or an array of structs, textures or separately animated values.
static bool has_parts(Field field) {
    const Value *value = field.value;
    if (value->kind == VALUE_OBJECT)
        return !field_has(field, "keys") && !count_source_keys(field);
    for (uint32_t i = 0; value->kind == VALUE_LIST && i < value->count; i++) {
        if (value->items[i].kind == VALUE_OBJECT || names_picture_file(&value->items[i]))
            return true;
    }
    return false;
}

static bool read_parts(Reader *reader, Field field, const char *name, UniformSpecs *specs);

static bool read_spec(Reader *reader, Field field, const char *name, UniformSpecs *specs) {
    if (value_is_absent(field.value))
        return true;
    if (strlen(name) > LONGEST_NAME)
        return field_key_error(reader->diag, field, "the name is longer than the limit of %d bytes",
                               LONGEST_NAME);
    if (has_parts(field))
        return read_parts(reader, field, name, specs);
    UniformSpec spec = {.name = name, .field = field, .wrap = WRAP_OF_HOST};
    bool ok = false;
    if (count_source_keys(field)) {
        ok = read_source(reader, &spec);
    } else if (names_picture_file(field.value)) {
        spec.kind = SPEC_PICTURE;
        ok = read_texture_file(reader, field, &spec);
    } else {
        ok = animation_read(reader, field, read_numbers, &spec, &spec.track);
    }
    *LIST_PUSH(reader->arena, specs) = spec;
    return ok;
}

static bool read_parts(Reader *reader, Field field, const char *name, UniformSpecs *specs) {
    bool ok = true;
    for (uint32_t i = 0; i < field.value->count; i++) {
        Field part = field_item(reader->arena, field, i);
        const char *key = part.value->key;
        const char *part_name = !key    ? arena_format(reader->arena, "%s[%u]", name, i)
                                : *name ? arena_format(reader->arena, "%s.%s", name, key)
                                        : key;
        ok &= read_spec(reader, part, part_name, specs);
    }
    return ok;
}

bool uniform_specs_read(Reader *reader, Field field, void *out) {
    if (field.value->kind != VALUE_OBJECT)
        return field_expected(reader->diag, field, "an object of names and values");
    return read_parts(reader, field, "", out);
}
