// The input is something that a program wrote for glbake to read. Its first character tells what:
// "g" a record or a shard's result, "{" the JSON of a shard's result, a digit Git's list of a
// commit's files, and any other ffprobe's report on a video.
#include "fuzz.h"
#include "quiet.h"
#include "scratch.h"

#include "base/file.h"
#include "base/limits.h"
#include "base/process.h"
#include "suite/digest.h"
#include "suite/record.h"
#include "suite/revision.h"
#include "suite/shard_file.h"
#include "video/video_probe.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#define SHARD "shard/shard-1-of-1.result"

extern const Command merge_command;

static Source input;

int answer(ProcessSettings settings, Text *output, Text *errors) __asm__("__wrap_process_run");

// No program runs. Git's other answers are the name of a link's target, or a file's contents.
int answer(ProcessSettings settings, Text *output, Text *errors) {
    (void)errors;
    if (string_equals(settings.arguments[0], "git") &&
        !string_equals(settings.arguments[3], "ls-tree"))
        text_add(output, "b");
    else
        text_append(output, input.bytes, input.size);
    return 0;
}

// A record that is sealed must still be so once it is written and read again.
static void read_record(Arena *arena, Diag *diag) {
    scratch_write("a" RECORD_ENDING, input.bytes, input.size);
    Record record;
    if (!record_read(&record, "a", arena, diag)) {
        REQUIRE(diag->entries.count == 1);
        return;
    }
    REQUIRE(!diag->entries.count && record.inputs.count);
    record_lists(&record, "a/0001.png");
    if (record.is_sealed)
        REQUIRE(record_write(&record, "b", diag) && record_read(&record, "b", arena, diag) &&
                record.is_sealed);
}

static void read_shard(Diag *diag) {
    scratch_write(SHARD, input.bytes, input.size);
    ShardFile shard;
    fuzz_check_outcome(shard_file_read(&shard, SHARD, diag), diag);
    cJSON_Delete(shard.document);
}

// A merge opens the files that a result names, so no name may lead out of the scratch folder.
static bool may_lead_outside(const char *json) {
    return strstr(json, "\"/") || strstr(json, "..") || strstr(json, "\\/") || strstr(json, "\\u");
}

// The fuzzer could not guess the digest.
static void merge_shard(Arena *arena) {
    if (may_lead_outside(input.bytes))
        return;
    const char *text = arena_format(
        arena, "glbake-shard 1 %s\n%s",
        digest_spell(digest_bytes(input.bytes, strlen(input.bytes))).text, input.bytes);
    scratch_write(SHARD, text, strlen(text));
    quiet_run(&merge_command, 3,
              (char *[]){(char[]){"merge"}, (char[]){"--junit=a.xml"}, (char[]){"shard"}, NULL});
}

static void read_listing(Arena *arena) {
    static const char *const paths[] = {".", "a", "a/b", "a/b/c"};
    Revision *revision = revision_create(file_real_path(arena, "."), "commit");
    FileView *view = &revision->view;
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const char *identity = view->resolve(view, paths[i], arena);
        if (!identity)
            continue;
        Text contents = {0};
        view->list(view, identity, arena, &(StringList){0});
        view->read(view, identity, MIB, &contents);
        text_finish(&contents);
    }
    revision_destroy(revision);
}

static void read_probe(Arena *arena, Diag *diag) {
    const Source *file = source_create(arena, SOURCE_MEMORY, "a.mp4", "");
    Sequence sequence = {.path = file->path};
    REQUIRE(video_probe_sound(file, &(SoundTracks){0}, arena, diag));
    bool ok = sequence_load_video(&sequence, file, arena, diag);
    fuzz_check_outcome(ok, diag);
    REQUIRE(!ok || (sequence.header.width >= 1 && sequence.header.width <= LIMIT_PICTURE_SIDE &&
                    sequence.header.height >= 1 && sequence.header.height <= LIMIT_PICTURE_SIDE));
    REQUIRE(!ok || (sequence.fps > 0 && isfinite(sequence.fps) && sequence.frame_count >= 1 &&
                    sequence.frame_count <= LIMIT_INPUT_FRAMES));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    scratch_enter();
    mkdir("shard", 0700);
    Arena arena = {0};
    Diag diag = {0};
    input = (Source){.bytes = arena_copy(&arena, data, size), .size = size};
    if (*input.bytes == 'g') {
        read_record(&arena, &diag);
        diag_finish(&diag);
        read_shard(&diag);
    } else if (*input.bytes == '{') {
        merge_shard(&arena);
    } else if (isdigit((unsigned char)*input.bytes)) {
        read_listing(&arena);
    } else {
        read_probe(&arena, &diag);
    }
    diag_finish(&diag);
    arena_finish(&arena);
    return 0;
}
