#include "base/file.h"
#include "base/file_write.h"
#include "base/path.h"
#include "cli/command.h"
#include "job/template.h"

#include <stdio.h>
#include <string.h>

typedef struct InitOptions {
    const char *folder;
    const char *host;
    bool with_shaders;
} InitOptions;

static const Option init_options[] = {
    {OPTION("output", InitOptions, folder, TEXT, "DIR", "write under DIR (default: here)"),
     .letter = 'o'},
    {OPTION("shaders", InitOptions, with_shaders, FLAG, NULL,
            "also write the built-in shaders, for the job to use and you to edit")},
    {OPTION("host", InitOptions, host, TEXT, "NAME",
            "write a built-in host as hosts/NAME.json, to start your own from")},
    {0},
};

static void list_templates(Arena *arena) {
    Templates templates = templates_list(arena);
    for (size_t i = 0; i < templates.count; i++)
        printf("%-16s %s\n", templates.items[i].name, templates.items[i].description);
}

static bool is_on_disk(const OutputFile *file) {
    Text present = {0};
    bool same = file_read(file->path, file->size, &present) == 0 && present.length == file->size &&
                memcmp(present.data, file->bytes, file->size) == 0;
    text_finish(&present);
    return same;
}

// Nothing is written unless everything can be: a file that differs may hold the user's edits.
static void write_files(OutputFiles files, const char *folder, Arena *arena, Diag *diag) {
    OutputFiles missing = {0};
    for (size_t i = 0; i < files.count; i++) {
        OutputFile *file = &files.items[i];
        file->path = path_join(arena, folder, file->path);
        if (!file_exists(file->path))
            *LIST_PUSH(arena, &missing) = *file;
        else if (!is_on_disk(file))
            diag_error(
                diag, IN_FILE(file->path),
                "it exists and differs, so nothing was written; move it, or choose another -o");
    }
    if (diag->errors || !file_write_together(missing.items, missing.count, diag))
        return;
    for (size_t i = 0; i < files.count; i++)
        puts(files.items[i].path);
}

static ExitStatus run_init(void *parsed, StringList operands, Diag *diag) {
    const InitOptions *options = parsed;
    Arena arena = {0};
    OutputFiles files = {0};
    bool ok = !operands.count ||
              template_gather(&arena, operands.items[0], options->with_shaders, &files, diag);
    ok = ok && (!options->host || template_gather_host(&arena, options->host, &files, diag));
    if (!operands.count && !options->host)
        list_templates(&arena);
    else if (ok)
        write_files(files, options->folder, &arena, diag);
    arena_finish(&arena);
    return exit_status_of(diag);
}

const Command init_command = {
    .name = "init",
    .operands = "[TEMPLATE]",
    .summary = "Write an example job to start from",
    .description = "Write an example as jobs/TEMPLATE.json, with the files that it needs. With no\n"
                   "name, list the examples. A file that is already there is never changed.",
    .groups = (const OptionGroup[]){{"Options", init_options, 0}, {0}},
    .most_operands = 1,
    .defaults = &(const InitOptions){.folder = ""},
    .size = sizeof(InitOptions),
    .run = run_init,
};
