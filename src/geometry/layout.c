#include "geometry/layout.h"

#include <float.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

const char *const vertex_type_names[] = {"float",  "half", "int",   "uint",           "short",
                                         "ushort", "byte", "ubyte", "int_2_10_10_10", NULL};

static const struct {
    size_t size;
    double min, max;
} types[] = {
    [VERTEX_FLOAT] = {4, -FLT_MAX, FLT_MAX},    [VERTEX_HALF] = {2, -65504, 65504},
    [VERTEX_INT] = {4, INT32_MIN, INT32_MAX},   [VERTEX_UINT] = {4, 0, UINT32_MAX},
    [VERTEX_SHORT] = {2, INT16_MIN, INT16_MAX}, [VERTEX_USHORT] = {2, 0, UINT16_MAX},
    [VERTEX_BYTE] = {1, INT8_MIN, INT8_MAX},    [VERTEX_UBYTE] = {1, 0, UINT8_MAX},
    [VERTEX_INT_2_10_10_10] = {1, -512, 511},
};

size_t attribute_size(const VertexAttribute *attribute) {
    return types[attribute->type].size * (size_t)attribute->count;
}

bool vertex_type_is_integer(VertexType type) {
    return type >= VERTEX_INT && type <= VERTEX_UBYTE;
}

void layout_arrange(VertexAttribute *attributes, size_t count) {
    int next = 0;
    int end = 0;
    for (size_t i = 0; i < count; i++) {
        if (attributes[i].offset == LAYOUT_AUTO)
            attributes[i].offset = next;
        next = attributes[i].offset + (int)attribute_size(&attributes[i]);
        end = MAX(end, next);
    }
    for (size_t i = 0; i < count; i++) {
        if (attributes[i].stride == LAYOUT_AUTO)
            attributes[i].stride = end;
    }
}

size_t layout_vertex_count(const VertexAttribute *attributes, size_t count, size_t size) {
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        size_t first_end = (size_t)attributes[i].offset + attribute_size(&attributes[i]);
        size_t fits = size < first_end ? 0 : (size - first_end) / (size_t)attributes[i].stride + 1;
        fewest = MIN(fewest, fits);
    }
    return fewest;
}

void attribute_bounds(const VertexAttribute *attribute, int component, double *min, double *max) {
    bool has_two_bits = attribute->type == VERTEX_INT_2_10_10_10 && component == 3;
    *min = has_two_bits ? -2 : types[attribute->type].min;
    *max = has_two_bits ? 1 : types[attribute->type].max;
}

// IEEE 754 binary16, rounded to nearest even.
static uint32_t half_bits(double number) {
    int exponent = number == 0 ? -14 : MAX(ilogb(number), -14);
    // The leading 1 of a normal number carries into the exponent field, as does rounding up.
    uint32_t significand = (uint32_t)nearbyint(ldexp(fabs(number), 10 - exponent));
    return (signbit(number) ? 0x8000U : 0) | (((uint32_t)(exponent + 14) << 10) + significand);
}

void attribute_store(const VertexAttribute *attribute, int component, double number, uint8_t *at) {
    size_t size = types[attribute->type].size;
    uint32_t bits = 0;
    if (attribute->type == VERTEX_FLOAT) {
        float single = (float)number;
        memcpy(&bits, &single, sizeof bits);
    } else {
        bits = attribute->type == VERTEX_HALF ? half_bits(number) : (uint32_t)(int64_t)number;
    }
    if (attribute->type == VERTEX_INT_2_10_10_10) {
        bits = (bits & 0x3FF) << (10 * component);
        size = 4;
    } else {
        at += size * (size_t)component;
    }
    for (size_t i = 0; i < size; i++)
        at[i] |= (uint8_t)(bits >> (8 * i));
}
