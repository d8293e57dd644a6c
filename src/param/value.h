// A JSON tree whose nodes know where they were written. Trees are never changed once built, so
// overrides and cases can share the parts that they leave alone.
#pragma once

#include "base/diag.h"
#include "base/source.h"

#include <stdint.h>

typedef enum ValueKind {
    VALUE_NULL,
    VALUE_BOOL,
    VALUE_NUMBER,
    VALUE_STRING,
    VALUE_LIST,
    VALUE_OBJECT,
} ValueKind;

typedef struct Value {
    ValueKind kind : 7;
    bool has_index : 1; // its keys are in a hash table, which the slot before its items holds
    bool is_draft : 1;  // its items are its own, and may be changed in place
    unsigned rank : 23; // above its siblings' if an override set it, or a part of it, after them
    uint32_t count;     // items of a list or an object
    const Source *source;
    uint32_t offset, key_offset;
    const char *key; // in an object
    union {
        double number; // 0 or 1 for a bool
        const char *string;
        const struct Value *items;
        struct KeyIndex *index;
    };
} Value;

// NULL after reporting a syntax error.
const Value *value_parse(Arena *arena, const Source *source, Diag *diag);

// JSON if the text is JSON, else a string. For values typed on the command line.
const Value *value_parse_or_string(Arena *arena, const Source *source);

Place value_place(const Value *value);
Place value_key_place(const Value *value);

// A scalar as it was written, so that 2.0 stays "2.0". A string loses its quotes.
const char *value_spelling(Arena *arena, const Value *value);

// Such as `the text "abc"` or `a list of 3`, for messages.
const char *value_describe(Arena *arena, const Value *value);

// NULL and JSON's null are both absent.
bool value_is_absent(const Value *value);

// A number, or a string that spells one.
bool value_to_number(const Value *value, double *number);

// Goes through the members, null or not, whose key is these bytes in any letter case. `previous` is
// NULL at first, and so is the result after the last.
const Value *value_next_member(const Value *object, const char *key, size_t length,
                               const Value *previous);

// The member with one of glbake's own keys, in any letter case. NULL if absent or not an object.
const Value *value_member(const Value *object, const char *key);

// The same for one of the user's names, whose letter case matters.
const Value *value_named(const Value *object, const char *name);

// The member's text, or NULL.
const char *value_member_string(const Value *object, const char *key);

// Building: new nodes take the place of `origin`, for messages and for relative paths.
Value value_empty(ValueKind kind, const Value *origin);
Value value_string(const char *string, const Value *origin);
Value value_bool(bool flag, const Value *origin);

// Puts `item` at `index`; an index of `count` appends. The first change copies the items and makes
// the container a draft, so that many changes cost one copy. A member that replaces another has its
// key, in some letter case.
void value_set_item(Arena *arena, Value *container, uint32_t index, Value item);
void value_append(Arena *arena, Value *container, const char *key, Value item);

// Ends the drafts in a tree. Call it before the tree is shared.
void value_seal(Value *value);
