#include "glsl/declarations.h"

typedef struct StructScope {
    size_t members, end;
    const struct StructScope *earlier; // of the same name
} StructScope;

static void find_location(const Code *code, size_t opening, Declaration *declaration) {
    for (size_t at = opening; at < code_closer(code, opening); at++) {
        if (code_token_is(code, at, "location") && code_token_is(code, at + 1, "="))
            declaration->location_at = at + 2;
    }
}

// Some qualifiers are ordinary names in older versions, so each must be followed by two more words.
static bool is_late_qualifier(const Code *code, size_t at) {
    static const char *const words[] = {
        "flat",   "smooth",   "noperspective", "centroid",  "precise",  "sample", "buffer",
        "shared", "readonly", "coherent",      "writeonly", "restrict", NULL};
    return span_is_any(code_token(code, at), words) && span_is_word(code_token(code, at + 1)) &&
           !code_token_is_one_of(code, at + 2, ",;=(");
}

static size_t read_qualifiers(const Code *code, size_t at, Declaration *declaration) {
    static const struct {
        const char *word;
        Storage storage;
    } storages[] = {{"const", STORAGE_CONST},  {"uniform", STORAGE_UNIFORM},
                    {"attribute", STORAGE_IN}, {"in", STORAGE_IN},
                    {"out", STORAGE_OUT},      {"varying", STORAGE_VARYING},
                    {"inout", STORAGE_OTHER}};
    for (;; at++) {
        Span word = code_token(code, at);
        bool is_qualifier =
            glsl_is_precision(word) || span_is(word, "invariant") || is_late_qualifier(code, at);
        if (is_qualifier && (span_is(word, "buffer") || span_is(word, "shared")))
            declaration->storage = STORAGE_OTHER;
        for (size_t i = 0; i < COUNT_OF(storages); i++) {
            if (span_is(word, storages[i].word)) {
                declaration->storage = storages[i].storage;
                is_qualifier = true;
            }
        }
        if (span_is(word, "layout") && code_token_is(code, at + 1, "(")) {
            find_location(code, at + 1, declaration);
            at = code_skip(code, at + 1) - 1;
        } else if (!is_qualifier) {
            return at;
        }
    }
}

static size_t skip_sizes(const Code *code, size_t at) {
    while (code_token_is(code, at, "["))
        at = code_skip(code, at);
    return at;
}

// Once all constants are known.
static void work_out_numbers(const Code *code, Declaration *global) {
    size_t bracket = global->name_end > global->name + 1 ? global->name + 1 : global->type_sizes;
    int size =
        global->array_size ? code_calculate(code, bracket + 1, code_closer(code, bracket)) : 0;
    if (size > 0)
        global->array_size = size;
    if (global->location_at)
        global->location = code_calculate(code, global->location_at,
                                          code_expression_end(code, global->location_at));
}

static bool read_name(const Code *code, size_t name, Declaration *declaration) {
    declaration->name = name;
    if (!span_is_word(code_token(code, name)))
        return false;
    if (code_token_is(code, name + 1, "(")) {
        declaration->storage = STORAGE_FUNCTION;
        declaration->name_end = name + 1;
        declaration->end = code_skip(code, name + 1);
        return true;
    }
    size_t after = skip_sizes(code, name + 1);
    bool is_array = after > name + 1 || code_token_is(code, declaration->type_sizes, "[");
    declaration->array_size = is_array ? ARRAY_UNKNOWN : ARRAY_NONE;
    declaration->name_end = after;
    declaration->equals = code_token_is(code, after, "=") ? after : 0;
    declaration->end = declaration->equals ? code_expression_end(code, after) : after;
    return code_token_is_one_of(code, declaration->end, ",;)");
}

bool declaration_read(const Code *code, size_t first, Declaration *declaration) {
    static const char *const statements[] = {"return", "else", "do", "case", "precision", NULL};
    *declaration = (Declaration){.first = first, .location = -1};
    size_t at = read_qualifiers(code, first, declaration);
    bool is_struct = code_token_is(code, at, "struct");
    at += is_struct && !code_token_is(code, at + 1, "{");
    declaration->type = declaration->name = at;
    if (!span_is_word(code_token(code, at)) || span_is_any(code_token(code, at), statements))
        return false;
    at++;
    if (code_token_is(code, at, "{") && (is_struct || declaration->storage != STORAGE_GLOBAL)) {
        declaration->members = at;
        at = code_skip(code, at);
    }
    declaration->type_sizes = at;
    return read_name(code, skip_sizes(code, at), declaration);
}

bool declaration_next(const Code *code, Declaration *declaration) {
    Declaration next = *declaration;
    if (!code_token_is(code, next.end, ",") || !read_name(code, next.end + 1, &next))
        return false;
    *declaration = next;
    return true;
}

bool declaration_first_member(const Code *code, size_t members, Declaration *member) {
    return members && declaration_read(code, members + 1, member);
}

bool declaration_next_member(const Code *code, Declaration *member) {
    return declaration_next(code, member) || (code_token_is(code, member->end, ";") &&
                                              declaration_read(code, member->end + 1, member));
}

size_t declaration_members(const Code *code, const Declaration *declaration) {
    enum { MOST_OF_ONE_NAME = 256 };
    if (declaration->members)
        return declaration->members;
    const StructScope *scope = name_map_find(&code->structs, code_token(code, declaration->type));
    for (int i = 0; scope && i < MOST_OF_ONE_NAME; i++, scope = scope->earlier) {
        if (code_closer(code, scope->members) < declaration->type && declaration->type < scope->end)
            return scope->members;
    }
    return 0;
}

static bool find_member(const Code *code, size_t members, Span name, Declaration *member) {
    bool is_there = declaration_first_member(code, members, member);
    while (is_there && !span_equals(code_token(code, member->name), name))
        is_there = declaration_next_member(code, member);
    return is_there;
}

// A block's members go by the block's name, or by their own if the block has no instance.
static bool find_uniform(const Code *code, Span name, Declaration *found) {
    const Declaration *uniform = code_find(code, STORAGE_UNIFORM, name);
    if (uniform)
        *found = *uniform;
    for (size_t i = 0; !uniform && i < code->declarations.count; i++) {
        const Declaration *block = &code->declarations.items[i];
        if (block->storage == STORAGE_UNIFORM && block->members &&
            span_equals(code_token(code, block->type), name)) {
            *found = *block;
            return true;
        }
    }
    return uniform != NULL;
}

Truth declaration_is_struct(const Code *code, const char *path) {
    Span rest = span_of(path);
    Declaration part;
    if (!find_uniform(code, span_take_token(&rest), &part))
        return TRUTH_UNKNOWN;
    for (Span token; (token = span_take_token(&rest)).length;) {
        if (span_is_word(token) &&
            !find_member(code, declaration_members(code, &part), token, &part))
            return TRUTH_UNKNOWN;
    }
    return declaration_members(code, &part) ? TRUTH_YES : TRUTH_NO;
}

static void find_structs(Code *code) {
    Arena *arena = code->preprocessor->arena;
    LIST(size_t) block_ends = {0};
    for (size_t at = 0; at < code->text.count; at++) {
        while (block_ends.count && block_ends.items[block_ends.count - 1] < at)
            block_ends.count--;
        if (!code_token_is(code, at, "{"))
            continue;
        if (!code_token_is(code, at - 2, "struct")) {
            *LIST_PUSH(arena, &block_ends) = code_closer(code, at);
            continue;
        }
        Span name = code_token(code, at - 1);
        StructScope *scope = ARENA_NEW(arena, StructScope, 1);
        *scope =
            (StructScope){at, block_ends.count ? block_ends.items[block_ends.count - 1] : SIZE_MAX,
                          name_map_find(&code->structs, name)};
        name_map_set(arena, &code->structs, name, scope);
    }
}

// Gives the first token after the statement.
static size_t read_statement(Code *code, size_t first) {
    Arena *arena = code->preprocessor->arena;
    Declaration declaration;
    if (declaration_read(code, first, &declaration)) {
        do
            *LIST_PUSH(arena, &code->declarations) = declaration;
        while (declaration_next(code, &declaration));
        return code_skip(code, declaration.end);
    }
    // The members of a block with no name of its own are globals.
    Declaration member;
    bool has_member = declaration.storage != STORAGE_GLOBAL &&
                      !code_token_is(code, declaration.type - 1, "struct") &&
                      declaration_first_member(code, declaration.members, &member);
    for (; has_member; has_member = declaration_next_member(code, &member)) {
        member.storage = declaration.storage;
        member.block = declaration.type;
        *LIST_PUSH(arena, &code->declarations) = member;
    }
    return code_token_is(code, first, "precision") ? code_expression_end(code, first) + 1
                                                   : code_skip(code, declaration.name);
}

void declarations_find(Code *code) {
    find_structs(code);
    for (size_t at = 0; at < code->text.count;)
        at = read_statement(code, at);
    for (size_t i = code->declarations.count; i-- > 0;) {
        Declaration *declaration = &code->declarations.items[i];
        NameMap *first = &code->first_declared[declaration->storage];
        declaration->twin = name_map_find(first, code_token(code, declaration->name));
        name_map_set(code->preprocessor->arena, first, code_token(code, declaration->name),
                     declaration);
    }
    for (size_t i = 0; i < code->declarations.count; i++)
        work_out_numbers(code, &code->declarations.items[i]);
}
