#include "glsl/unit.h"

#include "base/embedded.h"
#include "base/limits.h"
#include "base/path.h"

#include <string.h>

#define BUILT_IN_PREFIX "glbake/"

// What the name in an #include was found to mean. Kept, since it may be met many times.
typedef struct Include {
    struct UnitFile *file;
    const char *failure;
} Include;

typedef struct UnitFile {
    const Source *source;
    LineRun lines;
    SourceLine first_line;
    NameMap includes;
    const char *once_name; // the guard macro that stands for #pragma once
    int times_open;
} UnitFile;

// Lines of the unit that follow each other in one file.
typedef struct Passage {
    const UnitFile *file;
    uint32_t from, to;
    const char *instead; // if set, one line that stands where the one at `from` does
    Truth is_compiled;
    bool is_added;
} Passage;

typedef struct Branch {
    SourceLine opening;
    Truth outer, any_taken;
} Branch;

// One file being expanded. #if and #endif must pair up inside it.
typedef struct Expansion {
    Unit *unit;
    UnitFile *file;
    const struct Expansion *includer;
    int depth;
    Truth is_compiled;
    LIST(Branch) branches;
    Diag *diag;
    bool is_added;
} Expansion;

void unit_init(Unit *unit, Arena *arena, IncludeSearch search, GlslVersion version) {
    *unit = (Unit){.arena = arena, .search = search, .version = version};
    unit->macros = macros_start(&unit->scratch, version, (DriverMacros){0});
}

void unit_finish(Unit *unit) {
    arena_finish(&unit->scratch);
    *unit = (Unit){.arena = unit->arena,
                   .version = unit->version,
                   .lines = unit->lines,
                   .version_line = unit->version_line,
                   .size = unit->size};
}

static bool is_pragma_once(Span name, Span rest) {
    return span_is(name, "pragma") && span_is(span_take_token(&rest), "once");
}

static bool has_pragma_once(LineRun lines) {
    Span name;
    Span rest;
    if (!strstr(lines.source->bytes, "once"))
        return false;
    for (SourceLine line; line_run_take_directive(&lines, &line);) {
        if (line_directive(&line, &name, &rest) && is_pragma_once(name, rest))
            return true;
    }
    return false;
}

static UnitFile *open_file(Unit *unit, const Source *source, Diag *diag) {
    for (size_t i = 0; i < unit->files.count; i++) {
        if (unit->files.items[i]->source == source)
            return unit->files.items[i];
    }
    UnitFile *file = ARENA_NEW(&unit->scratch, UnitFile, 1);
    file->source = source;
    bool comments_continue = unit->version.number >= (unit->version.is_es ? 300 : 420);
    if (!source_split_lines(unit->arena, source, comments_continue, &file->lines, diag))
        return NULL;
    LineRun lines = file->lines;
    line_run_take(&lines, &file->first_line);
    if (has_pragma_once(file->lines))
        file->once_name = arena_format(unit->arena, "GLBAKE_ONCE_%zu", unit->files.count);
    *LIST_PUSH(&unit->scratch, &unit->files) = file;
    return file;
}

static void emit_between(Expansion *expansion, size_t from, size_t to) {
    Unit *unit = expansion->unit;
    size_t count = unit->unlisted.count;
    Passage *last = count ? &unit->unlisted.items[count - 1] : NULL;
    if (last && last->file == expansion->file && last->to == from && !last->instead &&
        last->is_compiled == expansion->is_compiled && last->is_added == expansion->is_added)
        last->to = (uint32_t)to;
    else if (from < to)
        *LIST_PUSH(&unit->scratch, &unit->unlisted) =
            (Passage){expansion->file,        (uint32_t)from,     (uint32_t)to, NULL,
                      expansion->is_compiled, expansion->is_added};
}

static void emit(Expansion *expansion, const SourceLine *line) {
    emit_between(expansion, line->offset, line->offset + line->code.length + 1);
}

// Emits `code` as though it stood where `line` does.
static void emit_instead(Expansion *expansion, const SourceLine *line, const char *code) {
    *LIST_PUSH(&expansion->unit->scratch, &expansion->unit->unlisted) =
        (Passage){expansion->file,        (uint32_t)line->offset, 0, code,
                  expansion->is_compiled, expansion->is_added};
}

// Gives the number of lines, and writes them unless `out` is NULL.
static size_t split_passage(const Passage *passage, SourceLine *out) {
    LineRun rest = {passage->file->source, passage->file->lines.code, passage->from, passage->to};
    if (passage->instead && out)
        *out = (SourceLine){rest.source, rest.at, span_of(passage->instead), false};
    size_t count = passage->instead != NULL;
    for (SourceLine line; line_run_take(&rest, &line); count++) {
        if (out)
            out[count] = line;
    }
    return count;
}

void unit_list_lines(Unit *unit) {
    size_t total = 0;
    for (size_t i = 0; i < unit->unlisted.count; i++)
        total += split_passage(&unit->unlisted.items[i], NULL);
    SourceLine *line = ARENA_NEW(unit->arena, SourceLine, total);
    for (size_t i = 0; i < unit->unlisted.count; i++) {
        const Passage *passage = &unit->unlisted.items[i];
        for (size_t left = split_passage(passage, line); left; left--) {
            line->is_added = passage->is_added;
            *LIST_PUSH(unit->arena, &unit->lines) = (UnitLine){line++, passage->is_compiled};
        }
    }
    unit->unlisted.count = 0;
}

static const Source *find_built_in(Arena *arena, const char *name) {
    return embedded_find(arena_format(arena, "shaders/%s", name));
}

static const Source *find_include(Unit *unit, const Source *from, const char *name,
                                  const char **failure) {
    const Source *built_in = string_starts_with(name, BUILT_IN_PREFIX)
                                 ? find_built_in(unit->arena, name + strlen(BUILT_IN_PREFIX))
                                 : NULL;
    if (built_in)
        return built_in;
    const StringList *folders = unit->search.folders;
    const char **paths = ARENA_NEW(unit->arena, const char *, folders->count + 1);
    for (size_t i = 0; i <= folders->count; i++)
        paths[i] = path_join(unit->arena, i ? folders->items[i - 1] : from->folder, name);
    size_t found = inputs_search(unit->search.inputs, paths, folders->count + 1);
    if (found <= folders->count) {
        const char *why = "";
        const Source *source =
            inputs_read(unit->search.inputs, paths[found], LIMIT_SHADER_BYTES, &why);
        *failure =
            arena_format(unit->arena, "cannot read the include \"%s\": %s", paths[found], why);
        return source;
    }
    Text searched = {0};
    for (size_t i = 0; i <= folders->count; i++) {
        const char *folder = i ? folders->items[i - 1] : from->folder;
        text_format(&searched, "%s%s", i ? ", " : "", *folder ? folder : ".");
    }
    const Language *language = unit->search.language;
    *failure = arena_format(unit->arena, "cannot find the include \"%s\" in %s; %s", name,
                            text_move(&searched, unit->arena),
                            language && language->include_hint
                                ? language->include_hint
                                : "add its folder with -I or \"include_dirs\"");
    for (size_t i = 0; language && i < language->includes.count; i++) {
        if (string_equals(language->includes.items[i].name, name))
            return language->includes.items[i].source;
    }
    return NULL;
}

static void open_include(Expansion *expansion, Span written, Include *include) {
    Unit *unit = expansion->unit;
    char *name = arena_copy(&unit->scratch, written.text, written.length);
    for (char *slash = name; (slash = strchr(slash, '\\'));)
        *slash = '/';
    const Source *source = find_include(unit, expansion->file->source, name, &include->failure);
    if (!source)
        return;
    Diag faults = {0};
    include->file = open_file(unit, source, &faults);
    include->failure = include->file
                           ? NULL
                           : arena_format(unit->arena, "the included file is not usable: %s",
                                          faults.entries.items[0].message);
    // Otherwise the driver may never reach the #include.
    if (expansion->is_compiled == TRUTH_YES)
        diag_merge(expansion->diag, &faults);
    diag_finish(&faults);
}

static const Include *resolve_include(Expansion *expansion, Span rest) {
    static const Include malformed = {.failure = "expected #include \"file\" or #include <file>"};
    Span opener = span_take_token(&rest);
    char closer = span_is(opener, "<") ? '>' : '"';
    const char *end = memchr(rest.text, closer, rest.length);
    if (!end || (!span_is(opener, "<") && !span_is(opener, "\"")))
        return &malformed;
    Span name = {rest.text, (size_t)(end - rest.text)};
    Include *include = name_map_find(&expansion->file->includes, name);
    if (!include) {
        include = ARENA_NEW(&expansion->unit->scratch, Include, 1);
        name_map_set(&expansion->unit->scratch, &expansion->file->includes, name, include);
        open_include(expansion, name, include);
    }
    return include;
}

static void describe_cycle(const Expansion *expansion, const UnitFile *start, Text *text) {
    if (expansion->file != start)
        describe_cycle(expansion->includer, start, text);
    text_format(text, "%s -> ", expansion->file->source->path);
}

// A file may be opened again inside itself once, which is how its guard gets to end the cycle.
static const char *include_failure(const Expansion *expansion, const Include *include) {
    Arena *arena = expansion->unit->arena;
    if (include->failure)
        return include->failure;
    if (include->file->times_open > 1) {
        Text cycle = {0};
        text_add(&cycle, "the includes form a cycle: ");
        describe_cycle(expansion, include->file, &cycle);
        text_format(&cycle, "%s; add #pragma once or a guard", include->file->source->path);
        return text_move(&cycle, arena);
    }
    if (expansion->depth >= LIMIT_INCLUDE_DEPTH)
        return arena_format(arena, "includes are nested past the limit of %d", LIMIT_INCLUDE_DEPTH);
    return NULL;
}

static bool expand_file(Expansion *expansion);

static bool expand_guarded(Expansion *outer, const SourceLine *line, UnitFile *file) {
    Unit *unit = outer->unit;
    Expansion inner = {.unit = unit,
                       .file = file,
                       .includer = outer,
                       .depth = outer->depth + 1,
                       .is_compiled = outer->is_compiled,
                       .diag = outer->diag,
                       .is_added = outer->is_added || file->source->kind == SOURCE_BUILT_IN};
    if (!file->once_name)
        return expand_file(&inner);
    // It may have been included under a condition that only the driver can decide.
    Truth is_new = truth_not(macros_are_defining(&unit->macros, span_of(file->once_name)));
    inner.is_compiled = truth_and(outer->is_compiled, is_new);
    emit_instead(outer, line, arena_format(unit->arena, "#ifndef %s", file->once_name));
    bool ok = expand_file(&inner);
    emit_instead(outer, line, "#endif");
    return ok;
}

// The message holds paths, which must neither end the line nor open a comment.
static const char *error_directive(Arena *arena, const char *message) {
    char *line = arena_format(arena, "#error %s", message);
    for (char *at = line + 1; *at; at++) {
        if (line_ending_length(at) || (*at == '*' && at[-1] == '/'))
            *at = '?';
    }
    return line;
}

static bool expand_include(Expansion *expansion, const SourceLine *line, Span rest) {
    Unit *unit = expansion->unit;
    if (expansion->is_compiled == TRUTH_NO)
        return true;
    const Include *include = resolve_include(expansion, rest);
    if (include->file && include->file->once_name &&
        macros_are_defining(&unit->macros, span_of(include->file->once_name)) == TRUTH_YES)
        return true;

    const char *failure = include_failure(expansion, include);
    if (!failure)
        return expand_guarded(expansion, line, include->file);
    if (expansion->is_compiled == TRUTH_YES) {
        emit(expansion, line);
        return line_error(expansion->diag, line, span_take_token(&rest).text, "%s", failure);
    }
    emit_instead(expansion, line, error_directive(unit->arena, failure));
    return true;
}

static void take_branch(Expansion *expansion, Truth condition) {
    Branch *branch = &expansion->branches.items[expansion->branches.count - 1];
    expansion->is_compiled =
        truth_and(branch->outer, truth_and(truth_not(branch->any_taken), condition));
    branch->any_taken = truth_or(branch->any_taken, condition);
}

static bool follow_conditional(Expansion *expansion, const SourceLine *line, Span name, Span rest) {
    if (name.text[0] == 'i')
        *LIST_PUSH(&expansion->unit->scratch, &expansion->branches) =
            (Branch){*line, expansion->is_compiled, TRUTH_NO};
    if (!expansion->branches.count)
        return line_error(expansion->diag, line, name.text, "#%.*s has no #if before it",
                          SPAN_ARGS(name));
    expansion->is_compiled = expansion->branches.items[expansion->branches.count - 1].outer;
    emit(expansion, line);
    if (span_is(name, "endif"))
        expansion->branches.count--;
    else
        take_branch(expansion, expansion->is_compiled == TRUTH_NO
                                   ? TRUTH_NO
                                   : macros_evaluate(&expansion->unit->macros, name, rest));
    return true;
}

static void follow_definition(Expansion *expansion, Span name, Span rest) {
    bool certain = expansion->is_compiled == TRUTH_YES;
    if (expansion->is_compiled == TRUTH_NO)
        return;
    if (span_is(name, "define"))
        macros_define(&expansion->unit->macros, rest, certain);
    else if (span_is(name, "undef"))
        macros_undefine(&expansion->unit->macros, span_take_token(&rest), certain);
}

static bool expand_directive(Expansion *expansion, const SourceLine *line, Span name, Span rest) {
    if (directive_is_conditional(name))
        return follow_conditional(expansion, line, name, rest);
    if (span_is(name, "include"))
        return expand_include(expansion, line, rest);
    bool is_version =
        span_is(name, "version") && line->offset == expansion->file->first_line.offset;
    Unit *unit = expansion->unit;
    // A shader's own #version wins over that of the common code before it.
    if (is_version && !expansion->is_added && expansion->is_compiled == TRUTH_YES &&
        (!expansion->includer || (!unit->has_code && !unit->version_line.source)))
        unit->version_line = *line;
    // #line would break the map from the compiler's lines to files.
    if (is_version || span_is(name, "line") || is_pragma_once(name, rest))
        return true;
    follow_definition(expansion, name, rest);
    emit(expansion, line);
    return true;
}

// The lines between two directives.
static void emit_code(Expansion *expansion, size_t from, size_t to) {
    LineRun lines = {expansion->file->source, expansion->file->lines.code, from, to};
    SourceLine first;
    if (!expansion->is_added && expansion->is_compiled != TRUTH_NO && !expansion->unit->has_code)
        expansion->unit->has_code = line_run_take(&lines, &first);
    emit_between(expansion, from, to);
}

static bool expand_lines(Expansion *expansion) {
    LineRun lines = expansion->file->lines;
    size_t done = lines.at;
    for (SourceLine line; line_run_take_directive(&lines, &line); done = lines.at) {
        Span name;
        Span rest;
        emit_code(expansion, done, line.offset);
        if (line_directive(&line, &name, &rest) && !expand_directive(expansion, &line, name, rest))
            return false;
    }
    emit_code(expansion, done, lines.end);
    if (!expansion->branches.count)
        return true;
    const SourceLine *opening = &expansion->branches.items[expansion->branches.count - 1].opening;
    return line_error(expansion->diag, opening, opening->code.text, "this #if has no #endif");
}

static bool expand_file(Expansion *expansion) {
    Unit *unit = expansion->unit;
    UnitFile *file = expansion->file;
    unit->size +=
        file->source->kind == SOURCE_BUILT_IN && !expansion->includer ? 0 : file->source->size;
    if (unit->size > LIMIT_SHADER_BYTES)
        return diag_error(expansion->diag, source_place(file->source, 0),
                          "with its includes, the shader is larger than the limit of %d MiB",
                          (int)(LIMIT_SHADER_BYTES / MIB));
    if (file->once_name) {
        macros_define(&unit->macros, span_of(file->once_name), expansion->is_compiled == TRUTH_YES);
        emit_instead(expansion, &file->first_line,
                     arena_format(unit->arena, "#define %s", file->once_name));
    }
    file->times_open++;
    bool ok = expand_lines(expansion);
    file->times_open--;
    return ok;
}

static bool add_source(Unit *unit, const Source *source, bool is_added, Diag *diag) {
    Expansion expansion = {.unit = unit,
                           .file = open_file(unit, source, diag),
                           .is_compiled = TRUTH_YES,
                           .diag = diag,
                           .is_added = is_added};
    return expansion.file && expand_file(&expansion);
}

bool unit_add(Unit *unit, const Source *source, Diag *diag) {
    return add_source(unit, source, false, diag);
}

bool unit_add_host(Unit *unit, const Source *source, Diag *diag) {
    return add_source(unit, source, true, diag);
}

bool unit_add_built_in(Unit *unit, const char *name, Diag *diag) {
    return unit_add_host(unit, find_built_in(unit->arena, name), diag);
}

bool unit_add_text(Unit *unit, const char *text, Diag *diag) {
    return unit_add_host(unit, source_create(unit->arena, SOURCE_BUILT_IN, "<glbake>", text), diag);
}

bool unit_has_word(const Unit *unit, const char *word) {
    for (size_t i = 0; i < unit->lines.count; i++) {
        const UnitLine *line = &unit->lines.items[i];
        if (line->is_compiled != TRUTH_NO && !line->line->is_added &&
            span_has_word(line->line->code, span_of(word)))
            return true;
    }
    return false;
}

bool unit_mentions(const Unit *unit, Span word, bool or_added) {
    for (size_t i = 0; i < unit->lines.count; i++) {
        const SourceLine *line = unit->lines.items[i].line;
        if ((or_added || !line->is_added) && span_has_word(line->code, word))
            return true;
    }
    return false;
}

bool unit_mentions_phrase(const Unit *unit, const char *phrase) {
    for (size_t i = 0; i < unit->lines.count; i++) {
        const SourceLine *line = unit->lines.items[i].line;
        for (Span rest = line->code; !line->is_added && rest.length;) {
            if (span_starts_like(rest, span_of(phrase)))
                return true;
            if (!span_take_token(&rest).length)
                break;
        }
    }
    return false;
}
