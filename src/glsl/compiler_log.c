#include "glsl/compiler_log.h"

#include "glsl/hints.h"

#include <ctype.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

// Mesa writes "0:12(5): error: ...", NVIDIA "0(12) : error C1008: ...", and most others
// "ERROR: 0:12: ...". The source number is no use: Mesa gives 0 whatever #line says.
#define LOG_LINE                                                                                   \
    "^(ERROR: )?[0-9]+[:(]([0-9]+)(\\(([0-9]+)\\)|\\))? ?: ((preprocessor |fatal )?error[^:]*: )?"
enum { GROUP_PREFIX = 1, GROUP_LINE, GROUP_COLUMN = 4, GROUP_ERROR, GROUP_COUNT };

static char *tidy(char *message) {
    char *out = message;
    for (const char *at = message; *at; at++) {
        if (string_starts_with(at, "glbake_main") || string_starts_with(at, "glbake_smoothstep") ||
            string_starts_with(at, "glbake_gl_"))
            at += strlen("glbake_");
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

// A fault that shows in the lines added after the user's, such as a missing brace, is the user's.
static const SourceLine *last_user_line(const Code *code) {
    for (size_t at = code->text.count; at-- > 0;) {
        if (!code_is_added(code, at))
            return code_line(code, at);
    }
    return NULL;
}

// Zeroed if there is no such line.
static TextLine line_numbered(const ShaderText *text, long number) {
    return number >= 1 && (size_t)number <= text->lines.count ? text->lines.items[number - 1]
                                                              : (TextLine){0};
}

// A line that glbake made to hold a user's expression. It has that expression's place.
static bool is_wrapper(TextLine line) {
    return line.origin && line.origin->source->origins &&
           memmem(line.origin->code.text, line.origin->code.length, "glbake_", strlen("glbake_"));
}

// The user's shader and a host of the user's own are files that the user can mend.
static bool is_in_users_file(TextLine line) {
    return line.origin && line.origin->source->kind != SOURCE_BUILT_IN && !is_wrapper(line);
}

static void report_line(const StageSource *stage, long number, long column, const char *message,
                        Diag *diag) {
    TextLine line = line_numbered(&stage->text, number);
    const SourceLine *last = last_user_line(&stage->code);
    if (is_wrapper(line)) {
        diag_error(diag, source_place(line.origin->source, line.origin->offset), "%s", message);
    } else if (is_in_users_file(line) || (line.origin && !last)) {
        line_error(diag, line.origin, shader_text_trace(&stage->text, &stage->code, line, column),
                   "%s", message);
    } else if (!last) {
        diag_machine_error(diag, NOWHERE, "the driver refuses a built-in shader: %s", message);
    } else if (number == 1) {
        diag_error(diag, source_place(last->source, 0), "%s", message);
    } else {
        const char *end = last->code.text + last->code.length - 1;
        while (end > last->code.text && isspace((unsigned char)*end))
            end--;
        line_error(diag, last, end, "by the end of the shader: %s", message);
    }
}

// The first thing in quotes, which Mesa opens with ` and others with '.
static const char *quoted_name(Arena *arena, const char *message) {
    const char *open = strpbrk(message, "`'");
    return open ? arena_copy(arena, open + 1, strcspn(open + 1, "'`(")) : "";
}

static Span text_of_line(const char *text, long number) {
    for (; number > 1 && strchr(text, '\n'); number--)
        text = strchr(text, '\n') + 1;
    return (Span){text, strcspn(text, "\n")};
}

// For a compiler that gives no column but starts with the token in quotes. 0 if that is not found.
static long column_of_quoted(Arena *arena, Span line, const char *message) {
    const char *name = *message == '\'' ? quoted_name(arena, message) : "";
    for (Span rest = line, token; (token = span_take_token(&rest)).length;) {
        if (span_is(token, name))
            return token.text - line.text + 1;
    }
    return 0;
}

static long group_number(const char *line, regmatch_t group) {
    return group.rm_so < 0 ? 0 : strtol(line + group.rm_so, NULL, 10);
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
    // ANGLE quotes a line's end as it is.
    for (char *at = rest; (at = strstr(at, "'\n' : ")); at++)
        at[1] = ' ';
    for (char *line; (line = strsep(&rest, "\n")) && (previous < 0 || !diag_is_full(diag));) {
        regmatch_t groups[GROUP_COUNT];
        if (regexec(&pattern, line, GROUP_COUNT, groups, 0) != 0 ||
            (groups[GROUP_PREFIX].rm_so < 0 && groups[GROUP_ERROR].rm_so < 0))
            continue;
        // Further errors on a line, or in the added lines, only follow from the first.
        long number = group_number(line, groups[GROUP_LINE]);
        if (number == previous ||
            (previous >= 0 && !is_in_users_file(line_numbered(&text->text, number))))
            continue;
        previous = number;
        Span code = text_of_line(text->text.text, number);
        const char *words = tidy(line + groups[0].rm_eo);
        long column = group_number(line, groups[GROUP_COLUMN]);
        report_line(text, number, column ? column : column_of_quoted(&scratch, code, words),
                    *words ? hints_add(&scratch, words, code, source, stage)
                           : "the shader does not compile",
                    diag);
    }
    if (previous < 0)
        report_line(text, 1, 0,
                    arena_format(&scratch, "the shader does not compile: %s",
                                 tidy(arena_string(&scratch, log))),
                    diag);
    regfree(&pattern);
    arena_finish(&scratch);
}

void linker_log_report(const ProgramSource *source, const char *log, Diag *diag) {
    Arena scratch = {0};
    const char *first_error = strstr(log, "error: ");
    const char *text = first_error ? first_error + strlen("error: ") : log;
    const char *message = tidy(arena_copy(&scratch, text, strcspn(text, first_error ? "\n" : "")));
    diag_error(diag, program_source_place(source, quoted_name(&scratch, message)),
               "the shaders do not link: %s",
               hints_add(&scratch, message, span_of(""), source, STAGE_FRAGMENT));
    arena_finish(&scratch);
}
