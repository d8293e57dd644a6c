#include "import/preset_chain.h"

#include "base/limits.h"
#include "import/preset_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct Reading {
    Reader *reader;
    Value entries;
    PresetChain *chain;
    Parameters parameters;
    size_t shader_bytes;
    bool has_faults;
} Reading;

static Field field_of(const Value *entry) {
    return (Field){.value = entry, .anchor = entry, .path = entry->key};
}

static const Value *find(const Reading *reading, const char *start, const char *end) {
    return value_named(&reading->entries, arena_format(reading->reader->arena, "%s%s", start, end));
}

// As in RetroArch, what follows the number is passed over.
static double number_or(Reading *reading, const Value *entry, double usual) {
    char *end = NULL;
    double number = entry ? strtod(entry->string, &end) : usual;
    if (entry && (end == entry->string || !isfinite(number)))
        reading->has_faults |= !field_expected(reading->reader->diag, field_of(entry), "a number");
    else if (entry && *end == ',')
        field_warning(reading->reader->diag, field_of(entry),
                      "read as %g, since a decimal mark must be a point, not a comma", number);
    return number;
}

static int choice_or(Reading *reading, const Value *entry, const char *const *choices, int usual) {
    int index = entry ? param_find_choice(choices, entry->string) : usual;
    if (index < 0)
        field_warning(reading->reader->diag, field_of(entry), "ignored, as it is not one of %s",
                      param_list_choices(reading->reader->arena, choices));
    return index < 0 ? usual : index;
}

static bool switch_or(Reading *reading, const Value *entry, bool usual) {
    return choice_or(reading, entry, (const char *const[]){"false", "true", "0", "1", NULL},
                     usual) %
           2;
}

static const char *wrap_of(Reading *reading, const Value *entry) {
    static const char *const theirs[] = {"clamp_to_border", "clamp_to_edge", "repeat",
                                         "mirrored_repeat", NULL};
    static const char *const ours[] = {"border", "clamp", "repeat", "mirror"};
    return ours[choice_or(reading, entry, theirs, 0)];
}

static void read_scale(Reading *reading, const char *number, PresetPass *pass) {
    static const char *const types[] = {"source", "viewport", "absolute", NULL};
    const Value *both = find(reading, "scale_type", number);
    const Value *scale = find(reading, "scale", number);
    for (int axis = 0; axis < 2; axis++) {
        const Value *type = find(reading, axis ? "scale_type_y" : "scale_type_x", number);
        pass->is_scaled |= both || type;
        pass->scale_type[axis] = choice_or(reading, both ? both : type, types, SCALE_SOURCE);
    }
    // With no type, RetroArch reads no scale.
    for (int axis = 0; axis < 2; axis++) {
        const Value *own = scale ? scale : find(reading, axis ? "scale_y" : "scale_x", number);
        pass->scale[axis] = number_or(reading, pass->is_scaled ? own : NULL, 1);
    }
}

// Parameters are shared by all passes.
static bool read_shader(Reading *reading, PresetPass *pass) {
    Arena *arena = reading->reader->arena;
    const Source *file =
        field_read_file(reading->reader, field_of(&pass->path), LIMIT_SHADER_BYTES);
    if (file && (reading->shader_bytes += file->size) > LIMIT_SHADER_BYTES)
        return field_error(reading->reader->diag, field_of(&pass->path),
                           "the preset's shaders add up past the limit of %d MiB",
                           (int)(LIMIT_SHADER_BYTES / MIB));
    LineRun lines;
    if (!file || !source_split_lines(arena, file, false, &lines, reading->reader->diag))
        return false;
    for (SourceLine line; line_run_take(&lines, &line);) {
        Parameter parameter;
        for (Span rest = line.code, word; (word = span_take_token(&rest)).length;)
            name_map_set(arena, &pass->words, word, reading);
        if (parameter_read(&line, "parameter", arena, &parameter) == TRUTH_YES)
            parameters_declare(&reading->parameters, parameter, arena);
    }
    return reading->parameters.list.count <= LIMIT_PRESET_PARAMETERS ||
           field_error(reading->reader->diag, field_of(&pass->path),
                       "the preset's shaders have more parameters than the limit of %d",
                       LIMIT_PRESET_PARAMETERS);
}

static bool read_pass(Reading *reading, int index, const Value *count) {
    Arena *arena = reading->reader->arena;
    const char *number = arena_format(arena, "%d", index);
    const Value *path = find(reading, "shader", number);
    const Value *alias = find(reading, "alias", number);
    if (!path)
        return field_error(reading->reader->diag, field_of(count), "there is no shader%d", index);
    PresetPass pass = {
        .path = preset_path(arena, path),
        .alias = alias && *alias->string ? alias->string : NULL,
        .format = switch_or(reading, find(reading, "float_framebuffer", number), false)  ? "rgba32f"
                  : switch_or(reading, find(reading, "srgb_framebuffer", number), false) ? "srgba8"
                                                                                         : "rgba8",
        .input = {switch_or(reading, find(reading, "filter_linear", number), false),
                  switch_or(reading, find(reading, "mipmap_input", number), false),
                  wrap_of(reading, find(reading, "wrap_mode", number))},
        .frame_modulo = floor(number_or(reading, find(reading, "frame_count_mod", number), 0))};
    read_scale(reading, number, &pass);
    bool ok = read_shader(reading, &pass);
    *LIST_PUSH(arena, &reading->chain->passes) = pass;
    return ok;
}

static bool read_textures(Reading *reading) {
    Arena *arena = reading->reader->arena;
    const Value *list = find(reading, "textures", "");
    StringList names = preset_names(arena, list);
    if (list && names.count > LIMIT_PRESET_TEXTURES)
        return field_error(reading->reader->diag, field_of(list), "there are %zu; the limit is %d",
                           names.count, LIMIT_PRESET_TEXTURES);
    for (size_t i = 0; list && i < names.count; i++) {
        const char *name = names.items[i];
        const Value *path = find(reading, name, "");
        if (!path)
            return field_error(reading->reader->diag, field_of(list),
                               "no line gives the file of %s", name);
        *LIST_PUSH(arena, &reading->chain->textures) =
            (PresetTexture){name,
                            preset_path(arena, path),
                            {switch_or(reading, find(reading, name, "_linear"), true),
                             switch_or(reading, find(reading, name, "_mipmap"), false),
                             wrap_of(reading, find(reading, name, "_wrap_mode"))}};
    }
    return true;
}

static void read_parameters(Reading *reading) {
    for (size_t i = 0; i < reading->parameters.list.count; i++) {
        Parameter parameter = *reading->parameters.list.items[i];
        parameter.initial =
            number_or(reading, find(reading, parameter.name, ""), parameter.initial);
        *LIST_PUSH(reading->reader->arena, &reading->chain->parameters) = parameter;
    }
}

bool preset_chain_read(Reader *reader, const Source *file, PresetChain *chain) {
    Reading reading = {.reader = reader, .chain = chain};
    if (!preset_file_read(reader, file, &reading.entries))
        return false;
    const Value *count = find(&reading, "shaders", "");
    if (!count)
        return diag_error(reader->diag, IN_FILE(file->path), "a preset needs \"shaders = COUNT\"");
    double passes = number_or(&reading, count, 0);
    if (!(passes >= 1 && passes < LIMIT_PASSES))
        return !reading.has_faults &&
               field_error(reader->diag, field_of(count), "a preset has from 1 to %d shaders",
                           LIMIT_PASSES - 1);
    bool ok = true;
    for (int i = 0; ok && i < (int)passes; i++)
        ok = read_pass(&reading, i, count);
    read_parameters(&reading);
    double feedback = number_or(&reading, find(&reading, "feedback_pass", ""), -1);
    chain->feedback_pass = feedback >= 0 && feedback < floor(passes) ? (int)feedback : -1;
    return ok && read_textures(&reading) && !reading.has_faults;
}
