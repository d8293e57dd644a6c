#include "base/file.h"
#include "base/limits.h"
#include "cli/command.h"
#include "cli/destination.h"
#include "cli/print.h"
#include "compare/compare_files.h"
#include "compare/comparison_json.h"
#include "image/png_write.h"

#include <limits.h>
#include <math.h>
#include <string.h>

typedef LIST(PixelRect) RectList;

typedef struct DiffOptions {
    CompareSettings compare;
    RectList ignore;
    const char *output;
    bool json;
} DiffOptions;

static const char *parse_rect(Arena *arena, const char *text, void *out) {
    int parts[4];
    char *rest = arena_string(arena, text);
    for (int i = 0; i < 4; i++) {
        const char *part = strsep(&rest, ",");
        double number = 0;
        if (!part || !string_to_number(part + strspn(part, " "), &number) || number < 0 ||
            number > LIMIT_PICTURE_SIDE || number != floor(number) || (i == 3 && rest))
            return arena_format(arena, "X,Y,W,H: four whole numbers from 0 to %d",
                                LIMIT_PICTURE_SIDE);
        parts[i] = (int)number;
    }
    *LIST_PUSH(arena, (RectList *)out) = (PixelRect){parts[0], parts[1], parts[2], parts[3]};
    return NULL;
}

static const Option diff_options[] = {
    {OPTION("tolerance", DiffOptions, compare.tolerance, NUMBER, "LEVELS",
            "how far a channel may be off, of 255 (default 2)"),
     .max = 255},
    {OPTION("max-pixels", DiffOptions, compare.max_pixels, INT, "N",
            "how many pixels may be further off (default 0)"),
     .max = INT_MAX},
    {OPTION("shift", DiffOptions, compare.shift, INT, "PIXELS",
            "a pixel may match a neighbour this near"),
     .max = COMPARE_MOST_SHIFT},
    {OPTION("ignore", DiffOptions, ignore, CUSTOM, "X,Y,W,H", "leave a rectangle out; repeatable"),
     .parse = parse_rect},
    {OPTION("max-flip", DiffOptions, compare.max_flip, NUMBER, "MEAN",
            "judge by the mean FLIP error instead, 0 to 1"),
     .max = 1},
    {OPTION("output", DiffOptions, output, TEXT, "DIFF.png", "write a picture of the differences"),
     .letter = 'o'},
    {OPTION("json", DiffOptions, json, FLAG, NULL, "print one JSON document")},
    {0},
};

static bool check_output(const char *output, StringList operands, Diag *diag) {
    if (string_equals(output, "-"))
        return diag_error(diag, NOWHERE, "-o: the result goes to standard output; name a file");
    if (file_is_same_place(output, operands.items[0]) ||
        file_is_same_place(output, operands.items[1]))
        return diag_error(
            diag, IN_FILE(output),
            "this picture is being compared, so it is not overwritten; choose another -o");
    return !output || destination_check_kind(output, diag);
}

static bool check_compared(const Comparison *comparison, const CompareSettings *settings,
                           Diag *diag) {
    const int *size = comparison->expected_size;
    return !comparison->same_size || !compare_ignores_all(settings, size[0], size[1]) ||
           diag_error(diag, NOWHERE, "--ignore covers the whole %d x %d picture", size[0], size[1]);
}

static void print_text(const Comparison *comparison, const CompareSettings *settings) {
    Arena scratch = {0};
    printf("%s: %s\n", comparison->match ? "match" : "different",
           comparison_describe(&scratch, comparison, settings));
    if (!comparison->match && comparison->same_size && comparison->has_flip)
        printf("would match with --max-flip %g\n", compare_passing_flip(comparison->flip));
    else if (!comparison->match && comparison->same_size)
        printf("would match with --tolerance %g or --max-pixels %zu\n",
               compare_passing_tolerance(comparison->max), comparison->pixels);
    arena_finish(&scratch);
}

static ExitStatus run_diff(void *parsed, StringList operands, Diag *diag) {
    DiffOptions *options = parsed;
    options->compare.ignore.items = options->ignore.items;
    options->compare.ignore.count = options->ignore.count;
    Comparison comparison;
    Image diff = {0};
    bool ok = check_output(options->output, operands, diag) &&
              compare_files(operands.items[0], operands.items[1], &options->compare, &comparison,
                            options->output ? &diff : NULL, diag) &&
              check_compared(&comparison, &options->compare, diag) &&
              (!options->output || image_save_png(&diff, COMPRESSION_FAST, options->output, diag));
    image_finish(&diff);
    if (options->json) {
        cJSON *document = cJSON_CreateObject();
        if (ok)
            comparison_add_to_json(&comparison, document);
        else
            cJSON_AddFalseToObject(document, "match");
        cJSON_AddItemToObject(document, "diagnostics", diag_to_json(diag));
        print_json(document);
    } else if (ok) {
        print_text(&comparison, &options->compare);
    }
    return !ok ? exit_status_of(diag) : comparison.match ? EXIT_DONE : EXIT_DIFFERENT;
}

const Command diff_command = {
    .name = "diff",
    .operands = "A.png B.png",
    .summary = "Compare two pictures",
    .description = "Compare two pictures, channel by channel as stored. It needs no GL.\n"
                   "The status is 0 if they match, and 1 if they differ.",
    .groups = (const OptionGroup[]){{"Options", diff_options, 0}, {0}},
    .least_operands = 2,
    .most_operands = 2,
    .defaults = &(const DiffOptions){.compare = COMPARE_DEFAULTS},
    .size = sizeof(DiffOptions),
    .run = run_diff,
};
