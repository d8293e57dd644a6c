// Keeps the user's text as text in each place that it is put.
#pragma once

#include "base/text.h"

#include <cJSON.h>

// With "?" for each control character.
const char *markup_one_line(Arena *arena, const char *text);

// For an element or an attribute.
void markup_add_xml(Text *out, const char *text);

// For a script element. With no "<" in it, no text can end the element.
void markup_add_script_json(Text *out, const cJSON *document);

// Copies a template up to the mark, and gives what follows the mark.
const char *markup_copy_until(Text *out, const char *template, const char *mark);

// For a GitHub workflow command: its message, or one of its properties.
void markup_add_annotation(Text *out, const char *text, bool is_property);

// A space, then the text as one word of a POSIX shell.
void markup_add_shell_word(Text *out, const char *word);

// Drops the bytes that are not UTF-8, which would make a whole JSON or XML document invalid.
void markup_keep_utf8(Text *text);
bool markup_is_utf8(const char *string);
