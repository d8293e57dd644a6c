#include "base/markup.h"

#include <ctype.h>
#include <iconv.h>
#include <string.h>

const char *markup_one_line(Arena *arena, const char *text) {
    char *line = arena_string(arena, text);
    for (char *at = line; *at; at++) {
        if (iscntrl((unsigned char)*at))
            *at = '?';
    }
    return line;
}

void markup_add_xml(Text *out, const char *text) {
    for (; *text; text++) {
        if (strchr("<>&\"'\t\r", *text))
            text_format(out, "&#%d;", *text);
        else if (iscntrl((unsigned char)*text) && *text != '\n')
            text_add(out, "?"); // XML 1.0 cannot hold these even as references
        else
            text_append(out, text, 1);
    }
}

void markup_add_annotation(Text *out, const char *text, bool is_property) {
    for (; *text; text++) {
        // GitHub decodes only these.
        if (strchr(is_property ? "%\r\n:," : "%\r\n", *text))
            text_format(out, "%%%02X", *text);
        else if (iscntrl((unsigned char)*text) && *text != '\t')
            text_add(out, "?");
        else
            text_append(out, text, 1);
    }
}

void markup_add_shell_word(Text *out, const char *word) {
    bool is_plain = *word != '\0';
    for (const char *at = word; *at; at++)
        is_plain &= isalnum((unsigned char)*at) || strchr("_-+=@%:,./", *at);
    text_add(out, is_plain ? " " : " '");
    for (; *word; word++) {
        if (*word == '\'')
            text_add(out, "'\\''");
        else
            text_append(out, word, 1);
    }
    text_add(out, is_plain ? "" : "'");
}

void markup_keep_utf8(Text *text) {
    Text kept = {0};
    char *from = text->data;
    char *to = text_reserve(&kept, text->length);
    size_t left = text->length;
    size_t room = text->length;
    iconv_t converter = iconv_open("UTF-8//IGNORE", "UTF-8");
    iconv(converter, &from, &left, &to, &room);
    iconv_close(converter);
    *to = '\0';
    kept.length = text->length - room;
    text_finish(text);
    *text = kept;
}

bool markup_is_utf8(const char *string) {
    Text text = {0};
    text_add(&text, string);
    markup_keep_utf8(&text);
    bool is_whole = text.length == strlen(string);
    text_finish(&text);
    return is_whole;
}

void markup_add_script_json(Text *out, const cJSON *document) {
    char *json = memory_require(cJSON_PrintUnformatted(document));
    char *rest = json;
    for (const char *part; (part = strsep(&rest, "<"));) {
        text_add(out, part);
        text_add(out, rest ? "\\u003c" : "");
    }
    cJSON_free(json);
}

const char *markup_copy_until(Text *out, const char *template, const char *mark) {
    const char *found = strstr(template, mark);
    text_append(out, template, (size_t)(found - template));
    return found + strlen(mark);
}
