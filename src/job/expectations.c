#include "job/expectations.h"

#include "base/embedded.h"
#include "host/shader_keys.h"

#include <string.h>
#include <strings.h>

static bool add_component(Reader *reader, Field field, Expected *expected) {
    static const struct {
        const char *word;
        double number;
    } words[] = {{"nan", NAN}, {"inf", INFINITY}, {"-inf", -INFINITY}, {"true", 1}, {"false", 0}};
    const Value *value = field.value ? field.value : &(Value){0};
    double number = value->kind == VALUE_BOOL ? value->number : 0;
    bool ok = value->kind == VALUE_BOOL || value_to_number(value, &number);
    for (size_t i = 0; !ok && value->kind == VALUE_STRING && i < COUNT_OF(words); i++) {
        ok = strcasecmp(value->string, words[i].word) == 0;
        number = words[i].number;
    }
    if (!ok)
        return field_expected(reader->diag, field,
                              "a number, true, false, \"nan\", \"inf\" or \"-inf\"");
    if (expected->count == MOST_COMPONENTS)
        return field_error(reader->diag, field, "no value has more than %d components",
                           MOST_COMPONENTS);
    expected->numbers[expected->count++] = number;
    return true;
}

static bool is_list(Field field) {
    return field.value && field.value->kind == VALUE_LIST && field.value->count;
}

static bool add_components(Reader *reader, Field field, Expected *expected) {
    bool ok = is_list(field) || add_component(reader, field, expected);
    for (uint32_t i = 0; ok && is_list(field) && i < field.value->count; i++)
        ok = add_component(reader, field_item(reader->arena, field, i), expected);
    return ok;
}

bool expected_read(Reader *reader, Field field, void *out) {
    Expected *expected = out;
    *expected = (Expected){0};
    if (!is_list(field) || !is_list(field_item(reader->arena, field, 0)))
        return add_components(reader, field, expected);
    bool ok = true;
    expected->columns = field.value->count;
    for (uint32_t i = 0; ok && i < field.value->count; i++) {
        Field column = field_item(reader->arena, field, i);
        ok = is_list(column) && column.value->count == field.value->items[0].count
                 ? add_components(reader, column, expected)
                 : field_expected(reader->diag, column, "a column as long as the first");
    }
    return ok;
}

static const Param expectation_params[] = {
    {PARAM(Expectation, expr, TEXT, NULL, "A GLSL expression: a scalar, a vector or a matrix."),
     .flags = PARAM_REQUIRED},
    {PARAM(Expectation, equals, CUSTOM, NULL,
           "Its value: a number, `true`, `false`, `\"nan\"`, `\"inf\"` or `\"-inf\"`; a list of "
           "them; "
           "or a list of columns."),
     EXPECTED_PARAM, .flags = PARAM_REQUIRED},
    {PARAM(Expectation, within, NUMBER, NULL, WITHIN_DOC), .max = INFINITY},
    {0},
};

static bool check_expectation(Reader *reader, Field object, void *out) {
    Expectation *expectation = out;
    expectation->field = object;
    if (!field_has(object, "within"))
        expectation->within = WITHIN_BY_DEFAULT;
    return expectation->expr[strspn(expectation->expr, " \t\r\n")] ||
           field_expected(reader->diag, field_member(reader->arena, object, "expr"),
                          "a GLSL expression");
}

const ParamTable expectation_table = {
    .name = "expectation",
    .doc = "A GLSL expression whose value is known.",
    .params = expectation_params,
    .check = check_expectation,
};

typedef struct Generated {
    Text code;
    LIST(Place) origins;
} Generated;

static void add_line(Generated *generated, const char *line, Place origin, Arena *arena) {
    size_t start = generated->code.length;
    text_format(&generated->code, "%s\n", line);
    for (char *at = generated->code.data + start; (at = strpbrk(at, "\r\n")) && at[1];)
        *at = ' ';
    *LIST_PUSH(arena, &generated->origins) = origin;
}

// An expression has a line to itself, so that a compiler's message shows it as it was written.
// Early returns would become nested branches, and llvmpipe gives up at a depth of 80.
static Generated generate(const Expectations *expectations, Arena *arena) {
    Generated generated = {0};
    Place place = value_place(expectations->items[0].field.value);
    add_line(&generated, "highp vec3 glbake_evaluate(int glbake_row, int glbake_index) {", place,
             arena);
    add_line(&generated, "highp vec3 glbake_value = vec3(0.0);", place, arena);
    for (size_t i = 0; i < expectations->count; i++) {
        const Expectation *expectation = &expectations->items[i];
        place = value_place(value_member(expectation->field.value, "expr"));
        add_line(&generated,
                 arena_format(
                     arena, "if (glbake_row == %zu) glbake_value = glbake_scalar_vector_or_matrix(",
                     expectations->count - 1 - i),
                 place, arena);
        add_line(&generated, expectation->expr, place, arena);
        add_line(&generated, ", glbake_index);", place, arena);
    }
    add_line(&generated, "return glbake_value; }", place, arena);
    *LIST_PUSH(arena, &generated.origins) = place;
    return generated;
}

Layer *expectations_create_layer(Reader *reader, Field source, const Expectations *expectations) {
    Arena *arena = reader->arena;
    const Value *origin = expectations->items[0].field.value;
    Value *keys = ARENA_NEW(arena, Value, 1);
    *keys = value_empty(VALUE_OBJECT, origin);
    value_append(arena, keys, "type", value_string("shader", origin));
    value_append(
        arena, keys, "dialect",
        value_string("host.json", &(Value){.source = embedded_find("shaders/expect/host.json")}));
    Value placeholder = value_empty(VALUE_OBJECT, origin);
    value_append(arena, &placeholder, "code", value_string("", origin));
    value_append(arena, keys, "fragment", placeholder);
    Layer *layer = NULL;
    const Source *common = NULL;
    if ((source.value && !shader_source_read(reader, source, &common)) ||
        !layer_read(reader, (Field){keys, keys, "test"}, &layer))
        return NULL;
    Generated generated = generate(expectations, arena);
    Source *code = source_create(arena, SOURCE_MEMORY,
                                 arena_format(arena, "%s#test.expect", origin->source->path),
                                 text_move(&generated.code, arena));
    code->origins = generated.origins.items;
    layer->shaders.fragment = code;
    layer->shaders.common = common;
    return layer;
}
