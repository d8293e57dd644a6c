#include "gl/glsl_type.h"

#define VALUE(gl_id, glsl_name, kind, column_count, row_count)                                     \
    {                                                                                              \
        .id = (gl_id), .name = (glsl_name), .scalar = SCALAR_##kind, .columns = (column_count),    \
        .rows = (row_count)                                                                        \
    }
#define SAMPLER(gl_id, glsl_name, kind, target, shadow)                                            \
    { (gl_id), (glsl_name), SCALAR_##kind, 1, 1, GL_TEXTURE_##target, (shadow) }

static const GlslType types[] = {
    VALUE(GL_FLOAT, "float", FLOAT, 1, 1),
    VALUE(GL_FLOAT_VEC2, "vec2", FLOAT, 1, 2),
    VALUE(GL_FLOAT_VEC3, "vec3", FLOAT, 1, 3),
    VALUE(GL_FLOAT_VEC4, "vec4", FLOAT, 1, 4),
    VALUE(GL_INT, "int", INT, 1, 1),
    VALUE(GL_INT_VEC2, "ivec2", INT, 1, 2),
    VALUE(GL_INT_VEC3, "ivec3", INT, 1, 3),
    VALUE(GL_INT_VEC4, "ivec4", INT, 1, 4),
    VALUE(GL_UNSIGNED_INT, "uint", UINT, 1, 1),
    VALUE(GL_UNSIGNED_INT_VEC2, "uvec2", UINT, 1, 2),
    VALUE(GL_UNSIGNED_INT_VEC3, "uvec3", UINT, 1, 3),
    VALUE(GL_UNSIGNED_INT_VEC4, "uvec4", UINT, 1, 4),
    VALUE(GL_BOOL, "bool", BOOL, 1, 1),
    VALUE(GL_BOOL_VEC2, "bvec2", BOOL, 1, 2),
    VALUE(GL_BOOL_VEC3, "bvec3", BOOL, 1, 3),
    VALUE(GL_BOOL_VEC4, "bvec4", BOOL, 1, 4),
    VALUE(GL_FLOAT_MAT2, "mat2", FLOAT, 2, 2),
    VALUE(GL_FLOAT_MAT2x3, "mat2x3", FLOAT, 2, 3),
    VALUE(GL_FLOAT_MAT2x4, "mat2x4", FLOAT, 2, 4),
    VALUE(GL_FLOAT_MAT3x2, "mat3x2", FLOAT, 3, 2),
    VALUE(GL_FLOAT_MAT3, "mat3", FLOAT, 3, 3),
    VALUE(GL_FLOAT_MAT3x4, "mat3x4", FLOAT, 3, 4),
    VALUE(GL_FLOAT_MAT4x2, "mat4x2", FLOAT, 4, 2),
    VALUE(GL_FLOAT_MAT4x3, "mat4x3", FLOAT, 4, 3),
    VALUE(GL_FLOAT_MAT4, "mat4", FLOAT, 4, 4),
    SAMPLER(GL_SAMPLER_2D, "sampler2D", FLOAT, 2D, false),
    SAMPLER(GL_SAMPLER_3D, "sampler3D", FLOAT, 3D, false),
    SAMPLER(GL_SAMPLER_CUBE, "samplerCube", FLOAT, CUBE_MAP, false),
    SAMPLER(GL_SAMPLER_2D_ARRAY, "sampler2DArray", FLOAT, 2D_ARRAY, false),
    SAMPLER(GL_SAMPLER_2D_SHADOW, "sampler2DShadow", FLOAT, 2D, true),
    SAMPLER(GL_SAMPLER_CUBE_SHADOW, "samplerCubeShadow", FLOAT, CUBE_MAP, true),
    SAMPLER(GL_SAMPLER_2D_ARRAY_SHADOW, "sampler2DArrayShadow", FLOAT, 2D_ARRAY, true),
    SAMPLER(GL_INT_SAMPLER_2D, "isampler2D", INT, 2D, false),
    SAMPLER(GL_INT_SAMPLER_3D, "isampler3D", INT, 3D, false),
    SAMPLER(GL_INT_SAMPLER_CUBE, "isamplerCube", INT, CUBE_MAP, false),
    SAMPLER(GL_INT_SAMPLER_2D_ARRAY, "isampler2DArray", INT, 2D_ARRAY, false),
    SAMPLER(GL_UNSIGNED_INT_SAMPLER_2D, "usampler2D", UINT, 2D, false),
    SAMPLER(GL_UNSIGNED_INT_SAMPLER_3D, "usampler3D", UINT, 3D, false),
    SAMPLER(GL_UNSIGNED_INT_SAMPLER_CUBE, "usamplerCube", UINT, CUBE_MAP, false),
    SAMPLER(GL_UNSIGNED_INT_SAMPLER_2D_ARRAY, "usampler2DArray", UINT, 2D_ARRAY, false),
};

const GlslType *glsl_type_find(GLenum id) {
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (types[i].id == id)
            return &types[i];
    }
    return NULL;
}

const GlslType *glsl_type_named(Span name) {
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (span_is(name, types[i].name))
            return &types[i];
    }
    return NULL;
}

size_t glsl_type_width(const GlslType *type) {
    return (size_t)type->columns * (size_t)type->rows;
}
