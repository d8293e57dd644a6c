#include "glsl/browser.h"

#include "glsl/declarations.h"

#include <string.h>

typedef enum NameKind { NAME_VARIABLE, NAME_UNIFORM, NAME_CONSTANT, NAME_LOOP_INDEX } NameKind;

typedef struct Name {
    NameKind kind;
    size_t scope_end;
    struct Name *hidden; // the outer one that is spelled the same
} Name;

typedef struct Checker {
    const Code *code;
    ShaderStage stage;
    bool is_webgl_1;
    Arena scratch;
    NameMap names;
    LIST(size_t) block_ends;
    Diag *diag;
} Checker;

static void refuse(const Checker *checker, size_t token, const char *why) {
    if (token < checker->code->text.count && !code_is_added(checker->code, token) &&
        !diag_is_full(checker->diag))
        diag_error(checker->diag, code_place(checker->code, token), "%s", why);
}

static Name *visible_name(const Checker *checker, size_t at) {
    Name *name = name_map_find(&checker->names, code_token(checker->code, at));
    while (name && name->scope_end < at)
        name = name->hidden;
    return name;
}

static NameKind kind_at(const Checker *checker, size_t at) {
    const Name *name = visible_name(checker, at);
    return name && !code_token_is(checker->code, at - 1, ".") ? name->kind : NAME_VARIABLE;
}

static void declare(Checker *checker, size_t at, NameKind kind, size_t scope_end) {
    Name *name = ARENA_NEW(&checker->scratch, Name, 1);
    *name = (Name){kind, scope_end, visible_name(checker, at)};
    name_map_set(&checker->scratch, &checker->names, code_token(checker->code, at), name);
}

static bool is_constant(const Checker *checker, size_t first, size_t end, bool or_loop_indices) {
    enum { LONGEST_EXPRESSION = 4096 };
    const Code *code = checker->code;
    for (size_t at = first; at < end && at < first + LONGEST_EXPRESSION; at++) {
        Span word = code_token(code, at);
        if (!span_is_word(word) || code_token_is(code, at - 1, ".") || span_is(word, "true") ||
            span_is(word, "false") || span_starts_with(word, "gl_Max") ||
            glsl_is_value_type(word) || name_map_find(&code->structs, word))
            continue;
        NameKind kind = kind_at(checker, at);
        bool holds =
            code_token_is(code, at + 1, "(")
                ? !code_find(code, STORAGE_FUNCTION, word) && !span_starts_with(word, "tex")
                : kind == NAME_CONSTANT || (or_loop_indices && kind == NAME_LOOP_INDEX);
        if (!holds)
            return false;
    }
    return first < end;
}

static bool is_any_at(const Code *code, size_t at, const char *const *words) {
    return span_is_any(code_token(code, at), words);
}

static const char *const steps[] = {"++", "--", NULL};

static bool has_plain_step(const Checker *checker, Span index, size_t first, size_t end) {
    const Code *code = checker->code;
    if (is_any_at(code, first, steps))
        return first + 2 == end && span_equals(code_token(code, first + 1), index);
    return span_equals(code_token(code, first), index) &&
           (is_any_at(code, first + 1, steps)
                ? first + 2 == end
                : is_any_at(code, first + 1, (const char *const[]){"+=", "-=", NULL}) &&
                      is_constant(checker, first + 2, end, false));
}

// Gives the last token read.
static size_t check_loop(Checker *checker, size_t at) {
    static const char *const comparisons[] = {"<", "<=", ">", ">=", "==", "!=", NULL};
    const Code *code = checker->code;
    size_t closer = code_closer(code, at + 1);
    Declaration index;
    if (!declaration_read(code, at + 2, &index) || !index.equals ||
        !is_any_at(code, index.type, (const char *const[]){"int", "float", NULL}) ||
        !code_token_is(code, index.end, ";") ||
        !is_constant(checker, index.equals + 1, index.end, false)) {
        refuse(checker, at, "in WebGL 1 a loop declares one int or float, starting at a constant");
        return at;
    }
    Span name = code_token(code, index.name);
    declare(checker, index.name, NAME_LOOP_INDEX, code_statement_end(code, at));
    size_t test_end = code_expression_end(code, index.end + 1);
    if (!span_equals(code_token(code, index.end + 1), name) ||
        !is_any_at(code, index.end + 2, comparisons) || !code_token_is(code, test_end, ";") ||
        !is_constant(checker, index.end + 3, test_end, false))
        refuse(checker, index.end + 1, "in WebGL 1 a loop compares its index with a constant");
    else if (!has_plain_step(checker, name, test_end + 1, closer))
        refuse(checker, test_end + 1, "in WebGL 1 a loop steps its index by a constant");
    return closer;
}

static void check_webgl_1(Checker *checker, size_t at) {
    static const char *const changes[] = {"=", "+=", "-=", "*=", "/=", "++", "--", NULL};
    const Code *code = checker->code;
    if (code_token_is(code, at, "while") && !code_token_is(code, code_skip(code, at + 1), ";"))
        refuse(checker, at, "WebGL 1 has no `while` loop");
    if (code_token_is(code, at, "do"))
        refuse(checker, at, "WebGL 1 has no `do` loop");
    if (kind_at(checker, at) == NAME_LOOP_INDEX &&
        (is_any_at(code, at + 1, changes) || is_any_at(code, at - 1, steps)))
        refuse(checker, at, "in WebGL 1 the body of a loop cannot change its index");
    if (!code_token_is(code, at, "[") || is_constant(checker, at + 1, code_closer(code, at), true))
        return;
    size_t array = at - 1;
    while (code_token_is(code, array - 1, "."))
        array -= 2;
    if (checker->stage == STAGE_FRAGMENT || kind_at(checker, array) != NAME_UNIFORM)
        refuse(checker, at, "in WebGL 1 an index is made of constants and loop indices");
}

static void note_declarations(Checker *checker, size_t at) {
    const Code *code = checker->code;
    size_t depth = checker->block_ends.count;
    bool is_parameter = code_token_is_one_of(code, at - 1, "(,");
    Declaration variable;
    bool declares = (!at || code_token_is_one_of(code, at - 1, ";{}(,")) &&
                    declaration_read(code, at, &variable) && variable.storage != STORAGE_FUNCTION;
    for (; declares; declares = !is_parameter && declaration_next(code, &variable)) {
        if (!checker->is_webgl_1 && !depth && variable.storage == STORAGE_GLOBAL &&
            variable.equals && !is_constant(checker, variable.equals + 1, variable.end, false))
            refuse(checker, variable.name, "in WebGL 2 a global starts from a constant");
        NameKind kind = is_parameter                          ? NAME_VARIABLE
                        : variable.storage == STORAGE_CONST   ? NAME_CONSTANT
                        : variable.storage == STORAGE_UNIFORM ? NAME_UNIFORM
                                                              : NAME_VARIABLE;
        declare(checker, variable.name, kind,
                depth ? checker->block_ends.items[depth - 1] : SIZE_MAX);
    }
}

static void check_name(const Checker *checker, size_t at) {
    static const char *const old_lookups[] = {"texture2D",   "texture2DLod",   "texture2DProj",
                                              "textureCube", "textureCubeLod", NULL};
    Span word = code_token(checker->code, at);
    if (!checker->is_webgl_1 && span_is_any(word, old_lookups) &&
        code_token_is(checker->code, at + 1, "(") &&
        !code_find(checker->code, STORAGE_FUNCTION, word))
        refuse(checker, at, "in WebGL 2 textures are read with texture() and its kin");
    if (!span_is_word(word) || span_starts_with(word, "__"))
        return;
    if (span_starts_with(word, "webgl_") || span_starts_with(word, "_webgl_"))
        refuse(checker, at, "WebGL keeps names that start with webgl_ for itself");
    else if (checker->is_webgl_1 && memmem(word.text, word.length, "__", 2))
        refuse(checker, at, "in WebGL 1 a name cannot have two underscores in a row");
}

static void check_precision(const Checker *checker) {
    const Code *code = checker->code;
    for (size_t at = 0; at < code->text.count; at++) {
        Span type = code_token(code, at);
        bool is_float = glsl_is_value_type(type) && strchr("fvm", *type.text);
        if (is_float && code_token_is(code, at - 2, "precision") &&
            !string_equals(code_line(code, at)->source->identity, "shaders/precision.glsl"))
            return;
        if (is_float && !code_is_added(code, at) && span_is_word(code_token(code, at + 1)) &&
            !glsl_is_precision(code_token(code, at - 1))) {
            refuse(checker, at,
                   "WebGL has no default precision; start with `precision highp float;`");
            return;
        }
    }
}

static void check_extensions(const Checker *checker) {
    const Preprocessed *text = &checker->code->text;
    for (size_t i = 0; i < text->directives.count && !diag_is_full(checker->diag); i++) {
        const Directive *directive = &text->directives.items[i];
        const SourceLine *line = checker->code->preprocessor->lines.items[directive->line].line;
        if (directive->kind == DIRECTIVE_SETTING &&
            span_has_word(line->code, span_of("extension")) && !line->is_added &&
            !code_is_added(checker->code, directive->next_token - 1))
            diag_error(checker->diag, source_place(line->source, line->offset),
                       "in WebGL 2 #extension comes before all code");
    }
}

void browser_check(const Code *code, ShaderStage stage, bool needs_precision, Diag *diag) {
    Checker checker = {code, stage, code->preprocessor->version.number == 100, .diag = diag};
    if (needs_precision && stage == STAGE_FRAGMENT)
        check_precision(&checker);
    if (!checker.is_webgl_1)
        check_extensions(&checker);
    for (size_t at = 0; at < code->text.count; at++) {
        while (checker.block_ends.count &&
               checker.block_ends.items[checker.block_ends.count - 1] < at)
            checker.block_ends.count--;
        // A function's parameters belong to its body.
        size_t after = code_skip(code, at);
        if (code_token_is(code, at, "{") ||
            (!checker.block_ends.count && code_token_is(code, at, "(")))
            *LIST_PUSH(&checker.scratch, &checker.block_ends) = code_closer(
                code, code_token_is(code, at, "(") && code_token_is(code, after, "{") ? after : at);
        note_declarations(&checker, at);
        check_name(&checker, at);
        if (checker.is_webgl_1 && code_token_is(code, at, "for"))
            at = check_loop(&checker, at);
        else if (checker.is_webgl_1)
            check_webgl_1(&checker, at);
    }
    arena_finish(&checker.scratch);
}
