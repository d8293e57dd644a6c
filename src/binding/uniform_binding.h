// How one active uniform is fed. Shared by the files that make up a Material.
#pragma once

#include "binding/texture_feed.h"

// Some of a uniform's numbers, from a track or a builtin. A later feed overwrites an earlier one.
typedef struct NumberFeed {
    size_t first, count;
    Track track;      // has no keys if a builtin feeds it
    bool drops_alpha; // the track holds colours, and the uniform is a vec3
    size_t builtin;
    const char *builtin_name;
    double scale, modulo; // of the builtin
} NumberFeed;

typedef struct UniformBinding {
    const Uniform *uniform;
    double *values; // NULL if the shader's own initialiser stands
    bool *is_fed;   // one for each element
    LIST(NumberFeed) numbers;
    TextureFeed *textures; // one for each element
    const char *why_unfed; // if a default did not fit
    bool has_fault;
} UniformBinding;

// What a spec feeds: the whole uniform, one element of an array, or one number of a vector.
typedef struct UniformPart {
    enum { PART_WHOLE, PART_ELEMENT, PART_COMPONENT } kind;
    size_t index;
} UniformPart;

// Reports a value that does not fit the type.
bool binding_feed(UniformBinding *binding, UniformPart part, const UniformSpec *spec,
                  const MaterialSetup *setup, Diag *diag);

// Such as "vec3" or "float[4]".
const char *binding_type_name(const UniformBinding *binding, Arena *arena);

// `unit` counts the texture units used so far.
void binding_apply(const UniformBinding *binding, const Program *program, const Builtins *builtins,
                   double time, int *unit);
