#include "scene/keyboard.h"

#include <ctype.h>
#include <string.h>

static bool read_key(Reader *reader, Field field, void *out) {
    static const char *const names[] = {"backspace", "tab",    "enter", "shift", "control",
                                        "alt",       "escape", "space", "left",  "up",
                                        "right",     "down",   NULL};
    static const int codes[] = {8, 9, 13, 16, 17, 18, 27, 32, 37, 38, 39, 40};
    int *code = out;
    if (field.value->kind != VALUE_STRING)
        return param_read(reader, field, &(Param){.type = PARAM_INT, .max = KEY_CODES - 1}, code);
    const char *text = field.value->string;
    int named = param_find_choice(names, text);
    if (named < 0 && !(isalnum((unsigned char)text[0]) && !text[1]))
        return field_expected(reader->diag, field,
                              arena_format(reader->arena, "a letter, a digit, a key code, %s",
                                           param_list_choices(reader->arena, names)));
    *code = named < 0 ? toupper((unsigned char)text[0]) : codes[named];
    return true;
}

static bool check_press(Reader *reader, Field object, void *out) {
    KeyPress *press = out;
    if (!field_has(object, "until"))
        press->until = press->time;
    return press->until >= press->time ||
           field_error(reader->diag, field_member(reader->arena, object, "until"),
                       "the press ends at %.15g, before it begins at %.15g", press->until,
                       press->time);
}

static const Param press_params[] = {
    {PARAM(
         KeyPress, key, CUSTOM, NULL,
         "A letter or a digit as text; `left`, `right`, `up`, `down`, `space`, `enter`, `escape`, "
         "`tab`, `backspace`, `shift`, `control` or `alt`; or a browser's key code as a number."),
     .flags = PARAM_REQUIRED, .read = read_key,
     .schema = "{\"anyOf\": [{\"type\": \"string\"}, {\"type\": \"integer\", \"minimum\": 0, "
               "\"maximum\": 255}]}"},
    {PARAM(KeyPress, time, NUMBER, NULL, "When it goes down."), .flags = PARAM_REQUIRED,
     .unit = "seconds"},
    {PARAM(KeyPress, until, NUMBER, NULL, "When it comes up; `time` if not given."),
     .unit = "seconds"},
    {0},
};

const ParamTable key_press_table = {
    .name = "key_press",
    .doc = "One press of a key.",
    .params = press_params,
    .check = check_press,
};

void keyboard_state(const KeyPresses *presses, double time, double fps,
                    bool state[KEY_ROWS][KEY_CODES]) {
    memset(state, 0, sizeof(bool[KEY_ROWS][KEY_CODES]));
    for (size_t i = 0; i < presses->count; i++) {
        const KeyPress *press = &presses->items[i];
        if (press->time > time + TIME_EPSILON)
            continue;
        // A tap that falls between two frames is still seen, on the later one.
        bool is_new = time - press->time < 1 / fps - TIME_EPSILON;
        state[KEYS_HELD][press->key] |= is_new || time <= press->until + TIME_EPSILON;
        state[KEYS_JUST_PRESSED][press->key] |= is_new;
        state[KEYS_TOGGLED][press->key] ^= true;
    }
}
