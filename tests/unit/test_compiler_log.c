#include "unit.h"

#include "glsl/compiler_log.h"

// The first error, when the driver says `words` of the second line of a shader.
static const char *message_for(Arena *arena, const char *words) {
    Inputs inputs = {.arena = arena};
    const Source *code = source_create(arena, SOURCE_MEMORY, "a.frag", "void main() {\n}");
    ProgramSource source = {.request = {.search = {.inputs = &inputs, .folders = &(StringList){0}},
                                        .user[STAGE_FRAGMENT] = code,
                                        .built_in[STAGE_VERTEX] = "quad.vert"}};
    Diag diag = {0};
    assert_true(program_source_inspect(&source, &diag) && program_source_build(&source, &diag));
    const ShaderText *text = &source.stages[STAGE_FRAGMENT].text;
    size_t line = text->lines.count;
    while (!text->lines.items[line - 1].origin ||
           text->lines.items[line - 1].origin->source != code)
        line--;
    compiler_log_report(&source, STAGE_FRAGMENT,
                        arena_format(arena, "0:%zu(1): error: %s\n", line, words), &diag);
    assert_int_equal(diag.entries.count, 1);
    assert_int_equal(diag.entries.items[0].place.line, 2);
    const char *message = arena_string(arena, diag.entries.items[0].message);
    diag_finish(&diag);
    return message;
}

UNIT_TEST(an_error_with_no_words_is_given_some) {
    Arena arena = {0};
    assert_string_equal(message_for(&arena, ""), "the shader does not compile");
    assert_string_equal(message_for(&arena, "; candidates are:"), "the shader does not compile");
    arena_finish(&arena);
}

UNIT_TEST(main_gets_its_own_name_back) {
    Arena arena = {0};
    assert_string_equal(message_for(&arena, "glbake_main calls glbake_main"), "main calls main");
    arena_finish(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_error_with_no_words_is_given_some),
                                       cmocka_unit_test(main_gets_its_own_name_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
