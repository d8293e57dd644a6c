// Reads declarations: at the top level, in functions, among parameters and in structs.
#pragma once

#include "glsl/code.h"

// Fills in the code's top-level declarations and its structs.
void declarations_find(Code *code);

// Reads the statement at `first` as far as the end of its first name. False if it declares none;
// `name` is then still where reading stopped.
bool declaration_read(const Code *code, size_t first, Declaration *declaration);

// Moves on to the statement's next name, if it has one.
bool declaration_next(const Code *code, Declaration *declaration);

// The same over all the members of the struct whose `{` is at `members`.
bool declaration_first_member(const Code *code, size_t members, Declaration *member);
bool declaration_next_member(const Code *code, Declaration *member);

// The `{` of the struct or block that is its type, or 0.
size_t declaration_members(const Code *code, const Declaration *declaration);

// Whether a uniform, or the part of one that a path such as "lamps[1].cone" leads to, is a struct
// or an array of structs. Unknown if there is no such thing.
Truth declaration_is_struct(const Code *code, const char *path);
