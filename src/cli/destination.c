#include "cli/destination.h"

#include "base/file.h"
#include "base/limits.h"
#include "base/path.h"

#include <stdlib.h>
#include <string.h>

enum { USUAL_DIGITS = 4, MOST_DIGITS = 20 };

// Reads the one %d or %0Nd of a file's name; "%%" is a percent sign. The name never goes to printf.
// Returns how many numbers it has.
static int parse_pattern(const char *name, Destination *destination, Arena *arena) {
    Text part = {0};
    int numbers = 0;
    while (*name) {
        size_t digits = *name == '%' ? strspn(name + 1, "0123456789") : 0;
        if (*name == '%' && digits <= 3 && name[digits + 1] == 'd') {
            destination->digits = digits ? (int)strtol(name + 1, NULL, 10) : 0;
            destination->prefix = text_move(&part, arena);
            numbers++;
            name += digits + 2;
        } else {
            text_append(&part, name, 1);
            name += string_starts_with(name, "%%") ? 2 : 1;
        }
    }
    destination->suffix = text_move(&part, arena);
    return numbers;
}

static Destination into_folder(const char *folder, const char *name, bool is_still, Arena *arena) {
    if (is_still)
        return (Destination){.kind = TO_FILE,
                             .path = path_join(arena, folder, arena_format(arena, "%s.png", name))};
    return (Destination){TO_NUMBERED_FILES, *name ? path_join(arena, folder, name) : folder, "",
                         ".png", USUAL_DIGITS};
}

// Such as .jpg or .mp4, but not the ".2" of a folder called "take.2".
static bool names_other_format(const char *path) {
    static const char *const extensions[] = {".jpg", ".jpeg", ".gif", ".webp", ".bmp",  ".tga",
                                             ".tif", ".tiff", ".exr", ".mp4",  ".webm", ".mov",
                                             ".mkv", ".avi",  ".raw", ".rgba", ".json"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (path_has_extension(path, extensions[i]))
            return true;
    }
    return false;
}

bool destination_check_kind(const char *path, Diag *diag) {
    return path_has_extension(path, ".png") || path_has_extension(path, ".apng") ||
           !file_holds_other(path, "\x89PNG") ||
           diag_error(diag, IN_FILE(path),
                      "this is no PNG, so it is not overwritten; choose another -o");
}

static bool choose_named(Destination *destination, const Job *job, DestinationRequest request,
                         int numbers, Arena *arena, Diag *diag) {
    const char *output = request.output;
    if (request.has_siblings)
        return diag_error(diag, NOWHERE,
                          "-o %s cannot hold several cases; give a folder, or pick one with --case",
                          output);
    if (numbers > 1 || destination->digits > MOST_DIGITS)
        return diag_error(diag, NOWHERE, "-o %s: a pattern takes one %%d, of up to %d digits",
                          output, MOST_DIGITS);
    destination->kind = numbers                               ? TO_NUMBERED_FILES
                        : path_has_extension(output, ".apng") ? TO_ANIMATION
                                                              : TO_FILE;
    destination->path = numbers ? path_folder(arena, output) : output;
    if (destination->kind != TO_FILE || request.is_still)
        return destination_check_kind(output, diag);
    const char *stem = path_without_extension(arena, output);
    return diag_error(diag, NOWHERE,
                      "%s is a sequence of %zu frame%s, and -o %s is one picture; use -o %s/, "
                      "-o '%s_%%04d.png', -o %s.apng or --frame I",
                      job->path, job->timeline.frame_count, plural(job->timeline.frame_count),
                      output, stem, stem, stem);
}

bool destination_choose(Destination *destination, const Job *job, DestinationRequest request,
                        Arena *arena, Diag *diag) {
    const char *output = request.output;
    *destination = (Destination){.kind = TO_STANDARD_OUTPUT};
    if (string_equals(output, "-"))
        return true;
    if (output && *path_name(output) && !file_is_folder(output)) {
        if (names_other_format(output))
            return diag_error(diag, NOWHERE,
                              "-o %s: glbake writes .png and .apng; for other formats, pipe "
                              "--raw -o - into ffmpeg",
                              output);
        int numbers = parse_pattern(path_name(output), destination, arena);
        if (numbers || path_has_extension(output, ".png") || path_has_extension(output, ".apng") ||
            file_exists(output))
            return choose_named(destination, job, request, numbers, arena, diag);
    }
    bool needs_name = !output || request.is_still || request.has_siblings;
    if (needs_name && !request.is_still && path_is_only_dots(job->name))
        return diag_error(diag, IN_FILE(job->path),
                          "a name of dots alone cannot name a folder of frames; rename the file");
    *destination =
        into_folder(output ? output : "", needs_name ? job->name : "", request.is_still, arena);
    return true;
}

const char *destination_frame_path(const Destination *destination, size_t number, Arena *arena) {
    if (destination->kind != TO_NUMBERED_FILES)
        return destination->path;
    return path_join(arena, destination->path,
                     arena_format(arena, "%s%0*zu%s", destination->prefix, destination->digits,
                                  number, destination->suffix));
}

StringList destination_find_frames(const Destination *destination, const InputSet *spared,
                                   size_t first_number, Arena *arena) {
    StringList names = {0};
    StringList found = {0};
    file_list_folder(arena, destination->path, &names);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (!string_starts_with(name, destination->prefix))
            continue;
        // A file is a frame only if that frame would get exactly its name.
        size_t number = strtoul(name + strlen(destination->prefix), NULL, 10);
        const char *path = destination_frame_path(destination, number, arena);
        if (number >= first_number && number < LIMIT_FRAMES &&
            string_equals(path_name(path), name) && !file_is_folder(path) &&
            !input_set_has(spared, path))
            *LIST_PUSH(arena, &found) = path;
    }
    return found;
}
