// The macros in force at one line, and their expansion.
#pragma once

#include "glsl/condition.h"
#include "glsl/name_map.h"
#include "glsl/version.h"

// Answers for the macros that only a driver knows, such as those of its extensions.
typedef struct DriverMacros {
    bool (*defines)(void *context, GlslVersion version, Span name);
    void *context;
} DriverMacros;

typedef struct Macros {
    Arena *arena;
    GlslVersion version;
    DriverMacros driver; // if zeroed, such a macro is TRUTH_UNKNOWN
    NameMap by_name;
    size_t expanded_size; // of all that expansions have read so far, which has a limit
} Macros;

typedef struct MacroFault {
    const char *message;
    Token token;
} MacroFault;

// With those that the version defines.
Macros macros_start(Arena *arena, GlslVersion version, DriverMacros driver);

// `definition` is what follows "#define". `certain` is false on a line that may not be compiled.
void macros_define(Macros *macros, Span definition, bool certain);
void macros_undefine(Macros *macros, Span name, bool certain);

Truth macros_are_defining(const Macros *macros, Span name);

// The condition of #if, #ifdef, #ifndef, #elif or #else. `rest` follows the directive's name.
Truth macros_evaluate(Macros *macros, Span directive, Span rest);

// Appends the expansion of `tokens` to `out`, or else fills in the fault.
bool macros_expand(Macros *macros, const Tokens *tokens, Tokens *out, MacroFault *fault);
