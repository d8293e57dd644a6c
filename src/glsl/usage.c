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
    name_map_set(code->preprocessor->arena, &code->used, name, code);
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

typedef struct Bracket {
    size_t closer, scope_end;
} Bracket;

// The scope of a name in a function's or a loop's brackets takes in the statement after them.
static size_t scope_end(const Code *code, size_t opening, bool opens_parameters) {
    size_t after = code_skip(code, opening);
    return opens_parameters || code_token_is(code, opening - 1, "for")
               ? code_statement_end(code, after) + 1
               : after;
}

static void read_tokens(Search *search, size_t first, size_t end) {
    const Code *code = search->code;
    NameMap locals = {0};
    LIST(Bracket) open = {0};
    for (size_t at = first; at < end; at++) {
        while (open.count && open.items[open.count - 1].closer < at)
            open.count--;
        if (code_token_is_one_of(code, at, "({"))
            *LIST_PUSH(&search->scratch, &open) =
                (Bracket){code_closer(code, at), scope_end(code, at, at == first)};
        Span word = code_token(code, at);
        if (!span_is_word(word) || code_token_is(code, at - 1, "."))
            continue;
        Declaration local;
        bool declares = open.count && !search->is_declared[at] &&
                        code_token_is_one_of(code, at - 1, ";{}(,:") &&
                        declaration_read(code, at, &local);
        for (; declares; declares = declaration_next(code, &local)) {
            size_t to = open.items[open.count - 1].scope_end;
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
