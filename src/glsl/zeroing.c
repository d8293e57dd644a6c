#include "glsl/zeroing.h"

#include "glsl/declarations.h"

// llvmpipe allows a shader 65,535 rounds of loops in all, so short arrays are filled without one.
enum { MOST_UNROLLED = 1024, DEEPEST_TYPE = 64, LONGEST_SIZE = 32 };

typedef struct Zeroing {
    const Code *code;
    Edits *edits;
    Arena *arena;
    const char *value;
    NameMap constants; // each `const int` so far to its digits; "?" if the name has several values
    Text *start;
} Zeroing;

// The whole number that the tokens stand for, or -1.
static int64_t calculate(const Zeroing *zeroing, size_t first, size_t end) {
    Token tokens[LONGEST_SIZE];
    if (end - first > LONGEST_SIZE)
        return -1;
    for (size_t at = first; at < end; at++) {
        Span text = code_token(zeroing->code, at);
        const char *digits = name_map_find(&zeroing->constants, text);
        tokens[at - first] = (Token){.text = digits ? span_of(digits) : text};
    }
    int64_t value = 0;
    return condition_calculate(tokens, end - first, &value) && value >= 0 ? value : -1;
}

static void note_constant(Zeroing *zeroing, const Declaration *constant) {
    Span name = code_token(zeroing->code, constant->name);
    int64_t value = constant->equals && code_token_is(zeroing->code, constant->type, "int")
                        ? calculate(zeroing, constant->equals + 1, constant->end)
                        : -1;
    const char *known = name_map_find(&zeroing->constants, name);
    char *digits = value < 0 ? "?" : arena_format(zeroing->arena, "%lld", (long long)value);
    name_map_set(zeroing->arena, &zeroing->constants, name,
                 known && !string_equals(known, digits) ? "?" : digits);
}

// Statements being written that set every number of one variable.
typedef struct Filling {
    const Zeroing *zeroing;
    Text path; // of the part in hand, such as "lamps[1].color"
    Text *out;
    size_t length_before, steps; // they count towards the limit on added code
} Filling;

static bool is_too_large(const Filling *filling) {
    return edits_are_too_large(filling->zeroing->edits,
                               filling->out->length - filling->length_before + filling->steps);
}

// The `[` that follows the one at `bracket` in the variable's type, or 0. In `float[2] a[3]`, the
// name's sizes are the outer ones.
static size_t next_size(const Code *code, const Declaration *variable, size_t bracket) {
    size_t next = bracket ? code_skip(code, bracket) : variable->name + 1;
    if (next == variable->name_end)
        next = variable->type_sizes;
    return code_token_is(code, next, "[") ? next : 0;
}

static void fill_part(Filling *filling, const Declaration *variable, size_t bracket, int depth,
                      int64_t copies);

// In desktop GLSL an array may have no size, and is then as long as its constant indices need.
static int64_t implicit_size(Filling *filling, const Declaration *variable) {
    const Code *code = filling->zeroing->code;
    Span name = code_token(code, variable->name);
    int64_t size = 0;
    for (size_t at = variable->end; at < code->text.count; at++, filling->steps++) {
        if (!span_equals(code_token(code, at), name) || !code_token_is(code, at + 1, "[") ||
            code_token_is(code, at - 1, "."))
            continue;
        if (glsl_is_value_type(code_token(code, at - 1)))
            break;
        int64_t index = calculate(filling->zeroing, at + 2, code_closer(code, at + 1));
        size = index >= size ? index + 1 : size;
    }
    return size;
}

static void fill_array(Filling *filling, const Declaration *variable, size_t bracket, int depth,
                       int64_t copies) {
    const Code *code = filling->zeroing->code;
    size_t closer = code_closer(code, bracket);
    size_t inner = next_size(code, variable, bracket);
    size_t path_length = filling->path.length;
    int64_t size = closer > bracket + 1 ? calculate(filling->zeroing, bracket + 1, closer)
                                        : implicit_size(filling, variable);
    if (size > 0 && size <= MOST_UNROLLED / copies) {
        for (int64_t i = 0; i < size; i++, filling->path.length = path_length) {
            text_format(&filling->path, "[%lld]", (long long)i);
            fill_part(filling, variable, inner, depth + 1, copies * size);
        }
    } else if (closer > bracket + 1) {
        text_format(filling->out, "for(int glbake_%d=0;glbake_%d<int(", depth, depth);
        if (code->preprocessor->version.number >= 120)
            text_format(filling->out, "%.*s.length()", (int)path_length, filling->path.data);
        else
            code_spell(code, bracket + 1, closer, filling->out);
        text_format(filling->out, ");glbake_%d++){", depth);
        text_format(&filling->path, "[glbake_%d]", depth);
        fill_part(filling, variable, inner, depth + 1, MOST_UNROLLED);
        text_add(filling->out, "}");
    }
    filling->path.length = path_length;
}

// `copies` is how often enclosing arrays have been unrolled.
static void fill_part(Filling *filling, const Declaration *variable, size_t bracket, int depth,
                      int64_t copies) {
    const Code *code = filling->zeroing->code;
    Span type = code_token(code, variable->type);
    size_t path_length = filling->path.length;
    filling->steps++;
    if (depth > DEEPEST_TYPE || is_too_large(filling))
        return;
    if (bracket) {
        fill_array(filling, variable, bracket, depth, copies);
    } else if (glsl_is_value_type(type)) {
        text_format(filling->out, "%.*s=%.*s(%s);", (int)path_length, filling->path.data,
                    SPAN_ARGS(type), filling->zeroing->value);
    } else {
        Declaration member;
        bool is_there =
            declaration_first_member(code, declaration_members(code, variable), &member);
        for (; is_there && !is_too_large(filling);
             is_there = declaration_next_member(code, &member)) {
            text_format(&filling->path, ".%.*s", SPAN_ARGS(code_token(code, member.name)));
            fill_part(filling, &member, next_size(code, &member, 0), depth + 1, copies);
            filling->path.length = path_length;
        }
    }
}

static void fill_as(const Zeroing *zeroing, Span name, const Declaration *variable, Text *out) {
    Filling filling = {.zeroing = zeroing, .out = out, .length_before = out->length};
    text_append(&filling.path, name.text, name.length);
    fill_part(&filling, variable, next_size(zeroing->code, variable, 0), 0, 1);
    // Other text is counted when it becomes an edit.
    zeroing->edits->size +=
        filling.steps + (out == zeroing->start ? out->length - filling.length_before : 0);
    text_finish(&filling.path);
}

static void fill(const Zeroing *zeroing, const Declaration *variable, Text *out) {
    fill_as(zeroing, code_token(zeroing->code, variable->name), variable, out);
}

static bool is_plain(const Code *code, const Declaration *variable) {
    return glsl_is_value_type(code_token(code, variable->type)) && !next_size(code, variable, 0);
}

// What an initialiser cannot set in every version, statements in `later` do.
static void zero_variable(Zeroing *zeroing, const Declaration *variable, Text *later) {
    const Code *code = zeroing->code;
    if (variable->storage == STORAGE_CONST)
        note_constant(zeroing, variable);
    if (variable->storage != STORAGE_GLOBAL || variable->equals)
        return;
    if (is_plain(code, variable))
        edits_insert_after(zeroing->edits, variable->name,
                           arena_format(zeroing->arena, "=%.*s(%s)",
                                        SPAN_ARGS(code_token(code, variable->type)),
                                        zeroing->value));
    else
        fill(zeroing, variable, later);
}

// Among globals, statements run as the initialiser of one more, and so before later initialisers.
static void insert_fills(const Zeroing *zeroing, size_t after, bool is_global, Text *fills) {
    const char *text = text_move(fills, zeroing->arena);
    if (is_global)
        text = arena_format(
            zeroing->arena,
            "bool glbake_fill_%zu(){%sreturn true;}bool glbake_filled_%zu=glbake_fill_%zu();",
            after, text, after, after);
    edits_insert_after(zeroing->edits, after, text);
}

// `float a[2], b = a[0];` becomes two statements, with `a` filled between them.
static void split_before(const Zeroing *zeroing, const Declaration *variable, bool is_global,
                         Text *fills) {
    const Code *code = zeroing->code;
    size_t type_end = variable->type_sizes;
    while (code_token_is(code, type_end, "["))
        type_end = code_skip(code, type_end);
    Text type = {0};
    code_spell(code, variable->members ? variable->type : variable->first, variable->type + 1,
               &type);
    code_spell(code, variable->type_sizes, type_end, &type);
    edits_replace(zeroing->edits, variable->name - 1, ";");
    insert_fills(zeroing, variable->name - 1, is_global, fills);
    edits_insert_after(zeroing->edits, variable->name - 1, text_move(&type, zeroing->arena));
}

// Gives the last token read. `for (float a[2]; ...) ...` becomes `{float a[2]; FILL for (; ...)
// ...}`.
static size_t zero_statement(Zeroing *zeroing, Declaration variable, bool is_global) {
    const Code *code = zeroing->code;
    bool starts_loop = code_token_is(code, variable.first - 1, "(");
    // The type may have no name to repeat, or a variable may have taken its name.
    bool can_split = !code_token_is(code, variable.type, "struct");
    bool needs_statements = false;
    Text fills = {0};
    do {
        if (fills.length && variable.equals && can_split)
            split_before(zeroing, &variable, is_global, &fills);
        zero_variable(zeroing, &variable, &fills);
        needs_statements |= fills.length > 0;
        can_split &= !span_equals(code_token(code, variable.name), code_token(code, variable.type));
    } while (!edits_are_too_large(zeroing->edits, fills.length) &&
             declaration_next(code, &variable));
    if (needs_statements && starts_loop) {
        edits_replace(zeroing->edits, variable.first - 2, "{");
        edits_replace(zeroing->edits, variable.first - 1, "");
        edits_insert_after(zeroing->edits, code_statement_end(code, variable.first - 2), "}");
        text_add(&fills, "for(;");
    }
    if (fills.length)
        insert_fills(zeroing, variable.end, is_global, &fills);
    return variable.end;
}

static void zero_out_parameters(const Zeroing *zeroing, const Declaration *function) {
    const Code *code = zeroing->code;
    Text fills = {0};
    for (size_t at = function->name + 2; at < function->end;
         at = code_expression_end(code, at) + 1) {
        Declaration parameter;
        if (declaration_read(code, at, &parameter) && parameter.storage == STORAGE_OUT)
            fill(zeroing, &parameter, &fills);
    }
    if (fills.length)
        edits_insert_after(zeroing->edits, function->end, text_move(&fills, zeroing->arena));
}

// A function with no `return` at all is left for the driver to refuse.
static bool may_end_without_result(const Code *code, const Declaration *function) {
    size_t closer = code_closer(code, function->end);
    if (code_token_is(code, function->type, "void") || closer >= code->text.count)
        return false;
    for (size_t at = function->end + 1; at < closer; at = code_skip(code, at)) {
        if (code_token_is(code, at, "return") && code_token_is_one_of(code, at - 1, ";{}"))
            return false;
    }
    size_t at = function->end;
    while (at < closer && !code_token_is(code, at, "return"))
        at++;
    return at < closer;
}

// The result is kept in a global, as a local may hide the name of its type.
static void add_last_return(const Zeroing *zeroing, const Declaration *function) {
    const Code *code = zeroing->code;
    const char *name = arena_format(zeroing->arena, "glbake_result_%zu", function->name);
    Text global = {0};
    code_spell(code, function->first, function->name, &global);
    text_format(&global, "%s;", name);
    edits_insert_after(zeroing->edits, function->first - 1, text_move(&global, zeroing->arena));
    fill_as(zeroing, span_of(name), function, zeroing->start);
    edits_replace(zeroing->edits, code_closer(code, function->end),
                  arena_format(zeroing->arena, "return %s;}", name));
}

static void zero_function(Zeroing *zeroing, const Declaration *function) {
    const Code *code = zeroing->code;
    if (!code_token_is(code, function->end, "{"))
        return;
    zero_out_parameters(zeroing, function);
    if (may_end_without_result(code, function))
        add_last_return(zeroing, function);
    size_t closer = code_closer(code, function->end);
    for (size_t at = function->end + 1; at < closer; at++) {
        Declaration local;
        if (!code_token_is_one_of(code, at - 1, ";{}:") &&
            !(code_token_is(code, at - 1, "(") && code_token_is(code, at - 2, "for")))
            continue;
        if (declaration_read(code, at, &local) && local.storage != STORAGE_FUNCTION)
            at = zero_statement(zeroing, local, false);
        else if (local.members)
            at = code_closer(code, local.members);
    }
}

void zero_variables(Edits *edits, ShaderStage stage, const char *value, bool sets_all_varyings,
                    Text *start) {
    const Code *code = edits->code;
    Zeroing zeroing = {code, edits, code->preprocessor->arena, value, .start = start};
    for (size_t i = 0, done = 0; i < code->declarations.count && !edits_are_too_large(edits, 0);
         i++) {
        const Declaration *global = &code->declarations.items[i];
        Span name = code_token(code, global->name);
        bool is_output = global->storage == STORAGE_OUT ||
                         (global->storage == STORAGE_VARYING && stage == STAGE_VERTEX);
        if (code_line(code, global->name)->source->kind == SOURCE_BUILT_IN && !is_output)
            continue;
        if (global->storage == STORAGE_FUNCTION)
            zero_function(&zeroing, global);
        else if (!is_output &&
                 (code->preprocessor->version.is_es || global->storage != STORAGE_GLOBAL))
            zero_variable(&zeroing, global, start);
        else if (!is_output)
            done = global->name > done ? zero_statement(&zeroing, *global, true) : done;
        else if ((stage == STAGE_FRAGMENT || sets_all_varyings || code_uses(code, name)) &&
                 !span_starts_with(name, "gl_"))
            fill(&zeroing, global, start);
    }
    if (stage == STAGE_VERTEX && code_uses(code, span_of("gl_Position")))
        text_format(start, "gl_Position=vec4(%s);", value);
}
