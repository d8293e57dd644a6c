#include "base/machine.h"
#include "base/path.h"
#include "cli/common_options.h"
#include "cli/print.h"
#include "cli/show.h"
#include "sheet/export.h"
#include "sheet/fit.h"
#include "sheet/gather.h"
#include "sheet/layout.h"
#include "sheet/maps.h"
#include "sheet/page.h"
#include "sheet/plan.h"

#include <string.h>

typedef struct SheetOptions {
    JobOptions job;
    DriverOptions driver;
    ExportSettings export;
    unsigned atlas;
    bool show;
} SheetOptions;

static const char *parse_atlas(Arena *arena, const char *text, void *out) {
    int kind = param_find_choice(atlas_kind_names, text);
    if (kind < 0)
        return param_list_choices(arena, atlas_kind_names);
    *(unsigned *)out |= 1U << kind;
    return NULL;
}

static const char *pivot_to_json(Arena *arena, const char *text) {
    size_t length = strcspn(text, ",");
    double x = 0;
    double y = 0;
    return text[length] && string_to_number(arena_copy(arena, text, length), &x) &&
                   string_to_number(text + length + 1, &y)
               ? arena_format(arena, "[%.17g, %.17g]", x, y)
               : NULL;
}

static const char *maps_to_json(Arena *arena, const char *text) {
    cJSON *list = cJSON_CreateArray();
    char *rest = arena_string(arena, text);
    for (const char *name; (name = strsep(&rest, ","));)
        cJSON_AddItemToArray(list, cJSON_CreateString(name));
    char *printed = memory_require(cJSON_PrintUnformatted(list));
    const char *json = arena_string(arena, printed);
    cJSON_free(printed);
    cJSON_Delete(list);
    return json;
}

// Defines the `parse` of a flag that stands for --set sheet.KEY=VALUE.
#define SWITCH_PARSER(name, key, value)                                                            \
    static const char *name(Arena *arena, const char *text, void *out) {                           \
        (void)text;                                                                                \
        *LIST_PUSH(arena, (Overrides *)out) = (Override){"sheet." key, value, "--" key};           \
        return NULL;                                                                               \
    }

SWITCH_PARSER(parse_pack, "pack", "true")
SWITCH_PARSER(parse_grid, "pack", "false")
SWITCH_PARSER(parse_pot, "pot", "true")
SWITCH_PARSER(parse_fill, "fill", "true")
SWITCH_PARSER(parse_fit, "fit", "true")
SWITCH_PARSER(parse_loop, "loop", "true")
SWITCH_PARSER(parse_no_loop, "loop", "false")

#define SWITCH(name, parser, description)                                                          \
    OPTION(name, SheetOptions, job.overrides, CUSTOM, NULL, description), .parse = (parser)
#define SETTING(name, key, argument_name, description)                                             \
    OPTION(name, SheetOptions, job.overrides, OVERRIDE, argument_name, description),               \
        .job_key = "sheet." key

static const Option output_options[] = {
    {OPTION("output", SheetOptions, export.path, TEXT, "OUT.png",
            "the sheet, as .png or .webp (default: the first job's NAME.png)"),
     .letter = 'o'},
    {OPTION("atlas", SheetOptions, atlas, CUSTOM, "FORMAT",
            "json (default), phaser, aseprite, godot, godot3, love, cocos, libgdx or css"),
     .parse = parse_atlas},
    {SETTING("maps", "maps", "LIST", "also write maps: any of normal,motion,emissive,six-way"),
     .to_json = maps_to_json},
    {SETTING("alpha", "alpha", "FORM", "straight (default), premultiplied or split")},
    {SETTING("filter", "filter", "KIND", "linear, or nearest (default for pixel art)")},
    {OPTION("preview", SheetOptions, export.preview, TEXT, "FILE.html",
            "also write a page that plays the sheet")},
    {OPTION("contact", SheetOptions, export.contact, TEXT, "FILE.png",
            "also write a few moments over dark and light")},
    {OPTION("compression", SheetOptions, export.compression, CHOICE, "KIND",
            "fast (default) or small"),
     .choices = compression_names},
    {OPTION("threads", SheetOptions, export.threads, INT, "N",
            "threads that draw and encode (default: one a core)"),
     .letter = 'j', .min = 1, .max = 1024},
    {WATCH_OPTION(SheetOptions, export.is_watched)},
    {OPTION("show", SheetOptions, show, FLAG, NULL, "also show the first page in the terminal")},
    {0},
};

static const Option layout_options[] = {
    {SWITCH("grid", parse_grid, "whole frames, row by row (default)")},
    {SETTING("columns", "columns", "N", "frames in a row (default: as near square as can be)")},
    {SWITCH("pack", parse_pack, "trim frames, store equal ones once, and pack them")},
    {SETTING("padding", "padding", "N", "pixels between frames (default: 2 if packed, else 0)")},
    {SETTING("extrude", "extrude", "N", "repeat frames' edges (default: 1 if packed, else 0)")},
    {SETTING("max-size", "max_size", "N", "the longest side of a page; the rest spills to more")},
    {SWITCH("pot", parse_pot, "make each side of a page a power of two")},
    {SWITCH("fill", parse_fill, "grow cells to divide the page evenly, as Unity needs")},
    {0},
};

static const Option animation_options[] = {
    {SETTING("resample", "resample", "N", "the whole effect in N frames, keeping its length")},
    {SWITCH("fit", parse_fit, "frame it as large as it will go, and print the camera")},
    {SETTING("variants", "variants", "N", "each job with N successive seeds, as NAME-SEED")},
    {SWITCH("loop", parse_loop, "tell the engine to repeat the animations")},
    {SWITCH("no-loop", parse_no_loop, "tell it to play them once (default)")},
    {SETTING("pivot", "pivot", "X,Y", "frames' origin, from the top left (default 0.5,0.5)"),
     .to_json = pivot_to_json},
    {0},
};

static bool check_usage(const ExportSettings *export, Diag *diag) {
    if (export->path && !path_has_extension(export->path, ".png") && !page_is_webp(export->path))
        return diag_error(
            diag, NOWHERE,
            "-o %s: a sheet is a .png or .webp file, and its atlas is written beside it",
            export->path);
    if (export->contact && !path_has_extension(export->contact, ".png"))
        return diag_error(diag, NOWHERE, "--contact %s: a contact sheet is a .png file",
                          export->contact);
    return !export->preview || path_has_extension(export->preview, ".html") ||
           path_has_extension(export->preview, ".htm") ||
           diag_error(diag, NOWHERE, "--preview %s: a preview is an .html file", export->preview);
}

static bool prepare(Sheet *sheet, SheetOptions *options, StringList operands, Diag *diag) {
    ExportSettings *export = &options->export;
    if (!check_usage(export, diag) || !sheet_plan(sheet, operands, &options->job, diag))
        return false;
    const Clip *first = &sheet->clips.items[0];
    if (!export->path)
        export->path =
            arena_format(&sheet->arena, "%s.png", first->file ? first->file->name : first->name);
    if (!export->threads)
        export->threads = machine_cores();
    if (options->atlas)
        sheet->settings.atlas = options->atlas;
    return sheet_check_maps(sheet, diag) && sheet_lay_out_early(sheet, diag) &&
           sheet_check_export(sheet, export, diag);
}

static void count_frame(void *progress) {
    progress_advance(progress);
}

static bool draw(Sheet *sheet, const SheetOptions *options, Diag *diag) {
    RenderContext render_context = render_context_from_options(&options->driver);
    Progress progress;
    progress_init(&progress, path_name(options->export.path), "frames", sheet->frame_count);
    SheetDrawing drawing = {&render_context, options->export.threads, count_frame, &progress};
    bool ok = sheet_fit(sheet, &drawing, diag) && sheet_gather(sheet, &drawing, diag);
    progress_hide(&progress);
    render_context_leave(&render_context);
    return ok;
}

static void print_grid(const PageGrid *grid) {
    printf(" (%d column%s, %d row%s, cells of %d x %d", grid->columns,
           plural((size_t)grid->columns), grid->rows, plural((size_t)grid->rows), grid->cell_width,
           grid->cell_height);
    if (grid->spacing)
        printf(", margin %d, spacing %d", grid->margin, grid->spacing);
    putchar(')');
}

static void print_results(const Sheet *sheet, const OutputFiles *files) {
    for (size_t i = 0; i < sheet->clips.count; i++) {
        if (sheet->clips.items[i].fitted_keys)
            printf("%s: %s\n", sheet->clips.items[i].job_name, sheet->clips.items[i].fitted_keys);
    }
    for (size_t i = 0; i < sheet->pages.count; i++) {
        const Page *page = &sheet->pages.items[i];
        printf("%s: %d x %d, %d%% full", files->items[i].path, page->width, page->height,
               (int)(page->fill * 100 + 1e-6));
        if (page->grid.columns)
            print_grid(&page->grid);
        putchar('\n');
    }
    unsigned maps = maps_drawn(&sheet->settings);
    if (maps & 1U << CHANNEL_MOTION)
        printf("motionScale: %d\n", sheet->motion_scale);
    if (maps & 1U << CHANNEL_EMISSIVE)
        printf("emissiveScale: %d\n", sheet->emissive_scale);
}

static ExitStatus run_sheet(void *parsed, StringList operands, Diag *diag) {
    SheetOptions *options = parsed;
    Sheet sheet = {0};
    OutputFiles files = {0};
    if (prepare(&sheet, options, operands, diag) && draw(&sheet, options, diag) &&
        sheet_lay_out(&sheet, diag) && sheet_export(&sheet, &options->export, &files, diag))
        print_results(&sheet, &files);
    if (options->show && !diag->errors)
        show_file(&files.items[0], sheet.settings.alpha != SHEET_STRAIGHT, diag);
    sheet_finish(&sheet);
    return exit_status_of(diag);
}

const Command sheet_command = {
    .name = "sheet",
    .operands = "JOB...",
    .summary = "Render jobs into a spritesheet and its atlas file",
    .description = "Render jobs into a spritesheet and its atlas file. A folder of PNG frames may\n"
                   "stand where a job does. Options override each job's \"sheet\" object.",
    .groups = (const OptionGroup[]){{"Output", output_options, 0},
                                    {"Layout", layout_options, 0},
                                    {"Animations", animation_options, 0},
                                    {"Job", job_options, offsetof(SheetOptions, job)},
                                    {"Driver", driver_options, offsetof(SheetOptions, driver)},
                                    {0}},
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .defaults = &(const SheetOptions){.driver = DRIVER_DEFAULTS},
    .size = sizeof(SheetOptions),
    .run = run_sheet,
};
