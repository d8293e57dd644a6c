#include "glsl/compiler_log.h"

#include <ctype.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

// Mesa writes "0:12(5): error: ...", NVIDIA "0(12) : error C1008: ...", and most others
// "ERROR: 0:12: ...". The source number is no use: Mesa gives 0 whatever #line says.
#define LOG_LINE                                                                                   \
    "^(ERROR: )?[0-9]+[:(]([0-9]+)(\\(([0-9]+)\\)|\\))? ?: ((preprocessor |fatal )?error[^:]*: )?"
enum { GROUP_PREFIX = 1, GROUP_LINE, GROUP_COLUMN = 4, GROUP_ERROR, GROUP_COUNT };

#define STRICT_NUMBERS "GLSL ES never turns an int into a float: write 5.0 for 5, or float(n)"

// A hint applies when the message holds both of its texts.
static const struct {
    const char *first, *second, *hint;
    bool only_es;
} hints[] = {
    {"no matching function", "int", STRICT_NUMBERS, true},
    {"could not implicitly convert", "", STRICT_NUMBERS, true},
    {"of type int cannot be assigned", "float", STRICT_NUMBERS, true},
    {"with wrong type int", "float", STRICT_NUMBERS, true},
    {"must have the same type", "operator", STRICT_NUMBERS, true},
    {"initializer of global", "constant",
     "in GLSL ES a global starts from a constant; assign it at the top of main()", true},
    {"Float suffixes", "", "GLSL ES 1.00 has no f suffix: write 1.0 for 1.0f", true},
    {"no function with name", "'texture'",
     "texture() needs \"#version 300 es\" on the first line; without it, use texture2D()", true},
    {"no function with name", "'texture2D'", "from GLSL ES 3.00 on, it is called texture()", false},
    {"no function with name", "'dFd",
     "in GLSL ES 1.00, add \"#extension GL_OES_standard_derivatives : enable\"", true},
    {"no function with name", "'fwidth'",
     "in GLSL ES 1.00, add \"#extension GL_OES_standard_derivatives : enable\"", true},
    {"gl_FragColor", "undeclared", "from GLSL ES 3.00 on, declare \"out vec4 color;\"", false},
    {"iGlobalTime", "undeclared", "Shadertoy now calls it iTime; -D iGlobalTime=iTime will do",
     false},
    {"`u_", "undeclared", "a plain shader declares what it uses, as in \"uniform float u_time;\"",
     false},
    {"qualifier in declaration", "only valid for function parameters",
     "in and out need \"#version 300 es\" on the first line", false},
    {"#version must appear", "", "put #version before all other code, in the shader's own file",
     false},
    {"has no matching", "output",
     "built-in vertex shaders write v_color, v_texcoord, v_normal and v_position", false},
    {"precision", "uniform", "give it the same precision in both stages", true},
};

static const char *with_hint(Arena *arena, const char *message, bool is_es) {
    for (size_t i = 0; i < COUNT_OF(hints); i++) {
        const char *first = strstr(message, hints[i].first);
        if (first && strstr(message, hints[i].second) && (is_es || !hints[i].only_es))
            return arena_format(arena, "%s (hint: %s)", message, hints[i].hint);
    }
    return message;
}

static char *tidy(char *message) {
    char *out = message;
    for (const char *at = message; *at; at++) {
        at += string_starts_with(at, "glbake_main") ? strlen("glbake_") : 0;
        *out++ = *at;
    }
    *out = '\0';
    char *candidates = strstr(message, "; candidates are:");
    char *end = candidates ? candidates : message + strlen(message);
    while (end > message && isspace((unsigned char)end[-1]))
        end--;
    *end = '\0';
    return message;
}

// Mesa counts columns after its preprocessor has made each run of spaces one.
static const char *find_column(Span code, long column) {
    const char *at = code.text;
    const char *last = code.text + code.length - 1;
    for (; at < last && (column > 1 || isspace((unsigned char)*at)); at++)
        column -= !isspace((unsigned char)at[0]) || !isspace((unsigned char)at[1]);
    return at;
}

// A fault that shows in the lines added after the user's, such as a missing brace, is the user's.
static const SourceLine *last_user_line(const ShaderText *text) {
    for (size_t i = text->origins.count; i-- > 0;) {
        if (text->origins.items[i] && !line_is_built_in(text->origins.items[i]))
            return text->origins.items[i];
    }
    return NULL;
}

static void report_line(const StageSource *stage, long number, long column, const char *message,
                        Diag *diag) {
    const ShaderText *text = &stage->text;
    bool is_known = number >= 1 && (size_t)number <= text->origins.count;
    const SourceLine *line = is_known ? text->origins.items[number - 1] : NULL;
    const SourceLine *last = last_user_line(text);
    if (line && (!line_is_built_in(line) || !last))
        line_error(diag, line, find_column(line->code, column), "%s", message);
    else if (!last)
        diag_machine_error(diag, NOWHERE, "the driver refuses a built-in shader: %s", message);
    else if (number == 1)
        diag_error(diag, source_place(last->source, 0), "%s", message);
    else
        line_error(diag, last, find_column(last->code, (long)last->code.length),
                   "by the end of the shader: %s", message);
}

static long group_number(const char *line, regmatch_t group) {
    return group.rm_so < 0 ? 0 : strtol(line + group.rm_so, NULL, 10);
}

static bool is_after_users_code(const ShaderText *text, long number) {
    return number < 1 || (size_t)number > text->origins.count || !text->origins.items[number - 1] ||
           line_is_built_in(text->origins.items[number - 1]);
}

void compiler_log_report(const ProgramSource *source, ShaderStage stage, const char *log,
                         Diag *diag) {
    const StageSource *text = &source->stages[stage];
    Arena scratch = {0};
    regex_t pattern;
    if (regcomp(&pattern, LOG_LINE, REG_EXTENDED) != 0)
        memory_exhausted();
    long previous = -1;
    char *rest = arena_string(&scratch, log);
    for (char *line; (line = strsep(&rest, "\n")) && (previous < 0 || !diag_is_full(diag));) {
        regmatch_t groups[GROUP_COUNT];
        if (regexec(&pattern, line, GROUP_COUNT, groups, 0) != 0 ||
            (groups[GROUP_PREFIX].rm_so < 0 && groups[GROUP_ERROR].rm_so < 0))
            continue;
        // Further errors on a line, or in the added lines, only follow from the first.
        long number = group_number(line, groups[GROUP_LINE]);
        if (number == previous || (previous >= 0 && is_after_users_code(&text->text, number)))
            continue;
        previous = number;
        const char *message =
            with_hint(&scratch, tidy(line + groups[0].rm_eo), text->version.is_es);
        report_line(text, number, group_number(line, groups[GROUP_COLUMN]),
                    *message ? message : "the shader does not compile", diag);
    }
    if (previous < 0)
        report_line(text, 1, 0,
                    arena_format(&scratch, "the shader does not compile: %s",
                                 tidy(arena_string(&scratch, log))),
                    diag);
    regfree(&pattern);
    arena_finish(&scratch);
}

// Mesa quotes names as `name'.
static const char *quoted_name(Arena *arena, const char *message) {
    const char *open = strchr(message, '`');
    return open ? arena_copy(arena, open + 1, strcspn(open + 1, "'`(")) : "";
}

void linker_log_report(const ProgramSource *source, const char *log, Diag *diag) {
    Arena scratch = {0};
    const char *first_error = strstr(log, "error: ");
    const char *text = first_error ? first_error + strlen("error: ") : log;
    const char *message = tidy(arena_copy(&scratch, text, strcspn(text, first_error ? "\n" : "")));
    diag_error(diag, program_source_place(source, quoted_name(&scratch, message)),
               "the shaders do not link: %s",
               with_hint(&scratch, message, !program_source_needs_desktop_gl(source)));
    arena_finish(&scratch);
}
