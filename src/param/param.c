#include "param/param.h"

#include "base/suggest.h"
#include "param/animation.h"
#include "param/numbers.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static bool same_choice(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, "-_");
        b += strspn(b, "-_");
        if (tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return false;
        if (!*a)
            return true;
    }
}

int param_find_choice(const char *const *choices, const char *text) {
    for (int i = 0; choices[i]; i++) {
        if (same_choice(choices[i], text))
            return i;
    }
    return -1;
}

const char *param_list_choices(Arena *arena, const char *const *choices) {
    Text list = {0};
    for (size_t i = 0; choices[i]; i++)
        text_format(&list, "%s%s", !i ? "" : choices[i + 1] ? ", " : " or ", choices[i]);
    return text_move(&list, arena);
}

static bool read_choice(Reader *reader, Field field, const char *const *choices, int *out) {
    if (field.value->kind != VALUE_STRING)
        return field_expected(reader->diag, field, param_list_choices(reader->arena, choices));
    int index = param_find_choice(choices, field.value->string);
    if (index >= 0) {
        *out = index;
        return true;
    }
    Suggestion suggestion = {.typed = field.value->string};
    for (size_t i = 0; choices[i]; i++)
        suggestion_offer(&suggestion, choices[i]);
    return field_error(reader->diag, field, "\"%s\" is not one of %s%s", field.value->string,
                       param_list_choices(reader->arena, choices),
                       suggestion_phrase(&suggestion, reader->arena));
}

static bool read_numeric(Reader *reader, Field field, const Param *param, void *out) {
    if (param->flags & PARAM_ANIMATED)
        return animation_read_param(reader, field, param, out);
    if (field_has(field, "keys"))
        return field_error(reader->diag, field, "this value cannot be animated");
    double numbers[PARAM_MOST_NUMBERS];
    if (!numbers_read(reader, field, param, numbers))
        return false;
    for (size_t i = 0; i < numbers_width(param); i++) {
        if (param->type == PARAM_SWITCH)
            ((bool *)out)[i] = numbers[i] != 0;
        else if (param->type == PARAM_INT)
            ((int *)out)[i] = (int)numbers[i];
        else
            ((double *)out)[i] = numbers[i];
    }
    return true;
}

static bool read_list(Reader *reader, Field field, const Param *param, void *out) {
    if (field.value->kind != VALUE_LIST)
        return field_expected(reader->diag, field, "a list");
    uint32_t count = field.value->count;
    if (count < param->min)
        return field_error(reader->diag, field, "needs at least %.0f item%s", param->min,
                           plural((size_t)param->min));
    if (numbers_are_bounded(param) && count > param->max)
        return field_error(reader->diag, field, "has %u items; the limit is %.0f", count,
                           param->max);
    PARAM_ITEMS(char) list = {arena_alloc(reader->arena, count, param->item_size), count};
    memcpy(out, &list, sizeof list);
    bool ok = true;
    for (uint32_t i = 0; i < count && (ok || !diag_is_full(reader->diag)); i++)
        ok &= param_read(reader, field_item(reader->arena, field, i), param->item,
                         list.items + i * param->item_size);
    return ok;
}

static bool read_text(Reader *reader, Field field, const Param *param, const char **out) {
    if (field.value->kind != VALUE_STRING)
        return field_expected(reader->diag, field, "text");
    if (!(param->flags & PARAM_IGNORED))
        *out = field.value->string;
    return true;
}

bool param_read(Reader *reader, Field field, const Param *param, void *out) {
    switch (param->type) {
    case PARAM_CHOICE:
        return read_choice(reader, field, param->choices, out);
    case PARAM_TEXT:
        return read_text(reader, field, param, out);
    case PARAM_PATH:
        *(const char **)out = field_path(reader, field);
        return *(const char **)out != NULL;
    case PARAM_OBJECT:
        return param_read_table(reader, field, param->table, out);
    case PARAM_LIST:
        return read_list(reader, field, param, out);
    case PARAM_FIELD:
        if (!(param->flags & PARAM_IGNORED))
            *(Field *)out = field;
        return true;
    case PARAM_CUSTOM:
        return param->read(reader, field, out);
    default:
        return read_numeric(reader, field, param, out);
    }
}

static bool read_member(Reader *reader, Field object, const Param *param, void *base) {
    void *out = (char *)base + param->offset;
    Field field = field_member(reader->arena, object, param->key);
    if (!field.value && (param->flags & PARAM_REQUIRED))
        return field_error(reader->diag, object, "\"%s\" is required", param->key);
    if (!field.value && param->fallback) {
        Source *text = source_create(reader->arena, SOURCE_OPTION, "default", param->fallback);
        field.value = value_parse(reader->arena, text, reader->diag);
    }
    if (!field.value && param->type != PARAM_OBJECT && param->type != PARAM_FIELD)
        return true;
    return param_read(reader, field, param, out);
}

static bool table_has_key(const ParamTable *table, const char *key) {
    for (; table; table = table->base) {
        for (const Param *param = table->params; param->key; param++) {
            if (strcasecmp(param->key, key) == 0)
                return true;
        }
    }
    return false;
}

// The key that was probably meant, or else all of them.
static const char *advise_on_key(Arena *arena, const ParamTable *table, const char *typed) {
    Suggestion suggestion = {.typed = typed};
    Text list = {0};
    for (; table; table = table->base) {
        for (const Param *param = table->params; param->key; param++) {
            suggestion_offer(&suggestion, param->key);
            text_format(&list, "%s%s", list.length ? ", " : "; the keys here are ", param->key);
        }
    }
    const char *all = text_move(&list, arena);
    return suggestion.nearest ? suggestion_phrase(&suggestion, arena) : all;
}

static bool check_key(Reader *reader, Field object, uint32_t index, const ParamTable *table) {
    Field member = field_item(reader->arena, object, index);
    const char *key = member.value->key;
    if (!table_has_key(table, key))
        return field_key_error(reader->diag, member, "unknown key \"%s\"%s", key,
                               advise_on_key(reader->arena, table, key));
    // The parser has already reported keys repeated letter for letter.
    const Value *first = value_member(object.value, key);
    if (first && first < member.value && !string_equals(first->key, key))
        return field_key_error(reader->diag, member,
                               "the key \"%s\" is repeated; \"%s\" is the same key", key,
                               first->key);
    return true;
}

bool param_read_table(Reader *reader, Field object, const ParamTable *table, void *out) {
    if (object.value && object.value->kind != VALUE_OBJECT)
        return field_expected(reader->diag, object, "an object");
    bool keys_are_known = true;
    uint32_t count = object.value ? object.value->count : 0;
    for (uint32_t i = 0; i < count && !diag_is_full(reader->diag); i++)
        keys_are_known &= check_key(reader, object, i, table);

    bool ok = true;
    for (const ParamTable *part = table; part; part = part->base) {
        for (const Param *param = part->params; param->key; param++)
            ok &= read_member(reader, object, param, out);
    }
    bool values_are_whole = ok;
    for (const ParamTable *part = table; part && values_are_whole; part = part->base)
        ok &= !part->check || part->check(reader, object, out);
    return ok && keys_are_known;
}
