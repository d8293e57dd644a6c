#include "glsl/shader_text.h"

#include <string.h>

typedef struct Assembly {
    const Unit *unit;
    ShaderText *result;
    Text text;
} Assembly;

static void end_line(Assembly *assembly, const SourceLine *origin) {
    text_add(&assembly->text, "\n");
    *LIST_PUSH(assembly->unit->arena, &assembly->result->origins) = origin;
}

// Joins continued lines. Bytes outside ASCII, which only dead code may hold, become spaces.
static void add_code(Assembly *assembly, const char *from, const char *to) {
    char *out = text_reserve(&assembly->text, (size_t)(to - from));
    while (from < to) {
        size_t splice = splice_length(from);
        if (!splice)
            *out++ = (char)((unsigned char)*from < 0x80 ? *from : ' ');
        from += splice ? splice : 1;
    }
    assembly->text.length = (size_t)(out - assembly->text.data);
}

// Mesa stops reading at such a byte, and may then compile what it has without a word.
static bool check_ascii(const SourceLine *line, Diag *diag) {
    Span name;
    Span rest;
    if (line_directive(line, &name, &rest) && (span_is(name, "error") || span_is(name, "pragma")))
        return true;
    for (const char *at = line->code.text; at < line->code.text + line->code.length; at++) {
        if ((unsigned char)*at >= 0x80)
            return line_error(diag, line, at, "%s, which GLSL allows only in comments",
                              string_starts_with(at, "\u00A0")   ? "a no-break space"
                              : string_starts_with(at, "\uFEFF") ? "a byte order mark"
                                                                 : "a character outside ASCII");
    }
    return true;
}

static bool is_extension(const UnitLine *line, Span *extension) {
    Span name;
    Span rest;
    if (line->is_compiled == TRUTH_NO || !line_directive(line->line, &name, &rest))
        return false;
    *extension = span_take_token(&rest);
    return span_is(name, "extension");
}

static size_t first_user_code(const Unit *unit) {
    Span name;
    Span rest;
    size_t i = 0;
    for (; i < unit->lines.count; i++) {
        const UnitLine *line = &unit->lines.items[i];
        if (line->is_compiled != TRUTH_NO && !line_is_built_in(line->line) &&
            !line_directive(line->line, &name, &rest))
            break;
    }
    return i;
}

// #extension must come before all declarations, and so before the prelude's.
static void add_extensions(Assembly *assembly, size_t end) {
    for (size_t i = 0; i < end; i++) {
        const UnitLine *line = &assembly->unit->lines.items[i];
        Span extension;
        if (!is_extension(line, &extension))
            continue;
        if (line->is_compiled == TRUTH_UNKNOWN) {
            text_format(&assembly->text, "#ifdef %.*s", SPAN_ARGS(extension));
            end_line(assembly, line->line);
        }
        add_code(assembly, line->line->code.text, line->line->code.text + line->line->code.length);
        end_line(assembly, line->line);
        if (line->is_compiled == TRUTH_UNKNOWN) {
            text_add(&assembly->text, "#endif");
            end_line(assembly, line->line);
        }
    }
}

static void add_line(Assembly *assembly, size_t index, const Edits *edits, size_t *next_edit) {
    const SourceLine *line = assembly->unit->lines.items[index].line;
    const char *at = line->code.text;
    for (; *next_edit < edits->list.count && edits->list.items[*next_edit].line == index;
         ++*next_edit) {
        const Edit *edit = &edits->list.items[*next_edit];
        if (edit->removed.text < at)
            continue;
        add_code(assembly, at, edit->removed.text);
        text_add(&assembly->text, edit->inserted);
        at = edit->removed.text + edit->removed.length;
    }
    add_code(assembly, at, line->code.text + line->code.length);
    end_line(assembly, line);
}

bool shader_text_assemble(ShaderText *text, const Unit *unit, Edits *edits,
                          ShaderTextSettings settings, Diag *diag) {
    *text = (ShaderText){0};
    Assembly assembly = {.unit = unit, .result = text};
    text_format(&assembly.text, "#version %d %s", unit->version.number, unit->version.profile);
    end_line(&assembly, NULL);
    size_t moved_until = settings.moves_all_extensions ? unit->lines.count : first_user_code(unit);
    add_extensions(&assembly, moved_until);
    if (settings.renames_main) {
        text_add(&assembly.text, "#define main glbake_main");
        end_line(&assembly, NULL);
    }

    edits_sort(edits);
    bool ok = true;
    for (size_t i = 0, next_edit = 0; i < unit->lines.count; i++) {
        const UnitLine *line = &unit->lines.items[i];
        Span extension;
        if (line->is_compiled != TRUTH_NO && (ok || !diag_is_full(diag)))
            ok &= check_ascii(line->line, diag);
        if (i >= moved_until || !is_extension(line, &extension))
            add_line(&assembly, i, edits, &next_edit);
    }
    text->text = text_move(&assembly.text, unit->arena);
    return ok;
}
