#include "job/test_settings.h"

#include "base/limits.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

enum { MOST_RECTANGLES = 1024, LONGEST_DRIVER_NAME = 40 };

static const Param probe_params[] = {
    {PARAM(Probe, at, INT, NULL, "The pixel, from the top left."), .width = 2, .unit = "pixels",
     .flags = PARAM_REQUIRED, .max = LIMIT_PICTURE_SIDE},
    {PARAM(Probe, color, COLOR, NULL, "What it must be, within `tolerance`."),
     .flags = PARAM_REQUIRED},
    {PARAM(Probe, frame, INT, "0", "The frame to look at."), .max = LIMIT_FRAMES},
    {0},
};

static bool keep_probe_place(Reader *reader, Field object, void *out) {
    (void)reader;
    ((Probe *)out)->field = object;
    return true;
}

static const ParamTable probe_table = {
    .name = "probe",
    .doc = "A pixel whose colour is known without a golden.",
    .params = probe_params,
    .check = keep_probe_place,
};

#define COMPARE_KEY(member, kind, default_json, description)                                       \
    .key = #member, .type = PARAM_##kind, .offset = offsetof(TestSettings, compare.member),        \
    .fallback = (default_json), .doc = (description)

static const Param test_params[] = {
    {COMPARE_KEY(
         tolerance, NUMBER, "2",
         "A pixel differs when one of its channels is further than this from the golden's."),
     .unit = "8-bit levels", .max = 255},
    {COMPARE_KEY(max_pixels, INT, "0", "How many pixels of a frame may differ."), .max = INT_MAX},
    {COMPARE_KEY(shift, INT, "0", "A pixel may match a neighbour this near."), .unit = "pixels",
     .max = COMPARE_MOST_SHIFT},
    {COMPARE_KEY(ignore, LIST, NULL, "Rectangles that are not compared, each `[x, y, w, h]`."),
     .item = &(const Param){.type = PARAM_INT, .width = 4, .max = LIMIT_PICTURE_SIDE},
     .item_size = sizeof(PixelRect), .max = MOST_RECTANGLES},
    {COMPARE_KEY(max_flip, NUMBER, NULL,
                 "Judge by the mean FLIP error instead, which may be at most this."),
     .max = 1},
    {PARAM(TestSettings, probes, LIST, NULL, "Pixels that must have a given colour."),
     PARAM_OF_OBJECTS(Probe, &probe_table)},
    {PARAM(TestSettings, golden, SWITCH, "true", "With `false`, the probes alone judge the job.")},
    {PARAM(TestSettings, bit_depth, INT, NULL,
           "8 or 16 bits a channel. By default, the depth of the goldens; 8 for new ones."),
     .min = 8, .max = 16},
    {PARAM(TestSettings, drivers, LIST, NULL,
           "Drivers that keep goldens of their own, each named by a part of its fingerprint, "
           "such as `softpipe` or `Mesa 26`."),
     .item = &(const Param){.type = PARAM_TEXT}, .item_size = sizeof(const char *)},
    {0},
};

static bool is_driver_name(const char *name) {
    bool ok = *name && strlen(name) <= LONGEST_DRIVER_NAME;
    for (; *name; name++)
        ok &= isalnum((unsigned char)*name) || strchr(" ._-", *name);
    return ok;
}

static bool check_test(Reader *reader, Field object, void *out) {
    TestSettings *test = out;
    Arena *arena = reader->arena;
    bool ok = true;
    if (!field_has(object, "max_flip"))
        test->compare.max_flip = COMPARE_NO_FLIP;
    if (test->bit_depth % 8)
        ok = field_expected(reader->diag, field_member(arena, object, "bit_depth"), "8 or 16");
    if (!test->golden && !test->probes.count)
        ok = field_error(reader->diag, field_member(arena, object, "golden"),
                         "with no golden and no \"probes\", nothing would judge the job");
    for (uint32_t i = 0; i < test->drivers.count; i++) {
        if (!is_driver_name(test->drivers.items[i]))
            ok = field_error(reader->diag,
                             field_item(arena, field_member(arena, object, "drivers"), i),
                             "a driver's name goes into file names, so it is 1 to %d letters, "
                             "digits, spaces, dots, hyphens and underscores",
                             LONGEST_DRIVER_NAME);
    }
    return ok;
}

const ParamTable test_settings_table = {
    .name = "test",
    .doc = "How `glbake test` judges the job.",
    .params = test_params,
    .check = check_test,
};
