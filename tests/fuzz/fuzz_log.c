// The input is a driver's log. It is read as each compiler's and as the linker's, for a program
// with a fragment shader of the user's and a built-in vertex shader.
#include "fuzz.h"

#include "glsl/compiler_log.h"

enum { USER_LINES = 9 };

static const char user_code[] = "\uFEFF#extension GL_OES_standard_derivatives : enable\r\n"
                                "#pragma once\n"
                                "#define LONG \\\n"
                                "    1.0\n"
                                "uniform   float u_time; /* caf\u00E9\n"
                                "*/ varying vec3 v_mine;\r"
                                "void main() {\n"
                                "\tgl_FragColor = vec4(v_mine, LONG * u_time);   \n"
                                "}";

static const ProgramSource *program(void) {
    static Arena arena;
    static Inputs inputs = {.arena = &arena};
    static StringList folders;
    static ProgramSource source;
    if (!source.request.search.inputs) {
        Diag diag = {0};
        source.request = (ProgramRequest){
            .search = {.inputs = &inputs, .folders = &folders},
            .user[STAGE_FRAGMENT] = source_create(&arena, SOURCE_MEMORY, "user.frag", user_code),
            .built_in[STAGE_VERTEX] = "quad.vert"};
        REQUIRE(program_source_inspect(&source, &diag) && program_source_build(&source, &diag));
    }
    return &source;
}

static void check_blames_user(Diag *diag) {
    fuzz_check_outcome(false, diag);
    for (size_t i = 0; i < diag->entries.count; i++) {
        Place place = diag->entries.items[i].place;
        REQUIRE(string_equals(place.path, "user.frag"));
        REQUIRE(place.line >= 1 && place.line <= USER_LINES && place.column >= 1);
    }
    diag_finish(diag);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Diag diag = {0};
    const char *log = arena_copy(&arena, data, size);
    compiler_log_report(program(), STAGE_FRAGMENT, log, &diag);
    check_blames_user(&diag);
    linker_log_report(program(), log, &diag);
    check_blames_user(&diag);
    compiler_log_report(program(), STAGE_VERTEX, log, &diag);
    REQUIRE(diag.errors);
    diag_finish(&diag);
    arena_finish(&arena);
    return 0;
}
