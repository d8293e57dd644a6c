// Parameter tables. One row gives a key's type, default, range, unit and description, and from it
// come the parsing, the error messages, the JSON Schema and the reference page.
#pragma once

#include "param/field.h"
#include "param/track.h"

#include <math.h>
#include <stddef.h>

// Each comment names the C type of the struct member. With PARAM_ANIMATED, it is a Track instead.
typedef enum ParamType {
    PARAM_SWITCH, // bool
    PARAM_INT,    // int; int[width] if a width is given
    PARAM_NUMBER, // double; double[width] if a width is given
    PARAM_RANGE,  // double[2]: [min, max], or one number for both
    PARAM_COLOR,  // double[4], straight alpha
    PARAM_CHOICE, // an enum: the index into `choices`
    PARAM_TEXT,   // const char *
    PARAM_PATH,   // const char *, from the current folder
    PARAM_OBJECT, // the struct that `table` describes
    PARAM_LIST,   // a PARAM_ITEMS of what `item` describes
    PARAM_FIELD,  // Field, for a table's `check` or a later step to read
    PARAM_CUSTOM, // whatever `read` writes; it is not called for an absent key
} ParamType;

enum ParamFlag {
    PARAM_REQUIRED = 1 << 0,
    PARAM_ANIMATED = 1 << 1,
    PARAM_SPREAD = 1 << 2,    // one number stands for every component; for a colour, a grey
    PARAM_WHOLE = 1 << 3,     // a PARAM_NUMBER with no fraction, where an int is too small
    PARAM_ABOVE_MIN = 1 << 4, // `min` itself is not allowed
    PARAM_IGNORED = 1 << 5,   // checked, and not stored
    PARAM_LIMIT = 1 << 6,     // `max` is one of the program's limits, and is named as such
};

#define PARAM_ITEMS(type)                                                                          \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
    }

typedef struct Param {
    const char *key;
    ParamType type;
    size_t offset;
    const char *fallback; // the default, as JSON; without one, an absent key leaves zeros
    const char *doc;

    unsigned flags;
    size_t width;
    double min, max; // unchecked if both are 0; for a list, the number of items
    const char *unit;
    const char *const *choices; // ends with NULL
    const struct ParamTable *table;
    const struct Param *item;
    size_t item_size;
    bool (*read)(Reader *reader, Field field, void *out);
    const char *schema; // for PARAM_FIELD and PARAM_CUSTOM, as JSON
} Param;

typedef struct ParamTable {
    const char *name; // in the schema and the reference
    const char *doc;
    const Param *params;           // ends with a row that has no key
    const struct ParamTable *base; // more keys, for a struct that this one starts with
    // Checks across keys, and work that needs them all. Called only if every key was read.
    bool (*check)(Reader *reader, Field object, void *out);
} ParamTable;

// The start of a row whose key is also the name of the struct member.
#define PARAM(owner, member, kind, default_json, description)                                      \
    .key = #member, .type = PARAM_##kind, .offset = offsetof(owner, member),                       \
    .fallback = (default_json), .doc = (description)

// The rest of a PARAM_LIST row whose items are objects.
#define PARAM_OF_OBJECTS(item_type, item_table)                                                    \
    .item = &(const Param){.type = PARAM_OBJECT, .table = (item_table)},                           \
    .item_size = sizeof(item_type)

// Fills `out` from an object, or with defaults if the field is absent. Reports every fault.
bool param_read_table(Reader *reader, Field object, const ParamTable *table, void *out);

// Reads one value into the member at `out`.
bool param_read(Reader *reader, Field field, const Param *param, void *out);

// The index of the choice, or -1. Letter case, hyphens and underscores do not matter.
int param_find_choice(const char *const *choices, const char *text);

// The choices as `a, b or c`.
const char *param_list_choices(Arena *arena, const char *const *choices);
