#include "suite/record.h"

#include "base/file.h"
#include "base/file_write.h"
#include "base/limits.h"
#include "base/markup.h"
#include "base/path.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <xxhash.h>

#define HEADING "glbake-record "

enum { FORMAT_VERSION = 1, DIGEST_DIGITS = 16 };

static bool is_text(const Source *source) {
    for (size_t i = 0; i < source->size; i++) {
        unsigned char byte = (unsigned char)source->bytes[i];
        if (iscntrl(byte) && !isspace(byte))
            return false;
    }
    return true;
}

// Git and editors add byte order marks and carriage returns, which change no picture.
static uint64_t digest_input(const Source *source) {
    if (!is_text(source))
        return XXH3_64bits(source->bytes, source->size);
    char *plain = memory_zeroed(source->size + 1, 1);
    size_t length = 0;
    for (size_t i = source_text_start(source); i < source->size; i++) {
        if (line_ending_length(source->bytes + i) != 2)
            plain[length++] = source->bytes[i];
    }
    uint64_t digest = XXH3_64bits(plain, length);
    free(plain);
    return digest;
}

static uint64_t digest_file(const char *path) {
    Text contents = {0};
    int error = file_read(path, LIMIT_DATA_FILE_BYTES, &contents);
    uint64_t digest = error ? 0 : XXH3_64bits(contents.data, contents.length);
    text_finish(&contents);
    return digest;
}

static uint64_t digest_more(uint64_t digest, const char *text) {
    return XXH3_64bits_withSeed(text, strlen(text) + 1, digest);
}

// Include folders are left out: the files that they lead to are inputs.
static void digest_options(Record *record, const JobOptions *options, Arena *arena) {
    for (size_t i = 0; i < options->overrides.count; i++) {
        const Override *override = &options->overrides.items[i];
        bool is_setting = override_is_under(override, "test");
        uint64_t *digest = is_setting ? &record->settings : &record->options;
        *digest = digest_more(digest_more(*digest, override->path), override->value);
    }
    for (size_t i = 0; i < options->defines.count; i++)
        record->options =
            digest_more(digest_more(record->options, "-D"), options->defines.items[i]);
    for (size_t i = 0; i < options->uniforms.count; i++) {
        const Override *uniform = &options->uniforms.items[i];
        record->options =
            digest_more(digest_more(record->options, uniform->option), uniform->value);
    }
    for (size_t i = 0; i < options->pictures.count; i++)
        record->options =
            digest_more(digest_more(record->options, "-i"), options->pictures.items[i]);
    if (options->dialect)
        record->options = digest_more(digest_more(record->options, "--dialect"), options->dialect);
    if (options->scale > 0 && options->scale != 1)
        record->options =
            digest_more(record->options, arena_format(arena, "%.17g", options->scale));
}

Record record_of_job(PictureSet goldens, const JobOptions *options, const char *driver,
                     Arena *arena) {
    const Inputs *inputs = &goldens.job->inputs;
    Record record = {.version = GLBAKE_VERSION, .driver = driver};
    digest_options(&record, options, arena);
    for (size_t i = 0; i < inputs->files.count; i++) {
        const Source *source = inputs->files.items[i];
        const char *name = path_between(arena, path_folder(arena, inputs->files.items[0]->identity),
                                        source->identity);
        *LIST_PUSH(arena, &record.inputs) =
            (Digest){digest_input(source), markup_one_line(arena, name), source->path};
    }
    for (size_t i = 0; i < goldens.job->timeline.frame_count; i++) {
        const char *path = pictures_path(goldens, i, GOLDEN_ENDING, arena);
        *LIST_PUSH(arena, &record.goldens) =
            (Digest){digest_file(path), markup_one_line(arena, path_name(path)), path};
    }
    return record;
}

bool digests_equal(const Digests *a, const Digests *b) {
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < a->count; i++)
        equal = a->items[i].value == b->items[i].value;
    return equal;
}

static bool parse_digest(const char *text, uint64_t *value) {
    *value = strtoull(text, NULL, 16);
    return strspn(text, "0123456789abcdef") == DIGEST_DIGITS;
}

static bool parse_named_digest(const char *text, Digest *digest) {
    bool ok = parse_digest(text, &digest->value) && text[DIGEST_DIGITS] == ' ';
    digest->name = ok ? text + DIGEST_DIGITS + 1 : "";
    return ok;
}

static bool parse_line(Record *record, char *line, Arena *arena) {
    const char *key = strsep(&line, " ");
    if (!line)
        return false;
    if (string_equals(key, "input"))
        return parse_named_digest(line, LIST_PUSH(arena, &record->inputs));
    if (string_equals(key, "golden"))
        return parse_named_digest(line, LIST_PUSH(arena, &record->goldens));
    if (string_equals(key, "options"))
        return parse_digest(line, &record->options);
    if (string_equals(key, "settings"))
        return parse_digest(line, &record->settings);
    if (string_equals(key, "version"))
        record->version = line;
    else if (string_equals(key, "driver"))
        record->driver = line;
    else if (string_equals(key, "refreshed-on"))
        record->refreshed_on = line;
    else
        return false;
    return true;
}

static bool parse_record(Record *record, char *text, const char *path, Arena *arena, Diag *diag) {
    text += source_text_start(&(Source){.bytes = text, .size = strlen(text)});
    long format = string_starts_with(text, HEADING) ? strtol(text + strlen(HEADING), NULL, 10) : 0;
    if (format > FORMAT_VERSION)
        return diag_error(diag, (Place){path, 1, 1},
                          "this record is in format version %ld, and this glbake reads up to "
                          "version %d; upgrade glbake",
                          format, FORMAT_VERSION);
    bool ok = format == FORMAT_VERSION;
    int number = 1;
    strsep(&text, "\n");
    for (char *line; ok && (line = strsep(&text, "\n")); number++) {
        line[strcspn(line, "\r")] = '\0';
        ok = !*line || parse_line(record, line, arena);
    }
    if (ok && record->version && record->driver)
        return true;
    diag_warning(diag, (Place){path, number, 1},
                 "the record is damaged, so the goldens count as having none; --update mends it");
    return false;
}

bool record_read(Record *record, PictureSet goldens, Arena *arena, Diag *diag) {
    *record = (Record){0};
    const char *path = arena_format(arena, "%s" RECORD_ENDING, goldens.stem);
    Text contents = {0};
    int error = file_read(path, LIMIT_JOB_BYTES, &contents);
    char *text = text_move(&contents, arena);
    if (error && file_exists(path))
        diag_warning(diag, IN_FILE(path), "cannot read: %s",
                     file_read_failure(arena, error, LIMIT_JOB_BYTES));
    return !error && parse_record(record, text, path, arena, diag);
}

static void format_digests(const char *key, const Digests *digests, Text *out) {
    for (size_t i = 0; i < digests->count; i++)
        text_format(out, "%s %016" PRIx64 " %s\n", key, digests->items[i].value,
                    digests->items[i].name);
}

bool record_write(const Record *record, PictureSet goldens, Diag *diag) {
    Text text = {0};
    text_format(&text, HEADING "%d\nversion %s\ndriver %s\n", FORMAT_VERSION, record->version,
                record->driver);
    if (record->refreshed_on)
        text_format(&text, "refreshed-on %s\n", record->refreshed_on);
    if (record->options)
        text_format(&text, "options %016" PRIx64 "\n", record->options);
    if (record->settings)
        text_format(&text, "settings %016" PRIx64 "\n", record->settings);
    format_digests("input", &record->inputs, &text);
    format_digests("golden", &record->goldens, &text);

    Arena scratch = {0};
    const char *path = arena_format(&scratch, "%s" RECORD_ENDING, goldens.stem);
    bool ok = digest_file(path) == XXH3_64bits(text.data, text.length) ||
              file_write(path, text.data, text.length, diag);
    arena_finish(&scratch);
    text_finish(&text);
    return ok;
}
