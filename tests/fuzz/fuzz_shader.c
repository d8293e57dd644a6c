// The input is a fragment shader. After it may come, each behind a line of "@@": a vertex shader,
// the file "a.glsl", common code, and three digits or letters for the host, the variation and
// the kind of layer. An empty part is left out.
#include "fuzz.h"
#include "scratch.h"

#include "glsl/comments.h"
#include "glsl/declarations.h"
#include "glsl/liveness.h"
#include "glsl/mutations.h"
#include "glsl/program_source.h"
#include "host/recognise.h"

#include <string.h>

static const char *take_text(Arena *arena, char **rest) {
    return arena_string(arena, *rest ? fuzz_take_part(rest, "\n@@\n") : "");
}

static const Source *take_source(Arena *arena, char **rest, const char *name) {
    const char *text = take_text(arena, rest);
    return *text ? source_create(arena, SOURCE_MEMORY, name, text) : NULL;
}

// The first letter picks one of the built-in hosts, or else has it recognised.
static void choose_host(Arena *arena, unsigned choice, ProgramSource *source) {
    Diag diag = {0};
    HostList hosts = {0};
    Reader reader = {arena, &diag, source->request.search.inputs};
    REQUIRE(hosts_read(&(Hosts){0}, &reader, (Field){0}, &hosts));
    choice %= hosts.count + 1;
    const Host *host = choice ? hosts.items[choice - 1] : NULL;
    if (!host && program_source_inspect(source, &diag))
        host = host_recognise(hosts, source, arena).host;
    if (host) {
        source->request.language = host->language;
        source->request.host_defines = host->defines;
    }
    diag_finish(&diag);
}

static void choose_settings(Arena *arena, const char *letters, ProgramSource *source) {
    ProgramRequest *request = &source->request;
    unsigned numbers[3] = {0};
    for (size_t i = 0; i < COUNT_OF(numbers) && letters[i]; i++)
        numbers[i] = (unsigned char)(letters[i] - '0');
    choose_host(arena, numbers[0], source);
    request->variation = numbers[1] % (2 * VARIATION_BROWSER);
    request->is_pass = numbers[2] & 1;
    request->keeps_stored = numbers[2] & 2;
    request->before[STAGE_VERTEX] = numbers[2] & 4 ? "point_square.glsl" : NULL;
    request->before[STAGE_FRAGMENT] = numbers[2] & 8 ? "point_coord.glsl" : NULL;
}

// The compiler's lines can be traced to files only if every one has its origin.
static void check_origins(const ShaderText *text) {
    size_t lines = 0;
    for (const char *at = text->text; *at; at++)
        lines += line_ending_length(at) == 1;
    REQUIRE(lines == text->lines.count);
}

// What a material asks about each uniform that the driver lists.
static void ask_about_uniforms(Arena *arena, const ProgramSource *source) {
    enum { MOST_ASKED = 32 };
    const Code *code = &source->stages[STAGE_FRAGMENT].code;
    for (size_t i = 0, asked = 0; i < code->declarations.count && asked < MOST_ASKED; i++) {
        const Declaration *uniform = &code->declarations.items[i];
        if (uniform->storage != STORAGE_UNIFORM || code_is_added(code, uniform->name))
            continue;
        asked++;
        Span word = code_token(code, uniform->name);
        const char *name = arena_copy(arena, word.text, word.length);
        UniformDefault numbers;
        REQUIRE(!comment_default(code, word, &numbers) ||
                (numbers.count >= 1 && numbers.count <= DEFAULT_MOST_NUMBERS));
        comment_size(code, word, numbers.numbers);
        REQUIRE(program_source_uniform(source, name, NULL));
        REQUIRE(program_source_place(source, name).line >= 1);
        REQUIRE(declaration_is_struct(code, name) != TRUTH_UNKNOWN);
    }
    program_source_mentions(source, STORAGE_UNIFORM, &(Suggestion){.typed = "u_tiem"});
}

static void mutate(Arena *arena, const Source *file, const Preprocessor *preprocessor) {
    SourceLines lines = {0};
    for (size_t i = 0; i < preprocessor->lines.count; i++) {
        const SourceLine *line = preprocessor->lines.items[i].line;
        if (line->source == file && preprocessor->lines.items[i].is_compiled != TRUTH_NO &&
            line_is_mutable(line))
            *LIST_PUSH(arena, &lines) = *line;
    }
    Mutations found = mutations_find(arena, &lines);
    for (size_t i = 0; i < found.count; i++) {
        const Mutation *mutation = &found.items[i];
        REQUIRE(mutation->length && mutation->offset + mutation->length <= file->size);
        REQUIRE(!string_equals(mutation->from, mutation->to));
    }
    if (found.count)
        REQUIRE(!string_equals(mutation_apply(arena, file, &found.items[found.count - 1]).bytes,
                               file->bytes));
}

static bool define_all(void *context, GlslVersion version, Span name) {
    (void)context;
    (void)version;
    (void)name;
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    scratch_enter();
    Arena arena = {0};
    Diag diag = {0};
    Inputs inputs = {.arena = &arena};
    StringList folders = {(const char *[]){"shaders"}, 1, 1};
    ProgramSource source = {.request = {.search = {.inputs = &inputs, .folders = &folders},
                                        .built_in = {"quad.vert", "sprite.frag"}}};
    ProgramRequest *request = &source.request;
    char *rest = arena_copy(&arena, data, size);
    request->user[STAGE_FRAGMENT] = take_source(&arena, &rest, "input.frag");
    request->user[STAGE_VERTEX] = take_source(&arena, &rest, "input.vert");
    const char *included = take_text(&arena, &rest);
    scratch_write("a.glsl", included, strlen(included));
    request->common = take_source(&arena, &rest, "common.glsl");
    choose_settings(&arena, take_text(&arena, &rest), &source);

    bool ok = program_source_inspect(&source, &diag) && program_source_build(&source, &diag);
    fuzz_check_outcome(ok, &diag);
    // A guess at the driver's macros keeps its faults to itself, so a driver with all of them is
    // played.
    const ProgramSource *built = &source;
    if (ok && source.asks_driver) {
        built = program_source_rebuild(&source, source.attempt, (DriverMacros){define_all, NULL},
                                       true, &arena, &diag);
        ok = built != NULL;
        fuzz_check_outcome(ok, &diag);
    }
    for (ShaderStage stage = 0; ok && stage < STAGE_COUNT; stage++) {
        check_origins(&built->stages[stage].text);
        mutate(&arena, request->user[stage], &built->stages[stage].preprocessor);
        Liveness liveness;
        liveness_init(&liveness, &built->stages[stage].code, stage, NULL);
        liveness_finish(&liveness);
    }
    if (ok) {
        ask_about_uniforms(&arena, built);
        fuzz_check_outcome(program_source_check(built, &diag), &diag);
    }
    diag_finish(&diag);
    arena_finish(&arena);
    return 0;
}
