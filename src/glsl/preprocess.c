#include "glsl/preprocess.h"

#include "base/embedded.h"
#include "base/limits.h"
#include "base/path.h"

#include <string.h>

#define BUILT_IN_PREFIX "glbake/"

// What the name in an #include was found to mean. Kept, since it may be met many times.
typedef struct Include {
    struct IncludedFile *file;
    const char *failure;
} Include;

typedef struct IncludedFile {
    const Source *source;
    LineRun lines;
    SourceLine first_line;
    NameMap includes;
    const char *once_name; // the guard macro that stands for #pragma once
    int times_open;
} IncludedFile;

// Lines that follow each other in one file.
typedef struct Passage {
    const IncludedFile *file;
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
    Preprocessor *preprocessor;
    IncludedFile *file;
    const struct Expansion *includer;
    int depth;
    Truth is_compiled;
    LIST(Branch) branches;
    Diag *diag;
    bool is_added;
} Expansion;

void preprocessor_init(Preprocessor *preprocessor, Arena *arena, IncludeSearch search,
                       GlslVersion version) {
    *preprocessor = (Preprocessor){.arena = arena, .search = search, .version = version};
    preprocessor->macros = macros_start(&preprocessor->scratch, version, (DriverMacros){0});
}

void preprocessor_finish(Preprocessor *preprocessor) {
    arena_finish(&preprocessor->scratch);
    *preprocessor = (Preprocessor){.arena = preprocessor->arena,
                                   .version = preprocessor->version,
                                   .lines = preprocessor->lines,
                                   .version_line = preprocessor->version_line,
                                   .size = preprocessor->size};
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

static IncludedFile *open_file(Preprocessor *preprocessor, const Source *source, Diag *diag) {
    for (size_t i = 0; i < preprocessor->files.count; i++) {
        if (preprocessor->files.items[i]->source == source)
            return preprocessor->files.items[i];
    }
    IncludedFile *file = ARENA_NEW(&preprocessor->scratch, IncludedFile, 1);
    file->source = source;
    bool comments_continue =
        preprocessor->version.number >= (preprocessor->version.is_es ? 300 : 420);
    if (!source_split_lines(preprocessor->arena, source, comments_continue, &file->lines, diag))
        return NULL;
    LineRun lines = file->lines;
    line_run_take(&lines, &file->first_line);
    if (has_pragma_once(file->lines))
        file->once_name =
            arena_format(preprocessor->arena, "GLBAKE_ONCE_%zu", preprocessor->files.count);
    *LIST_PUSH(&preprocessor->scratch, &preprocessor->files) = file;
    return file;
}

static void emit_between(Expansion *expansion, size_t from, size_t to) {
    Preprocessor *preprocessor = expansion->preprocessor;
    size_t count = preprocessor->unlisted.count;
    Passage *last = count ? &preprocessor->unlisted.items[count - 1] : NULL;
    if (last && last->file == expansion->file && last->to == from && !last->instead &&
        last->is_compiled == expansion->is_compiled && last->is_added == expansion->is_added)
        last->to = (uint32_t)to;
    else if (from < to)
        *LIST_PUSH(&preprocessor->scratch, &preprocessor->unlisted) =
            (Passage){expansion->file,        (uint32_t)from,     (uint32_t)to, NULL,
                      expansion->is_compiled, expansion->is_added};
}

static void emit(Expansion *expansion, const SourceLine *line) {
    emit_between(expansion, line->offset, line->offset + line->code.length + 1);
}

// Emits `code` as though it stood where `line` does.
static void emit_instead(Expansion *expansion, const SourceLine *line, const char *code) {
    *LIST_PUSH(&expansion->preprocessor->scratch, &expansion->preprocessor->unlisted) =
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

void preprocessor_list_lines(Preprocessor *preprocessor) {
    size_t total = 0;
    for (size_t i = 0; i < preprocessor->unlisted.count; i++)
        total += split_passage(&preprocessor->unlisted.items[i], NULL);
    SourceLine *line = ARENA_NEW(preprocessor->arena, SourceLine, total);
    for (size_t i = 0; i < preprocessor->unlisted.count; i++) {
        const Passage *passage = &preprocessor->unlisted.items[i];
        for (size_t left = split_passage(passage, line); left; left--) {
            line->is_added = passage->is_added;
            *LIST_PUSH(preprocessor->arena, &preprocessor->lines) =
                (ListedLine){line++, passage->is_compiled};
        }
    }
    preprocessor->unlisted.count = 0;
}

static const Source *find_built_in(Arena *arena, const char *name) {
    return embedded_find(arena_format(arena, "shaders/%s", name));
}

static const Source *find_include(Preprocessor *preprocessor, const Source *from, const char *name,
                                  const char **failure) {
    const Source *built_in =
        string_starts_with(name, BUILT_IN_PREFIX)
            ? find_built_in(preprocessor->arena, name + strlen(BUILT_IN_PREFIX))
            : NULL;
    if (built_in)
        return built_in;
    const StringList *folders = preprocessor->search.folders;
    const char **paths = ARENA_NEW(preprocessor->arena, const char *, folders->count + 1);
    for (size_t i = 0; i <= folders->count; i++)
        paths[i] = path_join(preprocessor->arena, i ? folders->items[i - 1] : from->folder, name);
    size_t found = inputs_search(preprocessor->search.inputs, paths, folders->count + 1);
    if (found <= folders->count) {
        const char *why = "";
        const Source *source =
            inputs_read(preprocessor->search.inputs, paths[found], LIMIT_SHADER_BYTES, &why);
        *failure = arena_format(preprocessor->arena, "cannot read the include \"%s\": %s",
                                paths[found], why);
        return source;
    }
    Text searched = {0};
    for (size_t i = 0; i <= folders->count; i++) {
        const char *folder = i ? folders->items[i - 1] : from->folder;
        text_format(&searched, "%s%s", i ? ", " : "", *folder ? folder : ".");
    }
    const Language *language = preprocessor->search.language;
    *failure = arena_format(preprocessor->arena, "cannot find the include \"%s\" in %s; %s", name,
                            text_move(&searched, preprocessor->arena),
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
    Preprocessor *preprocessor = expansion->preprocessor;
    char *name = arena_copy(&preprocessor->scratch, written.text, written.length);
    for (char *slash = name; (slash = strchr(slash, '\\'));)
        *slash = '/';
    const Source *source =
        find_include(preprocessor, expansion->file->source, name, &include->failure);
    if (!source)
        return;
    Diag faults = {0};
    include->file = open_file(preprocessor, source, &faults);
    include->failure =
        include->file ? NULL
                      : arena_format(preprocessor->arena, "the included file is not usable: %s",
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
        include = ARENA_NEW(&expansion->preprocessor->scratch, Include, 1);
        name_map_set(&expansion->preprocessor->scratch, &expansion->file->includes, name, include);
        open_include(expansion, name, include);
    }
    return include;
}

static void describe_cycle(const Expansion *expansion, const IncludedFile *start, Text *text) {
    if (expansion->file != start)
        describe_cycle(expansion->includer, start, text);
    text_format(text, "%s -> ", expansion->file->source->path);
}

// A file may be opened again inside itself once, which is how its guard gets to end the cycle.
static const char *include_failure(const Expansion *expansion, const Include *include) {
    Arena *arena = expansion->preprocessor->arena;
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

static bool expand_guarded(Expansion *outer, const SourceLine *line, IncludedFile *file) {
    Preprocessor *preprocessor = outer->preprocessor;
    Expansion inner = {.preprocessor = preprocessor,
                       .file = file,
                       .includer = outer,
                       .depth = outer->depth + 1,
                       .is_compiled = outer->is_compiled,
                       .diag = outer->diag,
                       .is_added = outer->is_added || file->source->kind == SOURCE_BUILT_IN};
    if (!file->once_name)
        return expand_file(&inner);
    // It may have been included under a condition that only the driver can decide.
    Truth is_new = truth_not(macros_are_defining(&preprocessor->macros, span_of(file->once_name)));
    inner.is_compiled = truth_and(outer->is_compiled, is_new);
    emit_instead(outer, line, arena_format(preprocessor->arena, "#ifndef %s", file->once_name));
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
    Preprocessor *preprocessor = expansion->preprocessor;
    if (expansion->is_compiled == TRUTH_NO)
        return true;
    const Include *include = resolve_include(expansion, rest);
    if (include->file && include->file->once_name &&
        macros_are_defining(&preprocessor->macros, span_of(include->file->once_name)) == TRUTH_YES)
        return true;

    const char *failure = include_failure(expansion, include);
    if (!failure)
        return expand_guarded(expansion, line, include->file);
    if (expansion->is_compiled == TRUTH_YES) {
        emit(expansion, line);
        return line_error(expansion->diag, line, span_take_token(&rest).text, "%s", failure);
    }
    emit_instead(expansion, line, error_directive(preprocessor->arena, failure));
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
        *LIST_PUSH(&expansion->preprocessor->scratch, &expansion->branches) =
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
                                   : macros_evaluate(&expansion->preprocessor->macros, name, rest));
    return true;
}

static void follow_definition(Expansion *expansion, Span name, Span rest) {
    bool certain = expansion->is_compiled == TRUTH_YES;
    if (expansion->is_compiled == TRUTH_NO)
        return;
    if (span_is(name, "define"))
        macros_define(&expansion->preprocessor->macros, rest, certain);
    else if (span_is(name, "undef"))
        macros_undefine(&expansion->preprocessor->macros, span_take_token(&rest), certain);
}

static bool expand_directive(Expansion *expansion, const SourceLine *line, Span name, Span rest) {
    if (directive_is_conditional(name))
        return follow_conditional(expansion, line, name, rest);
    if (span_is(name, "include"))
        return expand_include(expansion, line, rest);
    bool is_version =
        span_is(name, "version") && line->offset == expansion->file->first_line.offset;
    Preprocessor *preprocessor = expansion->preprocessor;
    // A shader's own #version wins over that of the common code before it.
    if (is_version && !expansion->is_added && expansion->is_compiled == TRUTH_YES &&
        (!expansion->includer || (!preprocessor->has_code && !preprocessor->version_line.source)))
        preprocessor->version_line = *line;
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
    if (!expansion->is_added && expansion->is_compiled != TRUTH_NO &&
        !expansion->preprocessor->has_code)
        expansion->preprocessor->has_code = line_run_take(&lines, &first);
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
    Preprocessor *preprocessor = expansion->preprocessor;
    IncludedFile *file = expansion->file;
    preprocessor->size +=
        file->source->kind == SOURCE_BUILT_IN && !expansion->includer ? 0 : file->source->size;
    if (preprocessor->size > LIMIT_SHADER_BYTES)
        return diag_error(expansion->diag, source_place(file->source, 0),
                          "with its includes, the shader is larger than the limit of %d MiB",
                          (int)(LIMIT_SHADER_BYTES / MIB));
    if (file->once_name) {
        macros_define(&preprocessor->macros, span_of(file->once_name),
                      expansion->is_compiled == TRUTH_YES);
        emit_instead(expansion, &file->first_line,
                     arena_format(preprocessor->arena, "#define %s", file->once_name));
    }
    file->times_open++;
    bool ok = expand_lines(expansion);
    file->times_open--;
    return ok;
}

static bool add_source(Preprocessor *preprocessor, const Source *source, bool is_added,
                       Diag *diag) {
    Expansion expansion = {.preprocessor = preprocessor,
                           .file = open_file(preprocessor, source, diag),
                           .is_compiled = TRUTH_YES,
                           .diag = diag,
                           .is_added = is_added};
    return expansion.file && expand_file(&expansion);
}

bool preprocessor_add(Preprocessor *preprocessor, const Source *source, Diag *diag) {
    return add_source(preprocessor, source, false, diag);
}

bool preprocessor_add_host(Preprocessor *preprocessor, const Source *source, Diag *diag) {
    return add_source(preprocessor, source, true, diag);
}

bool preprocessor_add_built_in(Preprocessor *preprocessor, const char *name, Diag *diag) {
    return preprocessor_add_host(preprocessor, find_built_in(preprocessor->arena, name), diag);
}

bool preprocessor_add_text(Preprocessor *preprocessor, const char *text, Diag *diag) {
    return preprocessor_add_host(
        preprocessor, source_create(preprocessor->arena, SOURCE_BUILT_IN, "<glbake>", text), diag);
}

bool preprocessor_has_word(const Preprocessor *preprocessor, const char *word) {
    for (size_t i = 0; i < preprocessor->lines.count; i++) {
        const ListedLine *line = &preprocessor->lines.items[i];
        if (line->is_compiled != TRUTH_NO && !line->line->is_added &&
            span_has_word(line->line->code, span_of(word)))
            return true;
    }
    return false;
}

bool preprocessor_mentions(const Preprocessor *preprocessor, Span word, bool or_added) {
    for (size_t i = 0; i < preprocessor->lines.count; i++) {
        const SourceLine *line = preprocessor->lines.items[i].line;
        if ((or_added || !line->is_added) && span_has_word(line->code, word))
            return true;
    }
    return false;
}

bool preprocessor_mentions_phrase(const Preprocessor *preprocessor, const char *phrase) {
    for (size_t i = 0; i < preprocessor->lines.count; i++) {
        const SourceLine *line = preprocessor->lines.items[i].line;
        for (Span rest = line->code; !line->is_added && rest.length;) {
            if (span_starts_like(rest, span_of(phrase)))
                return true;
            if (!span_take_token(&rest).length)
                break;
        }
    }
    return false;
}
