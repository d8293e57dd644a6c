// Makes a built-in stage meet the user's other stage, and finds what is read and never written.
#pragma once

#include "glsl/edits.h"
#include "glsl/language.h"

// In the order of the enum, then NULL: "v_color" and so on.
extern const char *const varying_names[];

// The #defines that go before a built-in stage whose other stage is the user's.
const char *varyings_define(const Code *user, ShaderStage user_stage, const VaryingNames *names);

// Has a built-in vertex shader write each input of `fragment` that it knows a meaning for.
void varyings_write(const Code *vertex, const Code *fragment, const VaryingNames *names,
                    MainText *text);

// The token that declares, or first names, an input that the fragment shader uses and the vertex
// shader does not write; or 0. `names` is NULL unless the vertex shader is a built-in one, in which
// case `vertex` may be zeroed.
size_t varyings_find_unwritten(const Code *vertex, const Code *fragment, const VaryingNames *names,
                               bool declaring_counts);

// Under its usual name, or one of these.
bool varyings_reads_normal(const Code *fragment, const VaryingNames *names);
