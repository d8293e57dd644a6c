#include "glsl/usage.h"

#include "glsl/declarations.h"

typedef struct Search {
    Code *code;
    Arena scratch;
    LIST(const Declaration *) unread; // functions that are called
    bool *is_declared;                // for each token: it is the name in a local's declaration
} Search;

static void note_use(Search *search, Span name) {
    Code *code = search->code;
    if (name_map_find(&code->used, name))
        return;
    name_map_set(code->unit->arena, &code->used, name, code);
    const Declaration *function = code_find(code, STORAGE_FUNCTION, name);
    for (; function; function = function->twin)
        *LIST_PUSH(&search->scratch, &search->unread) = function;
}

// Where a local hides any global of its name.
typedef struct Hiding {
    size_t from, to;
} Hiding;

static void hide(Search *search, NameMap *locals, Span name, Hiding hiding) {
    const Hiding *outer = name_map_find(locals, name);
    if (outer && outer->to >= hiding.to)
        return;
    Hiding *kept = ARENA_NEW(&search->scratch, Hiding, 1);
    *kept = hiding;
    name_map_set(&search->scratch, locals, name, kept);
}

// The scope of a name in a function's or a loop's brackets is taken to be the block after them.
static size_t scope_end(const Code *code, size_t opening) {
    size_t after = code_skip(code, opening);
    if (!code_token_is(code, opening, "("))
        return after;
    return code_token_is(code, after, "{") ? code_skip(code, after)
                                           : code_expression_end(code, after);
}

static void read_tokens(Search *search, size_t first, size_t end) {
    const Code *code = search->code;
    NameMap locals = {0};
    LIST(size_t) open = {0};
    for (size_t at = first; at < end; at++) {
        while (open.count && code_closer(code, open.items[open.count - 1]) < at)
            open.count--;
        if (code_token_is_one_of(code, at, "({"))
            *LIST_PUSH(&search->scratch, &open) = at;
        Span word = code_token(code, at);
        if (!span_is_word(word) || code_token_is(code, at - 1, "."))
            continue;
        Declaration local;
        bool declares = open.count && !search->is_declared[at] &&
                        code_token_is_one_of(code, at - 1, ";{}(,:") &&
                        declaration_read(code, at, &local);
        for (; declares; declares = declaration_next(code, &local)) {
            size_t to = scope_end(code, open.items[open.count - 1]);
            hide(search, &locals, code_token(code, local.name), (Hiding){local.end, to});
            search->is_declared[local.name] = true;
        }
        const Hiding *hiding = name_map_find(&locals, word);
        if (!search->is_declared[at] && !(hiding && hiding->from <= at && at < hiding->to))
            note_use(search, word);
    }
}

void usage_find(Code *code) {
    Search search = {.code = code};
    search.is_declared = ARENA_NEW(&search.scratch, bool, code->text.count);
    note_use(&search, span_of("main"));
    for (size_t i = 0; i < code->declarations.count; i++) {
        const Declaration *global = &code->declarations.items[i];
        if (global->equals)
            read_tokens(&search, global->equals, global->end);
    }
    while (search.unread.count) {
        const Declaration *function = search.unread.items[--search.unread.count];
        if (code_token_is(code, function->end, "{"))
            read_tokens(&search, function->name + 1, code_closer(code, function->end));
    }
    arena_finish(&search.scratch);
}
