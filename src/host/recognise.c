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
    return preprocessor_has_word(&stage->preprocessor, word);
}

// The first use is not a declaration, nor a member.
static bool leaves_undeclared(const StageSource *stage, const char *name) {
    const Code *code = &stage->code;
    for (size_t at = 1; at < code->text.count; at++) {
        if (!code_token_is(code, at, name) || code_is_added(code, at))
            continue;
        Span before = code_token(code, at - 1);
        return span_is(before, "return") ||
               (!span_is_word(before) && !code_token_is_one_of(code, at - 1, ",.]"));
    }
    return false;
}

static bool has_phrase(const StageSource *stage, const char *phrase) {
    return preprocessor_mentions_phrase(&stage->preprocessor, phrase);
}

static bool has_line(const StageSource *stage, const char *start) {
    for (size_t i = 0; i < stage->preprocessor.lines.count; i++) {
        const ListedLine *line = &stage->preprocessor.lines.items[i];
        if (line->is_compiled != TRUTH_NO && !line->line->is_added &&
            span_starts_like(line->line->code, span_of(start)))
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
    const char *undeclared = first_found(source, clue->undeclared, leaves_undeclared);
    const char *phrase = first_found(source, clue->phrases, has_phrase);
    if ((clue->undeclared.count && !undeclared) || (clue->phrases.count && !phrase) ||
        (clue->unversioned && source->stages[STAGE_FRAGMENT].written.number) ||
        (clue->function &&
         !defines_function(&source->stages[STAGE_FRAGMENT].code, clue->function)) ||
        (clue->uniforms.count && !uniform) || (clue->words.count && !word) ||
        (clue->lines.count && !line) || first_found(source, clue->without, has_word))
        return NULL;
    return clue->function ? arena_format(arena, "it defines %s()", clue->function)
           : uniform      ? arena_format(arena, "it declares the uniform %s", uniform)
           : word         ? arena_format(arena, "it uses %s", word)
           : undeclared   ? arena_format(arena, "it uses %s and does not declare it", undeclared)
           : phrase       ? arena_format(arena, "it has \"%s\"", phrase)
                          : arena_format(arena, "it has the line \"%s\"", line);
}

static bool has_clues(const Host *host) {
    for (size_t i = 0; i < host->known_by.count; i++) {
        if (!host->known_by.items[i].refusal)
            return true;
    }
    return false;
}

const Host *host_by_default(HostList hosts) {
    for (size_t i = 0; i < hosts.count; i++) {
        if (!has_clues(hosts.items[i]))
            return hosts.items[i];
    }
    return hosts.items[0];
}

Recognition host_recognise(HostList hosts, const ProgramSource *source, Arena *arena) {
    bool has_main = defines_function(&source->stages[STAGE_FRAGMENT].code, "main");
    Recognition best = {host_by_default(hosts), "nothing in it points to another host", NULL};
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
                best = (Recognition){host, found, clue->refusal};
                best_weight = clue->weight;
            }
        }
    }
    return best;
}
