// Scripted presses of keys, which shaders read as a texture.
#pragma once

#include "param/param.h"

typedef struct KeyPress {
    int key; // a browser's keyCode
    double time, until;
} KeyPress;

typedef PARAM_ITEMS(KeyPress) KeyPresses;

extern const ParamTable key_press_table;

enum { KEY_CODES = 256 };
typedef enum KeyRow { KEYS_HELD, KEYS_JUST_PRESSED, KEYS_TOGGLED, KEY_ROWS } KeyRow;

void keyboard_state(const KeyPresses *presses, double time, double fps,
                    bool state[KEY_ROWS][KEY_CODES]);
