// The types of GLSL ES 3.00, as reflection names them.
#pragma once

#include "gl/api.h"
#include "glsl/lexer.h"

typedef enum Scalar { SCALAR_FLOAT, SCALAR_INT, SCALAR_UINT, SCALAR_BOOL } Scalar;

typedef struct GlslType {
    GLenum id;
    const char *name;
    Scalar scalar; // for a sampler, what it reads
    int columns, rows;
    GLenum texture_target; // 0 unless it is a sampler
    bool is_shadow;
} GlslType;

// NULL for a type from a later version, such as double or image2D.
const GlslType *glsl_type_find(GLenum id);
const GlslType *glsl_type_named(Span name);

// The numbers in one value.
size_t glsl_type_width(const GlslType *type);
