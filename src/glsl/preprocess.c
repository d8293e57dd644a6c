#include "glsl/preprocess.h"

typedef struct Branch {
    bool is_outer_live, was_taken, is_last;
} Branch;

typedef struct Preprocessor {
    const Unit *unit;
    Preprocessed *out;
    Arena scratch;
    Macros macros;
    Tokens waiting; // the call of a macro may run over several lines
    Tokens expanded;
    LIST(Branch) branches;
    bool is_live;
    Diag *diag;
} Preprocessor;

// Mesa stops reading at such a byte, and may then compile what it has without a word.
static bool check_ascii(const SourceLine *line, Diag *diag) {
    for (const char *at = line->code.text; at < line->code.text + line->code.length; at++) {
        if ((unsigned char)*at >= 0x80)
            return line_error(diag, line, at, "%s, which GLSL allows only in comments",
                              string_starts_with(at, "\u00A0")   ? "a no-break space"
                              : string_starts_with(at, "\uFEFF") ? "a byte order mark"
                                                                 : "a character outside ASCII");
    }
    return true;
}

static bool expand_waiting(Preprocessor *self) {
    MacroFault fault;
    bool ok = macros_expand(&self->macros, &self->waiting, &self->expanded, &fault);
    self->waiting.count = 0;
    if (ok)
        return true;
    const SourceLine *line = self->unit->lines.items[fault.token.line].line;
    return line_error(self->diag, line, line->code.text + fault.token.at, "%s", fault.message);
}

static void keep(Preprocessor *self, DirectiveKind kind, size_t index) {
    *LIST_PUSH(self->unit->arena, &self->out->directives) =
        (Directive){kind, index, self->expanded.count};
}

// The unit has seen to it that every #if has its #endif.
static bool follow_conditional(Preprocessor *self, size_t index, Span name, Span rest) {
    if (name.text[0] == 'i')
        *LIST_PUSH(&self->scratch, &self->branches) = (Branch){.is_outer_live = self->is_live};
    Branch *branch = &self->branches.items[self->branches.count - 1];
    if (span_is(name, "endif")) {
        self->is_live = branch->is_outer_live;
        self->branches.count--;
        return true;
    }
    if (branch->is_last)
        return line_error(self->diag, self->unit->lines.items[index].line, name.text,
                          "#%.*s after #else", SPAN_ARGS(name));
    branch->is_last = span_is(name, "else");
    bool is_open = branch->is_outer_live && !branch->was_taken;
    if (is_open && !branch->is_last)
        keep(self, DIRECTIVE_CONDITION, index);
    Truth truth = is_open ? macros_evaluate(&self->macros, name, rest) : TRUTH_NO;
    self->is_live = truth == TRUTH_YES;
    branch->was_taken |= self->is_live;
    return truth != TRUTH_UNKNOWN ||
           line_error(self->diag, self->unit->lines.items[index].line, name.text,
                      "this condition does not work out to a whole number");
}

static bool follow_directive(Preprocessor *self, size_t index, Span name, Span rest) {
    if (!span_is(name, "error") && !span_is(name, "pragma") &&
        !check_ascii(self->unit->lines.items[index].line, self->diag))
        return false;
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

static bool follow_line(Preprocessor *self, size_t index) {
    const SourceLine *line = self->unit->lines.items[index].line;
    Span name;
    Span rest;
    bool is_directive = line_directive(line, &name, &rest);
    if (is_directive && directive_is_conditional(name))
        return follow_conditional(self, index, name, rest);
    if (!self->is_live)
        return true;
    if (is_directive)
        return follow_directive(self, index, name, rest);
    tokens_split(&self->waiting, self->unit->arena, line->code, line->code, index);
    return check_ascii(line, self->diag);
}

bool preprocess(const Unit *unit, DriverMacros driver, Preprocessed *out, Diag *diag) {
    *out = (Preprocessed){0};
    Preprocessor self = {.unit = unit,
                         .out = out,
                         .macros = macros_start(unit->arena, unit->version, driver),
                         .is_live = true,
                         .diag = diag};
    bool ok = true;
    for (size_t i = 0; ok && i < unit->lines.count; i++)
        ok = follow_line(&self, i);
    ok = ok && expand_waiting(&self);
    out->tokens = arena_adopt(unit->arena, self.expanded.items);
    out->count = self.expanded.count;
    tokens_finish(&self.waiting);
    arena_finish(&self.scratch);
    return ok;
}
