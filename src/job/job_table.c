#include "job/job_table.h"

#include "base/limits.h"
#include "param/schema.h"

#define KEY(name, member, kind, default_json, description)                                         \
    .key = (name), .type = PARAM_##kind, .offset = offsetof(JobKeys, job.member),                  \
    .fallback = (default_json), .doc = (description)

// Read before the table is, while the file is opened.
#define EARLIER_KEY(name, description, json_schema)                                                \
    .key = (name), .type = PARAM_FIELD, .flags = PARAM_IGNORED, .doc = (description),              \
    .schema = (json_schema)

static const Param job_params[] = {
    {PARAM(JobKeys, version, INT, "1", "The format's version."), .min = 1, .max = 1},
    {.key = "$schema", .type = PARAM_TEXT, .flags = PARAM_IGNORED, .doc = "Ignored."},
    {.key = "description", .type = PARAM_TEXT, .flags = PARAM_IGNORED, .doc = "Ignored."},
    {KEY("size", setup.size, INT, "[256, 256]", "The picture's width and height."), .width = 2,
     .unit = "pixels", .flags = PARAM_LIMIT, .min = 1, .max = LIMIT_PICTURE_SIDE},
    {KEY("background", background, COLOR, "\"transparent\"", "What the layers are drawn on."),
     .flags = PARAM_ANIMATED},
    {PARAM(JobKeys, time, FIELD, "0", "One time for a still, or a list of times for a sequence."),
     .unit = "seconds",
     .schema = "{\"anyOf\": [{\"type\": \"number\"}, {\"type\": \"array\", \"minItems\": 1, "
               "\"items\": {\"type\": \"number\"}}]}"},
    {PARAM(JobKeys, frames, INT, NULL,
           "A sequence of this many frames; frame i is at `start` + i / `fps`. Not with `time`."),
     .flags = PARAM_LIMIT, .min = 1, .max = LIMIT_FRAMES},
    {PARAM(JobKeys, duration, NUMBER, NULL, "Or a sequence of round(`duration` × `fps`) frames."),
     .unit = "seconds", .flags = PARAM_ABOVE_MIN, .max = INFINITY},
    {KEY("fps", setup.fps, NUMBER, "30",
         "Frames a second. It also steps feedback passes, and numbers a shader's frames."),
     .flags = PARAM_ABOVE_MIN, .max = 1e6},
    {KEY("start", timeline.start, NUMBER, "0", "The time of the first of `frames` or `duration`."),
     .unit = "seconds"},
    {KEY("alpha", setup.alpha, CHOICE, NULL,
         "How PNGs hold alpha: `straight` by default, but `stored` for a lone shader layer."),
     .choices = alpha_mode_names},
    {KEY("seed", setup.seed, NUMBER, "1",
         "All randomness follows from it, alike on every machine."),
     .flags = PARAM_WHOLE, .min = -0x1p53, .max = 0x1p53},
    {KEY("antialias", setup.antialias, INT, "1",
         "Samples along each side of a pixel. Shaders see the larger size."),
     .min = 1, .max = 8},
    {KEY("camera", setup.camera, OBJECT, NULL, "The view of the world."), .table = &camera_table},
    {KEY("touches", setup.touches, LIST, NULL, "Presses on the picture; also the shaders' mouse."),
     PARAM_OF_OBJECTS(Touch, &touch_table)},
    {KEY("keyboard", setup.keyboard, LIST, NULL, "Presses of keys, for the builtin `keyboard`."),
     PARAM_OF_OBJECTS(KeyPress, &key_press_table), .max = LIMIT_FRAMES},
    {KEY("date", setup.date, NUMBER, "[2000, 1, 1, 0]",
         "What shaders are told the date is at time 0: year, month, day, seconds since midnight."),
     .width = 4},
    {KEY("layers", layers, LIST, NULL, "Drawn in order. Required, unless there is `test.expect`."),
     LAYER_LIST_PARAM},
    {KEY("finish", post, OBJECT, NULL,
         "Exposure, tone mapping, bloom, motion blur, a fade at the border, and pixel art."),
     .table = &post_settings_table},
    {PARAM(JobKeys, include_dirs, LIST, NULL, "Where `#include` looks, after the folders of -I."),
     .item = &(const Param){.type = PARAM_PATH}, .item_size = sizeof(const char *)},
    {EARLIER_KEY("extends", "Another job's file, whose keys this one overrides.",
                 "{\"type\": \"string\"}")},
    {EARLIER_KEY("cases", "Named sets of overrides, as --set. Each makes a job called NAME@case.",
                 "{\"type\": \"object\", \"additionalProperties\": {\"type\": \"object\"}}")},
    {EARLIER_KEY("matrix", "Paths with lists of values: a case for each combination.",
                 "{\"type\": \"object\", \"additionalProperties\": {\"type\": [\"array\", "
                 "\"null\"], \"minItems\": 1}}")},
    {KEY("test", test, OBJECT, NULL, "The settings of `glbake test`."),
     .table = &test_settings_table},
    {KEY("sheet", sheet, OBJECT, NULL, "The settings of `glbake sheet`."),
     .table = &sheet_settings_table},
    {0},
};

const ParamTable job_table = {
    .name = "job",
    .doc = "A glbake job: what to draw, at what size, and at what times.",
    .params = job_params,
};

// Choosing by `type`, not by anyOf, lets an editor say which key is wrong.
static void define_layers(cJSON *schema) {
    cJSON *layer = cJSON_Parse("{\"type\": \"object\", \"required\": [\"type\"]}");
    cJSON *type = cJSON_AddObjectToObject(cJSON_AddObjectToObject(layer, "properties"), "type");
    cJSON *names = cJSON_AddArrayToObject(type, "enum");
    cJSON *choices = cJSON_AddArrayToObject(layer, "allOf");
    Arena scratch = {0};
    for (size_t i = 0; layer_types[i]; i++) {
        const char *name = layer_types[i]->table->name;
        schema_define(schema, layer_types[i]->table);
        cJSON_AddItemToArray(names, cJSON_CreateString(name));
        cJSON_AddItemToArray(
            choices, cJSON_Parse(arena_format(&scratch,
                                              "{\"if\": {\"properties\": {\"type\": {\"const\": "
                                              "\"%s\"}}}, \"then\": {\"$ref\": \"#/$defs/%s\"}}",
                                              name, name)));
    }
    arena_finish(&scratch);
    cJSON_AddItemToObject(cJSON_GetObjectItem(schema, "$defs"), "layer", layer);
}

cJSON *job_schema_create(void) {
    cJSON *schema = schema_create(&job_table);
    define_layers(schema);
    cJSON_AddItemToObject(
        schema, "anyOf",
        cJSON_Parse("[{\"required\": [\"layers\"]}, {\"required\": [\"extends\"]}, "
                    "{\"required\": [\"test\"], \"properties\": {\"test\": {\"required\": "
                    "[\"expect\"]}}}]"));
    return schema;
}
