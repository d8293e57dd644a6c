// A mesh's buffers and indices, read from the job and checked, so that nothing out of range
// reaches GL.
#pragma once

#include "geometry/layout.h"
#include "param/param.h"

typedef enum BufferRate { PER_VERTEX, PER_INSTANCE, PER_MESH } BufferRate;

typedef struct MeshBuffer {
    PARAM_ITEMS(VertexAttribute) layout;
    Field data, file;
    int offset, stride;
    BufferRate per;

    const uint8_t *bytes;
    size_t size, vertex_count;
} MeshBuffer;

extern const ParamTable mesh_buffer_table;

typedef struct MeshIndices {
    const uint8_t *bytes; // NULL if the mesh has none
    size_t count;
    VertexType type;
} MeshIndices;

bool mesh_indices_read(Reader *reader, Field field, size_t vertex_count, MeshIndices *indices);
