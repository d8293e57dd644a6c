#include "host/recognise.h"

static bool defines_function(const Code *code, const char *signature) {
    Span rest = span_of(signature);
    Span type = span_take_token(&rest);
    Span name = span_take_token(&rest);
    const Declaration *function = code_find(code, STORAGE_FUNCTION, name.length ? name : type);
    while (function && name.length && !span_equals(code_token(code, function->type), type))
        function = function->twin;
    return function != NULL;
}

static bool declares_uniform(const StageSource *stage, const char *name) {
    return code_find(&stage->code, STORAGE_UNIFORM, span_of(name)) != NULL;
}

static bool has_word(const StageSource *stage, const char *word) {
    return unit_has_word(&stage->unit, word);
}

static bool starts_like(Span line, Span start) {
    Span wanted = span_take_token(&start);
    while (wanted.length && span_equals(wanted, span_take_token(&line)))
        wanted = span_take_token(&start);
    return !wanted.length;
}

static bool has_line(const StageSource *stage, const char *start) {
    for (size_t i = 0; i < stage->unit.lines.count; i++) {
        const UnitLine *line = &stage->unit.lines.items[i];
        if (line->is_compiled != TRUTH_NO && !line->line->is_added &&
            starts_like(line->line->code, span_of(start)))
            return true;
    }
    return false;
}

// The first of the words that either stage passes the test with, or NULL.
static const char *first_found(const ProgramSource *source, Words words,
                               bool (*test)(const StageSource *, const char *)) {
    for (size_t i = 0; i < words.count; i++) {
        if (test(&source->stages[STAGE_FRAGMENT], words.items[i]) ||
            test(&source->stages[STAGE_VERTEX], words.items[i]))
            return words.items[i];
    }
    return NULL;
}

// What was found, or NULL if the clue does not hold.
static const char *follow_clue(const Clue *clue, const ProgramSource *source, Arena *arena) {
    const char *uniform = first_found(source, clue->uniforms, declares_uniform);
    const char *word = first_found(source, clue->words, has_word);
    const char *line = first_found(source, clue->lines, has_line);
    if ((clue->function &&
         !defines_function(&source->stages[STAGE_FRAGMENT].code, clue->function)) ||
        (clue->uniforms.count && !uniform) || (clue->words.count && !word) ||
        (clue->lines.count && !line) || first_found(source, clue->without, has_word))
        return NULL;
    return clue->function ? arena_format(arena, "it defines %s()", clue->function)
           : uniform      ? arena_format(arena, "it declares the uniform %s", uniform)
           : word         ? arena_format(arena, "it uses %s", word)
                          : arena_format(arena, "it has the line \"%s\"", line);
}

const Host *host_recognise(HostList hosts, const ProgramSource *source, Arena *arena,
                           const char **reason) {
    bool has_main = defines_function(&source->stages[STAGE_FRAGMENT].code, "main");
    const Host *best = NULL;
    int best_weight = 0;
    for (size_t h = 0; h < hosts.count; h++) {
        const Host *host = hosts.items[h];
        // A host that calls some other function has a main() of its own.
        for (size_t i = 0;
             i < host->known_by.count && (!has_main || string_equals(host->entry, "main")); i++) {
            const Clue *clue = &host->known_by.items[i];
            const char *found =
                clue->weight > best_weight ? follow_clue(clue, source, arena) : NULL;
            if (found) {
                best = host;
                best_weight = clue->weight;
                *reason = found;
            }
        }
    }
    if (best)
        return best;
    *reason = "nothing in it points to another host";
    for (size_t h = 0; h < hosts.count; h++) {
        if (!hosts.items[h]->known_by.count)
            return hosts.items[h];
    }
    return hosts.items[0];
}
