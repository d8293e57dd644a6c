// How attributes lie in a buffer of vertices.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum VertexType {
    VERTEX_FLOAT,
    VERTEX_HALF,
    VERTEX_INT,
    VERTEX_UINT,
    VERTEX_SHORT,
    VERTEX_USHORT,
    VERTEX_BYTE,
    VERTEX_UBYTE,
    VERTEX_INT_2_10_10_10,
} VertexType;

// In the order of the enum, then NULL.
extern const char *const vertex_type_names[];

#define LAYOUT_AUTO (-1)

typedef struct VertexAttribute {
    const char *name; // NULL if it goes by location
    int location;     // LAYOUT_AUTO if it goes by name
    VertexType type;
    int count;
    bool normalized;
    int offset, stride; // LAYOUT_AUTO until layout_arrange
    int divisor;        // how many instances share one value; 0 if each vertex has its own
} VertexAttribute;

// A named attribute that follows the one before it.
#define VERTEX_ATTRIBUTE(attribute_name, vertex_type, components)                                  \
    {                                                                                              \
        .name = (attribute_name), .location = LAYOUT_AUTO, .type = (vertex_type),                  \
        .count = (components), .normalized = (vertex_type) == VERTEX_UBYTE, .offset = LAYOUT_AUTO, \
        .stride = LAYOUT_AUTO                                                                      \
    }

size_t attribute_size(const VertexAttribute *attribute);
bool vertex_type_is_integer(VertexType type);

// Fills in the offsets and strides that were left to follow from the layout, with no padding.
void layout_arrange(VertexAttribute *attributes, size_t count);

// How many vertices have all their attributes inside `size` bytes.
size_t layout_vertex_count(const VertexAttribute *attributes, size_t count, size_t size);

// The numbers that one component can hold.
void attribute_bounds(const VertexAttribute *attribute, int component, double *min, double *max);

// Stores one component, which must be within its bounds, in zeroed little-endian bytes.
void attribute_store(const VertexAttribute *attribute, int component, double number, uint8_t *at);
