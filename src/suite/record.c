#include "suite/record.h"

#include "base/file.h"
#include "base/file_write.h"
#include "base/limits.h"
#include "base/markup.h"
#include "base/path.h"
#include "image/decode.h"
#include "suite/digest.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define HEADING "glbake-record "

enum { DIGEST_DIGITS = 16 };

Record record_of_job(const Job *job, const JobOptions *options, Arena *arena) {
    const Inputs *inputs = &job->inputs;
    Record record = {.format = RECORD_FORMAT,
                     .is_sealed = true,
                     .is_discovered = options->is_discovered,
                     .version = GLBAKE_VERSION,
                     .build = digest_of_build,
                     .references = inputs->references,
                     .options = digest_options(options),
                     .settings = digest_settings(options)};
    for (size_t i = 0; i < inputs->files.count; i++) {
        const Source *source = inputs->files.items[i];
        const char *name = path_between(arena, path_folder(arena, inputs->files.items[0]->identity),
                                        source->identity);
        *LIST_PUSH(arena, &record.inputs) = (Digest){.value = digest_input(source),
                                                     .name = markup_one_line(arena, name),
                                                     .path = arena_string(arena, source->path)};
    }
    return record;
}

static uint64_t pixels_of_file(const char *path) {
    Diag reported_elsewhere = {0};
    Image picture;
    inputs_announce(path);
    uint64_t digest = image_load(path, &picture, &reported_elsewhere) ? digest_pixels(&picture) : 0;
    image_finish(&picture);
    diag_finish(&reported_elsewhere);
    return digest;
}

Digests record_goldens(PictureSet goldens, const uint64_t *pixels, const Record *then,
                       Arena *arena) {
    Digests digests = {0};
    for (size_t i = 0; i < goldens.job->timeline.frame_count; i++) {
        const char *path = pictures_path(goldens, i, GOLDEN_ENDING, arena);
        const Digest *old =
            then->is_sealed && i < then->goldens.count ? &then->goldens.items[i] : &(Digest){0};
        Digest now = {pixels ? pixels[i] : 0, digest_file(path),
                      markup_one_line(arena, path_name(path)), path};
        if (!now.value && now.file)
            now.value = now.file == old->file ? old->value : pixels_of_file(path);
        // Recompressing a golden is no reason to rewrite its record.
        if (now.value && now.value == old->value)
            now.file = old->file;
        *LIST_PUSH(arena, &digests) = now;
    }
    return digests;
}

bool digest_equals(const Digest *a, const Digest *b) {
    return a->value && b->value ? a->value == b->value : a->file && a->file == b->file;
}

bool digests_equal(const Digests *a, const Digests *b) {
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < a->count; i++)
        equal = digest_equals(&a->items[i], &b->items[i]);
    return equal;
}

bool record_lists(const Record *record, const char *path) {
    Arena scratch = {0};
    const char *name = markup_one_line(&scratch, path_name(path));
    const Digests *goldens = &record->goldens;
    size_t frame = goldens->count > 1 ? strtoul(name, NULL, 10) : 0;
    const Digest *listed = frame < goldens->count ? &goldens->items[frame] : NULL;
    bool is_listed = listed && string_equals(listed->name, name) &&
                     (digest_equals(listed, &(Digest){.file = digest_file(path)}) ||
                      digest_equals(listed, &(Digest){.value = pixels_of_file(path)}));
    arena_finish(&scratch);
    return is_listed;
}

static void format_body(const Record *record, Text *out) {
    text_format(out, "%s %s\nversion %s\nbuild %016" PRIx64 "\ndriver %s\n",
                record->is_discovered ? "discovered" : "job", record->job, record->version,
                record->build, record->driver);
    if (record->refreshed_on)
        text_format(out, "refreshed-on %s\n", record->refreshed_on);
    if (record->is_inexact)
        text_add(out, "match inexact\n");
    if (record->options)
        text_format(out, "options %016" PRIx64 "\n", record->options);
    if (record->settings)
        text_format(out, "settings %016" PRIx64 "\n", record->settings);
    text_format(out, "references %016" PRIx64 "\n", record->references);
    for (size_t i = 0; i < record->inputs.count; i++)
        text_format(out, "input %016" PRIx64 " %s\n", record->inputs.items[i].value,
                    record->inputs.items[i].name);
    for (size_t i = 0; i < record->goldens.count; i++) {
        const Digest *golden = &record->goldens.items[i];
        text_format(out, "golden %016" PRIx64 " %016" PRIx64 " %s\n", golden->value, golden->file,
                    golden->name);
    }
}

// Any two changes to a record both change this, so Git will not merge them.
static uint64_t seal_of(const Record *record) {
    Text body = {0};
    format_body(record, &body);
    uint64_t seal = digest_bytes(body.data, body.length);
    text_finish(&body);
    return seal;
}

// Moves `text` past the digest, and the space that follows unless the line ends there.
static bool parse_digest(char **text, uint64_t *value) {
    const char *word = *text ? strsep(text, " ") : "";
    *value = strtoull(word, NULL, 16);
    return strlen(word) == DIGEST_DIGITS && strspn(word, "0123456789abcdef") == DIGEST_DIGITS;
}

static bool parse_file(char *text, bool has_value, bool has_file, Digest *digest) {
    bool ok = (!has_value || parse_digest(&text, &digest->value)) &&
              (!has_file || parse_digest(&text, &digest->file)) && text;
    digest->name = ok ? text : "";
    return ok;
}

static bool parse_line(Record *record, uint64_t *seal, char *line, Arena *arena) {
    const char *key = strsep(&line, " ");
    if (!line)
        return false;
    if (string_equals(key, "input"))
        return parse_file(line, true, false, LIST_PUSH(arena, &record->inputs));
    if (string_equals(key, "golden"))
        return parse_file(line, record->format > 1, true, LIST_PUSH(arena, &record->goldens));
    record->is_discovered |= string_equals(key, "discovered");
    record->is_inexact |= string_equals(key, "match");
    const struct {
        const char *key, **text;
        uint64_t *digest;
    } members[] = {
        {"seal", .digest = seal},
        {"job", .text = &record->job},
        {"discovered", .text = &record->job},
        {"version", .text = &record->version},
        {"build", .digest = &record->build},
        {"driver", .text = &record->driver},
        {"refreshed-on", .text = &record->refreshed_on},
        {"options", .digest = &record->options},
        {"settings", .digest = &record->settings},
        {"references", .digest = &record->references},
    };
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        if (!string_equals(key, members[i].key))
            continue;
        if (members[i].text)
            *members[i].text = line;
        return members[i].text || parse_digest(&line, members[i].digest);
    }
    return string_equals(key, "match");
}

// Without its ending, or any blanks before that.
static char *take_line(char **text) {
    char *line = *text;
    size_t length = strcspn(line, "\r\n");
    *text += length + line_ending_length(line + length);
    while (length && strchr(" \t", line[length - 1]))
        length--;
    line[length] = '\0';
    return line;
}

static bool parse_record(Record *record, char *text, const char *path, Arena *arena, Diag *diag) {
    text += source_text_start(&(Source){.bytes = text, .size = strlen(text)});
    long format = string_starts_with(text, HEADING) ? strtol(text + strlen(HEADING), NULL, 10) : 0;
    if (format > RECORD_FORMAT)
        return diag_error(diag, (Place){path, 1, 1},
                          "this record is in format version %ld, and this glbake reads up to "
                          "version %d; upgrade glbake",
                          format, RECORD_FORMAT);
    bool ok = format >= 1;
    record->format = ok ? (int)format : 0;
    uint64_t seal = 0;
    int number = 1;
    take_line(&text);
    for (; ok && *text; number++) {
        char *line = take_line(&text);
        ok = !*line || parse_line(record, &seal, line, arena);
    }
    if (ok && record->version && record->driver && record->inputs.count) {
        record->is_sealed = format > 1 && record->job && seal == seal_of(record);
        return true;
    }
    diag_warning(diag, (Place){path, number, 1},
                 "the record is damaged, so the goldens count as having none; --update mends it");
    return false;
}

bool record_read(Record *record, const char *stem, Arena *arena, Diag *diag) {
    *record = (Record){0};
    const char *path = arena_format(arena, "%s" RECORD_ENDING, stem);
    Text contents = {0};
    inputs_announce(path);
    int error = file_read(path, LIMIT_RECORD_BYTES, &contents);
    char *text = text_move(&contents, arena);
    if (error && file_exists(path))
        diag_warning(diag, IN_FILE(path), "cannot read: %s",
                     file_read_failure(arena, error, LIMIT_RECORD_BYTES));
    bool ok = !error && parse_record(record, text, path, arena, diag);
    if (!ok)
        *record = (Record){0};
    return ok;
}

bool record_write(const Record *record, const char *stem, Diag *diag) {
    Text text = {0};
    text_format(&text, HEADING "%d\nseal %016" PRIx64 "\n", RECORD_FORMAT, seal_of(record));
    format_body(record, &text);
    Arena scratch = {0};
    const char *path = arena_format(&scratch, "%s" RECORD_ENDING, stem);
    bool ok = digest_file(path) == digest_bytes(text.data, text.length) ||
              file_write(path, text.data, text.length, diag);
    arena_finish(&scratch);
    text_finish(&text);
    return ok;
}
