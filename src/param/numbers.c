#include "param/numbers.h"

#include "param/color.h"

#include <float.h>
#include <limits.h>
#include <strings.h>

size_t numbers_width(const Param *param) {
    if (param->type == PARAM_COLOR)
        return 4;
    if (param->type == PARAM_RANGE)
        return 2;
    return param->width ? param->width : 1;
}

bool numbers_are_bounded(const Param *param) {
    return param->min != 0 || param->max != 0;
}

static bool check_bounds(Diag *diag, Field field, const Param *param, double number) {
    if (numbers_are_bounded(param)) {
        bool excludes_min = param->flags & PARAM_ABOVE_MIN;
        if (number < param->min || (excludes_min && number == param->min))
            return field_error(diag, field, "%.15g is too small; it must be %s %.15g", number,
                               excludes_min ? "above" : "at least", param->min);
        if (number > param->max)
            return field_error(diag, field, "%.15g is too large; %s %.15g", number,
                               param->flags & PARAM_LIMIT ? "the limit is" : "it must be at most",
                               param->max);
    }
    if (fabs(number) > (param->type == PARAM_INT ? (double)INT_MAX : FLT_MAX))
        return field_error(diag, field, "%.15g is too large a number", number);
    return true;
}

static bool read_number(Diag *diag, Field field, const Param *param, double *number) {
    bool is_whole = param->type == PARAM_INT || (param->flags & PARAM_WHOLE);
    if (!value_to_number(field.value, number)) {
        if (field.value->kind == VALUE_NUMBER)
            return field_expected(diag, field, "a finite number");
        return field_expected(diag, field, is_whole ? "a whole number" : "a number");
    }
    if (is_whole && *number != floor(*number))
        return field_expected(diag, field, "a whole number");
    return check_bounds(diag, field, param, *number);
}

static bool read_items(Reader *reader, Field list, const Param *param, double *out) {
    bool ok = true;
    for (uint32_t i = 0; i < list.value->count; i++)
        ok &= read_number(reader->diag, field_item(reader->arena, list, i), param, &out[i]);
    return ok;
}

static bool read_switch(Diag *diag, Field field, double *out) {
    const Value *value = field.value;
    const char *text = value->kind == VALUE_STRING ? value->string : "";
    if (value->kind == VALUE_BOOL)
        *out = value->number;
    else if (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0)
        *out = strcasecmp(text, "true") == 0;
    else if (!value_to_number(value, out) || (*out != 0 && *out != 1))
        return field_expected(diag, field, "true or false");
    return true;
}

static bool read_vector(Reader *reader, Field field, const Param *param, double *out) {
    size_t width = numbers_width(param);
    bool spreads = param->type == PARAM_RANGE || (param->flags & PARAM_SPREAD);
    if (field.value->kind == VALUE_LIST && field.value->count == width)
        return read_items(reader, field, param, out);
    if (!spreads || !value_to_number(field.value, out))
        return field_expected(reader->diag, field,
                              arena_format(reader->arena, "%sa list of %zu numbers",
                                           spreads ? "a number or " : "", width));
    for (size_t i = 1; i < width; i++)
        out[i] = out[0];
    return read_number(reader->diag, field, param, out);
}

static bool read_range(Reader *reader, Field field, const Param *param, double *out) {
    if (!read_vector(reader, field, param, out))
        return false;
    return out[0] <= out[1] ||
           field_error(reader->diag, field, "a range is [min, max], but %.15g is above %.15g",
                       out[0], out[1]);
}

static bool read_color_text(Reader *reader, Field field, double *out) {
    const char *text = field.value->string;
    if (color_parse(text, out))
        return true;
    Suggestion suggestion = {.typed = text};
    const char *with_hash = arena_format(reader->arena, "#%s", text);
    if (color_parse(with_hash, out))
        suggestion.nearest = with_hash;
    else
        color_offer_names(&suggestion);
    return field_error(reader->diag, field,
                       "\"%s\" is not a colour (#rgb, #rrggbb, #rrggbbaa, a CSS name or "
                       "[r, g, b, a])%s",
                       text, suggestion_phrase(&suggestion, reader->arena));
}

static bool read_color(Reader *reader, Field field, const Param *param, double *out) {
    const Value *value = field.value;
    const Param channel = {.type = PARAM_NUMBER};
    out[3] = 1;
    if ((param->flags & PARAM_SPREAD) && value_to_number(value, out)) {
        out[1] = out[2] = out[0];
        return check_bounds(reader->diag, field, &(Param){.min = 0, .max = 100}, out[0]);
    }
    if (value->kind == VALUE_STRING)
        return read_color_text(reader, field, out);
    if (value->kind != VALUE_LIST || value->count < 3 || value->count > 4)
        return field_expected(reader->diag, field,
                              "a colour, such as \"#ff8000\", \"orange\" or [1, 0.5, 0]");
    if (!read_items(reader, field, &channel, out))
        return false;
    for (size_t i = 0; i < 4; i++) {
        if (out[i] < 0 || out[i] > 1)
            return field_error(reader->diag, field,
                               "a colour's numbers run from 0 to 1, and %.15g does not%s", out[i],
                               out[i] > 1 ? "; divide by 255, or write \"#rrggbb\"" : "");
    }
    return true;
}

bool numbers_read(Reader *reader, Field field, const Param *param, double *out) {
    switch (param->type) {
    case PARAM_SWITCH:
        return read_switch(reader->diag, field, out);
    case PARAM_COLOR:
        return read_color(reader, field, param, out);
    case PARAM_RANGE:
        return read_range(reader, field, param, out);
    default:
        return param->width ? read_vector(reader, field, param, out)
                            : read_number(reader->diag, field, param, out);
    }
}
