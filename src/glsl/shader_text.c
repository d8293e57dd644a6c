#include "glsl/shader_text.h"

#include <ctype.h>

typedef struct Assembly {
    const Code *code;
    const Language *language;
    ShaderText *result;
    Text text;
    size_t line_start; // in the text
    TextLine line;     // being written
} Assembly;

static void end_line(Assembly *assembly) {
    if (assembly->text.length == assembly->line_start)
        return;
    text_add(&assembly->text, "\n");
    *LIST_PUSH(assembly->code->preprocessor->arena, &assembly->result->lines) = assembly->line;
    assembly->line_start = assembly->text.length;
    assembly->line = (TextLine){0};
}

// Joins continued lines. Bytes outside ASCII, which #error and #pragma may hold, become spaces.
static void add_line(Assembly *assembly, const SourceLine *origin, const char *start, Span rest) {
    end_line(assembly);
    text_add(&assembly->text, start);
    char *out = text_reserve(&assembly->text, rest.length);
    for (const char *from = rest.text; from < rest.text + rest.length;) {
        size_t splice = splice_length(from);
        if (!splice)
            *out++ = (char)((unsigned char)*from < 0x80 ? *from : ' ');
        from += splice ? splice : 1;
    }
    assembly->text.length = (size_t)(out - assembly->text.data);
    assembly->line.origin = origin;
    end_line(assembly);
}

static const SourceLine *line_of(const Assembly *assembly, const Directive *directive) {
    return assembly->code->preprocessor->lines.items[directive->line].line;
}

static void add_setting(Assembly *assembly, const SourceLine *line) {
    Span name;
    Span rest;
    line_directive(line, &name, &rest);
    Span extension = span_take_token(&rest);
    const StringList *optional = &assembly->language->extensions;
    bool is_optional = false;
    for (size_t i = 0; i < optional->count; i++)
        is_optional |= span_is(name, "extension") && span_is(extension, optional->items[i]);
    if (is_optional)
        add_line(assembly, line, "#ifdef ", extension);
    add_line(assembly, line, "", line->code);
    if (is_optional)
        add_line(assembly, line, "#endif", span_of(""));
}

// #extension must come before all code, and so before the prelude. In a strict host one that
// follows the user's code stays there, for the driver to refuse.
static bool goes_first(const Assembly *assembly, const Directive *setting, size_t first_of_user) {
    return assembly->language->is_lenient || setting->next_token <= first_of_user ||
           line_of(assembly, setting)->is_added;
}

static void add_piece(Assembly *assembly, Span piece, bool is_spaced) {
    Text *text = &assembly->text;
    bool is_first = text->length == assembly->line_start;
    if (!is_first && piece.length && !isspace((unsigned char)text->data[text->length - 1]) &&
        (is_spaced || tokens_need_space((Span){text->data, text->length}, piece)))
        text_add(text, " ");
    text_append(text, piece.text, piece.length);
}

// `edit` moves past the token's edits.
static void add_token(Assembly *assembly, size_t index, const Edit **edit, const Edit *edits_end) {
    const Token *token = &assembly->code->text.tokens[index];
    const SourceLine *origin = code_line(assembly->code, index);
    if (origin != assembly->line.origin) {
        end_line(assembly);
        assembly->line = (TextLine){origin, (uint32_t)index, 0};
    }
    assembly->line.end_token = (uint32_t)index + 1;
    bool is_replaced = *edit != edits_end && (*edit)->token == index && (*edit)->replaces;
    Span text = is_replaced ? span_of((*edit)->text) : token->text;
    add_piece(assembly, text, token->is_spaced);
    assembly->result->columns[index] =
        (uint32_t)(assembly->text.length - assembly->line_start - text.length + 1);
    for (; *edit != edits_end && (*edit)->token == index; ++*edit) {
        if (!(*edit)->replaces)
            add_piece(assembly, span_of((*edit)->text), false);
    }
}

static void add_code(Assembly *assembly, const Edits *edits) {
    const Code *code = assembly->code;
    size_t first_of_user = 0;
    while (first_of_user < code->text.count && code_is_added(code, first_of_user))
        first_of_user++;
    const Directive *directives = code->text.directives.items;
    size_t count = code->text.directives.count;
    for (size_t i = 0; i < count; i++) {
        if (directives[i].kind == DIRECTIVE_SETTING &&
            goes_first(assembly, &directives[i], first_of_user))
            add_setting(assembly, line_of(assembly, &directives[i]));
    }
    const Edit *edit = edits->list.items;
    const Edit *edits_end = edit ? edit + edits->list.count : NULL;
    for (size_t at = 0, next = 0; at <= code->text.count; at++) {
        for (; next < count && directives[next].next_token <= at; next++) {
            if (directives[next].kind == DIRECTIVE_SETTING &&
                !goes_first(assembly, &directives[next], first_of_user))
                add_setting(assembly, line_of(assembly, &directives[next]));
        }
        if (at < code->text.count)
            add_token(assembly, at, &edit, edits_end);
    }
}

// A shader may define a macro of the host's again, but not one of the job's, which would then be
// without effect.
static void let_host_yield(Assembly *assembly, NameMap *definers, const SourceLine *line,
                           Span definition) {
    Span macro = span_take_token(&definition);
    const SourceLine *earlier = name_map_find(definers, macro);
    if (earlier && earlier->is_added && !string_equals(earlier->source->path, JOB_DEFINES_NAME))
        add_line(assembly, line, "#undef ", macro);
    if (macro.length)
        name_map_set(assembly->code->preprocessor->arena, definers, macro, (SourceLine *)line);
}

// After all code they change nothing, but the driver still refuses the ones that it would have.
static void add_directives(Assembly *assembly) {
    const Preprocessed *text = &assembly->code->text;
    NameMap definers = {0};
    for (size_t i = 0; i < text->directives.count; i++) {
        const Directive *directive = &text->directives.items[i];
        const SourceLine *line = line_of(assembly, directive);
        Span name;
        Span rest;
        line_directive(line, &name, &rest);
        if (directive->kind == DIRECTIVE_SETTING ||
            (directive->kind == DIRECTIVE_CONDITION && line->source->kind == SOURCE_BUILT_IN))
            continue;
        if (span_is(name, "define"))
            let_host_yield(assembly, &definers, line, rest);
        if (span_is(name, "elif"))
            add_line(assembly, line, "#if ", rest);
        else
            add_line(assembly, line, "", line->code);
        if (directive->kind == DIRECTIVE_CONDITION)
            add_line(assembly, line, "#endif", span_of(""));
    }
}

void shader_text_assemble(ShaderText *text, Edits *edits, const Language *language,
                          const char *ending) {
    const Code *code = edits->code;
    Arena *arena = code->preprocessor->arena;
    *text = (ShaderText){.columns = ARENA_NEW(arena, uint32_t, code->text.count)};
    Assembly assembly = {.code = code, .language = language, .result = text};
    add_line(&assembly, NULL, "#version ",
             span_of(glsl_version_name(arena, code->preprocessor->version)));
    edits_sort(edits);
    add_code(&assembly, edits);
    add_line(&assembly, NULL, ending, span_of(""));
    add_directives(&assembly);
    text->text = text_move(&assembly.text, arena);
}

const char *shader_text_trace(const ShaderText *text, const Code *code, TextLine line,
                              long column) {
    Span rest = line.origin->code;
    if (line.first_token == line.end_token)
        return span_take_token(&rest).text;
    size_t token = line.first_token;
    while (token + 1 < line.end_token && text->columns[token + 1] <= column)
        token++;
    return rest.text + code->text.tokens[token].at;
}
