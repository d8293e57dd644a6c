// Works out a shader's conditions and expands its macros. The driver gets the result, so that what
// glbake reads and changes is exactly what is compiled, and no macro reaches the code that it adds.
#pragma once

#include "glsl/preprocess.h"

typedef enum DirectiveKind {
    DIRECTIVE_SETTING,   // #extension or #pragma
    DIRECTIVE_CONDITION, // one that was worked out
    DIRECTIVE_OTHER,
} DirectiveKind;

// A directive on a compiled line. The driver is still shown these, and so reports their faults.
typedef struct Directive {
    DirectiveKind kind;
    size_t line;
    size_t next_token;
} Directive;

typedef struct Preprocessed {
    const Token *tokens;
    size_t count;
    LIST(Directive) directives;
} Preprocessed;

// The result lives in the preprocessor's arena.
bool preprocess(const Preprocessor *preprocessor, DriverMacros driver, Preprocessed *out,
                Diag *diag);
