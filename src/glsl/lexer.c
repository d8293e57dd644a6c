#include "glsl/lexer.h"

#include <ctype.h>
#include <string.h>
#include <sys/param.h>

Span span_of(const char *string) {
    return (Span){string, strlen(string)};
}

bool span_equals(Span a, Span b) {
    return a.length == b.length && (!a.length || memcmp(a.text, b.text, a.length) == 0);
}

// Most calls fail at the first byte, so the string is not measured first.
bool span_is(Span span, const char *string) {
    size_t same = 0;
    while (same < span.length && string[same] && span.text[same] == string[same])
        same++;
    return same == span.length && !string[same];
}

bool span_starts_with(Span span, const char *prefix) {
    return span_is((Span){span.text, MIN(span.length, strlen(prefix))}, prefix);
}

bool span_is_any(Span span, const char *const *words) {
    while (*words && !span_is(span, *words))
        words++;
    return *words != NULL;
}

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_';
}

bool span_is_word(Span span) {
    return span.length && is_word_byte(span.text[0]) && !isdigit((unsigned char)span.text[0]);
}

bool span_is_number(Span span) {
    return span.length &&
           isdigit((unsigned char)span.text[span.text[0] == '.' && span.length > 1 ? 1 : 0]);
}

size_t splice_length(const char *text) {
    size_t ending = text[0] == '\\' ? line_ending_length(text + 1) : 0;
    return ending ? ending + 1 : 0;
}

static size_t number_length(Span rest) {
    bool is_hex = rest.length > 1 && tolower((unsigned char)rest.text[1]) == 'x';
    size_t length = 1;
    for (; length < rest.length; length++) {
        char byte = rest.text[length];
        bool is_exponent_sign = !is_hex && (byte == '+' || byte == '-') &&
                                tolower((unsigned char)rest.text[length - 1]) == 'e';
        if (!is_word_byte(byte) && byte != '.' && !is_exponent_sign)
            break;
    }
    return length;
}

static size_t token_length(Span rest) {
    static const char *const long_operators[] = {
        "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^",
        "++",  "--",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##"};
    if (span_is_number(rest))
        return number_length(rest);
    size_t length = 0;
    while (length < rest.length && is_word_byte(rest.text[length]))
        length++;
    bool may_be_long = !length && rest.length > 1 && strchr("<>=&|^+-#", rest.text[1]);
    for (size_t i = 0; may_be_long && !length && i < COUNT_OF(long_operators); i++) {
        size_t size = strlen(long_operators[i]);
        if (span_is((Span){rest.text, MIN(size, rest.length)}, long_operators[i]))
            length = size;
    }
    return length ? length : MIN(rest.length, 1);
}

Span span_take_token(Span *rest) {
    while (rest->length && (isspace((unsigned char)*rest->text) || splice_length(rest->text))) {
        rest->text++;
        rest->length--;
    }
    Span token = {rest->text, token_length(*rest)};
    rest->text += token.length;
    rest->length -= token.length;
    return token;
}

bool span_has_word(Span text, Span word) {
    if (!memmem(text.text, text.length, word.text, word.length))
        return false;
    for (Span token; (token = span_take_token(&text)).length;) {
        if (span_equals(token, word))
            return true;
    }
    return false;
}

typedef struct Splitter {
    char *code;
    char first_byte; // of the line's code, or 0 while it is blank
} Splitter;

static void end_line(Splitter *splitter, size_t end) {
    splitter->code[end] = '\0';
    splitter->first_byte = 0;
}

static size_t blank_line_comment(char *code, size_t at, bool comments_continue) {
    while (code[at] && !line_ending_length(code + at)) {
        size_t length = comments_continue ? MAX(splice_length(code + at), 1) : 1;
        memset(code + at, ' ', length);
        at += length;
    }
    return at;
}

// A directive runs on through a comment's line breaks. Other lines end there, to keep their
// numbers.
static size_t blank_block_comment(Splitter *splitter, size_t at, size_t end) {
    for (; at < end; at++) {
        if (splitter->first_byte != '#' && line_ending_length(splitter->code + at))
            end_line(splitter, at);
        else
            splitter->code[at] = ' ';
    }
    return at;
}

static size_t skip_code(Splitter *splitter, size_t at) {
    const char *here = splitter->code + at;
    if (!splitter->first_byte && !isspace((unsigned char)*here))
        splitter->first_byte = *here;
    // A quoted path may hold "//".
    size_t quoted = *here == '"' && splitter->first_byte == '#' ? strcspn(here + 1, "\"\r\n") : 0;
    return at + 1 + (quoted && here[quoted + 1] == '"' ? quoted + 1 : 0);
}

bool source_split_lines(Arena *arena, const Source *source, bool comments_continue, LineRun *lines,
                        Diag *diag) {
    if (!source_check_text(source, diag))
        return false;
    char *code = arena_copy(arena, source->bytes, source->size);
    size_t at = source_text_start(source);
    Splitter splitter = {.code = code};
    *lines = (LineRun){source, code, at, source->size};
    while (code[at]) {
        if (splice_length(code + at)) {
            at += splice_length(code + at);
        } else if (code[at] == '\n' || code[at] == '\r') {
            end_line(&splitter, at++);
        } else if (code[at] == '/' && code[at + 1] == '/') {
            at = blank_line_comment(code, at, comments_continue);
        } else if (code[at] == '/' && code[at + 1] == '*') {
            const char *close = strstr(code + at + 2, "*/");
            if (!close)
                return line_error(diag, &(SourceLine){source, at, {code + at, 2}, false}, code + at,
                                  "this comment is never closed");
            at = blank_block_comment(&splitter, at, (size_t)(close - code) + 2);
        } else {
            at = skip_code(&splitter, at);
        }
    }
    return true;
}

bool line_run_take(LineRun *rest, SourceLine *line) {
    while (rest->at < rest->end) {
        Span code = span_of(rest->code + rest->at);
        *line = (SourceLine){rest->source, rest->at, code, false};
        rest->at += code.length + 1;
        if (span_take_token(&code).length)
            return true;
    }
    return false;
}

bool line_run_take_directive(LineRun *rest, SourceLine *line) {
    while (rest->at < rest->end) {
        const char *start = rest->code + rest->at;
        const char *hash = memchr(start, '#', rest->end - rest->at);
        if (!hash)
            break;
        while (hash > start && hash[-1])
            hash--;
        Span code = span_of(hash);
        *line = (SourceLine){rest->source, (size_t)(hash - rest->code), code, false};
        rest->at = line->offset + code.length + 1;
        if (span_is(span_take_token(&code), "#"))
            return true;
    }
    rest->at = rest->end;
    return false;
}

bool line_directive(const SourceLine *line, Span *name, Span *rest) {
    *rest = line->code;
    if (!span_is(span_take_token(rest), "#"))
        return false;
    *name = span_take_token(rest);
    return true;
}

bool directive_is_conditional(Span name) {
    return span_is_any(
        name, (const char *const[]){"if", "ifdef", "ifndef", "elif", "else", "endif", NULL});
}

bool line_error(Diag *diag, const SourceLine *line, const char *at, const char *format, ...) {
    Arena scratch = {0};
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(&scratch, format, arguments);
    va_end(arguments);
    size_t offset = MIN(line->offset + (size_t)(at - line->code.text), line->source->size);
    diag_add(diag, (DiagEntry){DIAG_INPUT, source_place(line->source, offset), message,
                               source_excerpt(&scratch, line->source, offset)});
    arena_finish(&scratch);
    return false;
}

bool span_starts_like(Span span, Span start) {
    Span wanted = span_take_token(&start);
    while (wanted.length && span_equals(wanted, span_take_token(&span)))
        wanted = span_take_token(&start);
    return !wanted.length;
}
