#include "glsl/preprocess_tokens.h"

#include <stdlib.h>

typedef struct Branch {
    bool is_outer_live, was_taken, is_last;
} Branch;

typedef struct Expansion {
    const Preprocessor *preprocessor;
    Preprocessed *out;
    Arena scratch;
    Macros macros;
    Tokens waiting; // the call of a macro may run over several lines
    Tokens expanded;
    LIST(Branch) branches;
    bool is_live;
    NameMap line_counts; // by the address of a source
    Diag *diag;
} Expansion;

// Mesa stops reading at a byte outside ASCII, and may then compile what it has without a word.
static bool check_ascii(const Expansion *self, const Token *token) {
    const SourceLine *line = self->preprocessor->lines.items[token->line].line;
    const char *text = token->text.text;
    return (unsigned char)*text < 0x80 ||
           line_error(self->diag, line, line->code.text + token->at,
                      "%s, which GLSL allows only in comments",
                      string_starts_with(text, "\u00A0")   ? "a no-break space"
                      : string_starts_with(text, "\uFEFF") ? "a byte order mark"
                                                           : "a character outside ASCII");
}

// For __LINE__, where the driver would count the lines of another text.
static const char *line_number(Expansion *self, size_t index) {
    const SourceLine *line = self->preprocessor->lines.items[index].line;
    const Source *source = line->source;
    if (line->is_added)
        return "0";
    Span key = {(const char *)&line->source, sizeof source};
    int *endings_before = name_map_find(&self->line_counts, key);
    if (!endings_before) {
        endings_before = ARENA_NEW(&self->scratch, int, source->size + 1);
        for (size_t at = 0; at < source->size; at++)
            endings_before[at + 1] =
                endings_before[at] + (line_ending_length(source->bytes + at) == 1);
        name_map_set(&self->scratch, &self->line_counts, key, endings_before);
    }
    return arena_format(self->preprocessor->arena, "%d", endings_before[line->offset] + 1);
}

static bool expand_waiting(Expansion *self) {
    MacroFault fault;
    size_t first = self->expanded.count;
    if (!macros_expand(&self->macros, &self->waiting, &self->expanded, &fault)) {
        const SourceLine *line = self->preprocessor->lines.items[fault.token.line].line;
        return line_error(self->diag, line, line->code.text + fault.token.at, "%s", fault.message);
    }
    self->waiting.count = 0;
    for (size_t i = first; i < self->expanded.count; i++) {
        Token *token = &self->expanded.items[i];
        if (!check_ascii(self, token))
            return false;
        if (span_is(token->text, "__LINE__"))
            token->text = span_of(line_number(self, token->line));
    }
    return true;
}

static void keep(Expansion *self, DirectiveKind kind, size_t index) {
    *LIST_PUSH(self->preprocessor->arena, &self->out->directives) =
        (Directive){kind, index, self->expanded.count};
}

static Span with_line_number(Expansion *self, size_t index, Span condition) {
    Text text = {0};
    for (Span token; (token = span_take_token(&condition)).length;) {
        token = span_is(token, "__LINE__") ? span_of(line_number(self, index)) : token;
        text_format(&text, "%.*s ", SPAN_ARGS(token));
    }
    return span_of(text_move(&text, &self->scratch));
}

// Every #if has its #endif: that was checked when the lines were added.
static bool follow_conditional(Expansion *self, size_t index, Span name, Span rest) {
    if (name.text[0] == 'i')
        *LIST_PUSH(&self->scratch, &self->branches) = (Branch){.is_outer_live = self->is_live};
    if (!self->branches.items)
        abort();
    Branch *branch = &self->branches.items[self->branches.count - 1];
    if (span_is(name, "endif")) {
        self->is_live = branch->is_outer_live;
        self->branches.count--;
        return true;
    }
    if (branch->is_last)
        return line_error(self->diag, self->preprocessor->lines.items[index].line, name.text,
                          "#%.*s after #else", SPAN_ARGS(name));
    branch->is_last = span_is(name, "else");
    bool is_open = branch->is_outer_live && !branch->was_taken;
    if (is_open && !branch->is_last)
        keep(self, DIRECTIVE_CONDITION, index);
    if (is_open && (span_is(name, "if") || span_is(name, "elif")) &&
        !span_has_word(rest, span_of("defined")) && span_has_word(rest, span_of("__LINE__")))
        rest = with_line_number(self, index, rest);
    Truth truth = is_open ? macros_evaluate(&self->macros, name, rest) : TRUTH_NO;
    self->is_live = truth == TRUTH_YES;
    branch->was_taken |= self->is_live;
    return truth != TRUTH_UNKNOWN ||
           line_error(self->diag, self->preprocessor->lines.items[index].line, name.text,
                      "this condition does not work out to a whole number");
}

static bool follow_directive(Expansion *self, size_t index, Span name, Span rest) {
    if (!expand_waiting(self))
        return false;
    if (span_is(name, "define"))
        macros_define(&self->macros, rest, true);
    else if (span_is(name, "undef"))
        macros_undefine(&self->macros, span_take_token(&rest), true);
    bool is_setting = span_is(name, "extension") || span_is(name, "pragma");
    keep(self, is_setting ? DIRECTIVE_SETTING : DIRECTIVE_OTHER, index);
    return true;
}

static bool follow_line(Expansion *self, size_t index) {
    const SourceLine *line = self->preprocessor->lines.items[index].line;
    Span name;
    Span rest;
    bool is_directive = line_directive(line, &name, &rest);
    if (is_directive && directive_is_conditional(name))
        return follow_conditional(self, index, name, rest);
    if (!self->is_live)
        return true;
    if (is_directive)
        return follow_directive(self, index, name, rest);
    tokens_split(&self->waiting, self->preprocessor->arena, line->code, line->code, index);
    return true;
}

bool preprocess(const Preprocessor *preprocessor, DriverMacros driver, Preprocessed *out,
                Diag *diag) {
    *out = (Preprocessed){0};
    Expansion self = {.preprocessor = preprocessor,
                      .out = out,
                      .macros = macros_start(preprocessor->arena, preprocessor->version, driver),
                      .is_live = true,
                      .diag = diag};
    bool ok = true;
    for (size_t i = 0; ok && i < preprocessor->lines.count; i++)
        ok = follow_line(&self, i);
    ok = ok && expand_waiting(&self);
    out->tokens = arena_adopt(preprocessor->arena, self.expanded.items);
    out->count = self.expanded.count;
    tokens_finish(&self.waiting);
    arena_finish(&self.scratch);
    return ok;
}
