#include "glsl/hints.h"

#include <regex.h>
#include <string.h>

#define STRICT_NUMBERS "GLSL ES never turns an int into a float: write 5.0 for 5, or float(n)"
#define UNKNOWN_FUNCTION(name) "no function with name '" name "'|'" name "' : no matching"

typedef enum Condition {
    ALWAYS,
    IN_ES,
    IN_ES_WITH_INTEGER, // on the line, for a message that names no types
    BEFORE_IN_OUT,
    SINCE_IN_OUT,
} Condition;

// Each pattern has Mesa's wording, then ANGLE's. The first row that applies is taken.
static const struct {
    const char *pattern;
    Condition condition;
    const char *hint;
} hints[] = {
    {"glbake_scalar_vector_or_matrix", ALWAYS, "the value must be one of those"},
    {UNKNOWN_FUNCTION("texture"), BEFORE_IN_OUT,
     "in this version of GLSL it is called texture2D()"},
    {UNKNOWN_FUNCTION("texture2D"), SINCE_IN_OUT, "in this version of GLSL it is called texture()"},
    {UNKNOWN_FUNCTION("(dFd.|fwidth)") "|derivatives' : extension is disabled", IN_ES,
     "before all code, add \"#extension GL_OES_standard_derivatives : enable\""},
    {"no matching function.*int|could not implicitly convert|type int[ ,].*float|"
     "operator.*must have the same type|"
     "(wrong operand|cannot convert|ternary).*(int'.*float|float.*int')",
     IN_ES, STRICT_NUMBERS},
    {"\\?: operator must have matching|no matching overloaded|return is not matching",
     IN_ES_WITH_INTEGER, STRICT_NUMBERS},
    {"initializer of global.*constant|global variable initializers must be constant", IN_ES,
     "in GLSL ES a global starts from a constant; assign it at the top of main()"},
    {"float(ing-point)? suffix", IN_ES, "GLSL ES 1.00 has no f suffix: write 1.0 for 1.0f"},
    {"gl_FragColor.*undeclared", ALWAYS,
     "in this version of GLSL, declare \"out vec4 color;\" and write to that"},
    {"only valid for function parameters|'(in|out)' : storage qualifier", BEFORE_IN_OUT,
     "in and out need \"#version 300 es\" on the first line"},
    {"#version (must appear|directive must occur)", ALWAYS,
     "put #version before all else in its file"},
    {"extension directive (is not allowed|must occur)", ALWAYS, "put #extension before all code"},
    {"uniform.*precision|precisions of uniform", IN_ES,
     "give it the same precision in both stages"},
};

static bool has_integer(Span line) {
    Span before = span_of("");
    for (Span token; (token = span_take_token(&line)).length; before = token) {
        if (strspn(token.text, "0123456789") == token.length && !span_is(before, "["))
            return true;
    }
    return false;
}

static bool holds(Condition condition, GlslVersion version, Span line) {
    switch (condition) {
    case IN_ES:
        return version.is_es;
    case IN_ES_WITH_INTEGER:
        return version.is_es && has_integer(line);
    case BEFORE_IN_OUT:
    case SINCE_IN_OUT:
        return glsl_version_has_in_out(version) == (condition == SINCE_IN_OUT);
    default:
        return true;
    }
}

static bool matches(const char *pattern, const char *message) {
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0)
        memory_exhausted();
    bool is_found = regexec(&compiled, message, 0, NULL, 0) == 0;
    regfree(&compiled);
    return is_found;
}

const char *hints_add(Arena *arena, const char *message, Span line, const ProgramSource *source,
                      ShaderStage stage) {
    // The patterns take time that grows as the square of a message's length.
    enum { MOST_READ = 400 };
    const Hints *of_host = &source->request.language.hints;
    GlslVersion version = source->stages[stage].preprocessor.version;
    for (size_t i = 0; i < of_host->count && strstr(message, "undeclared"); i++) {
        if (span_has_word(span_of(message), span_of(of_host->items[i].word)))
            return arena_format(arena, "%s (hint: %s)", message, of_host->items[i].text);
    }
    const char *start = arena_copy(arena, message, strnlen(message, MOST_READ));
    for (size_t i = 0; i < COUNT_OF(hints); i++) {
        if (holds(hints[i].condition, version, line) && matches(hints[i].pattern, start))
            return arena_format(arena, "%s (hint: %s)", message, hints[i].hint);
    }
    return message;
}
