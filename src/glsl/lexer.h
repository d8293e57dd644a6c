// Splits GLSL text into lines with no comments, and lines into tokens.
#pragma once

#include "base/source.h"

#include <stdint.h>

typedef struct Span {
    const char *text;
    size_t length;
} Span;

// For printf's "%.*s".
#define SPAN_ARGS(span) (int)(span).length, (span).text

Span span_of(const char *string);
bool span_is(Span span, const char *string);
bool span_equals(Span a, Span b);
bool span_starts_with(Span span, const char *prefix);

// `words` ends with NULL.
bool span_is_any(Span span, const char *const *words);
bool span_is_word(Span span);
bool span_is_number(Span span);

// Takes the next word, number or operator off the front of `rest`. It is empty at the end.
Span span_take_token(Span *rest);

bool span_has_word(Span text, Span word);

// The length of the backslash and line ending at `text`, or 0.
size_t splice_length(const char *text);

// One line as the preprocessor sees it; a backslash joins several of the file's lines into one.
typedef struct SourceLine {
    const Source *source;
    size_t offset; // of `code` in the source
    Span code;     // byte for byte the source's text, with spaces in place of comments
    bool is_added; // by glbake or the host, and not from the user's shader
} SourceLine;

typedef LIST(SourceLine) SourceLines;

// Consecutive lines of one source. They are taken one at a time, as a list of them could need
// many times the memory of the text.
typedef struct LineRun {
    const Source *source;
    const char *code; // the whole source, with spaces for comments and a NUL after each line
    size_t at, end;
} LineRun;

// From GLSL ES 3.00 on, a backslash also continues a comment.
bool source_split_lines(Arena *arena, const Source *source, bool comments_continue, LineRun *lines,
                        Diag *diag);

// Each takes a line off the front: the next that has code, or the next directive. False at the end.
bool line_run_take(LineRun *rest, SourceLine *line);
bool line_run_take_directive(LineRun *rest, SourceLine *line);

// The word after a line's #, with the rest of the line in `rest`. False if there is no #.
bool line_directive(const SourceLine *line, Span *name, Span *rest);

// #if, #else, #endif and their kin.
bool directive_is_conditional(Span name);

// Reports a fault at `at`, which points into the line's code, and shows the line.
bool line_error(Diag *diag, const SourceLine *line, const char *at, const char *format, ...)
    PRINTF_LIKE(4, 5);

// Whether its first tokens are those of `start`.
bool span_starts_like(Span span, Span start);
