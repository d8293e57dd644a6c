// A unit sphere made from an icosahedron whose edges are cut into n equal arcs.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct SphereVertex {
    float position[3], normal[3];
    float texcoord[2]; // (0, 0) is the picture's top left
} SphereVertex;

// Each of the 20 faces has vertices of its own, since the net cuts some edges. Where faces meet,
// their positions are equal to the last bit. Triangles wind counter-clockwise from outside.
typedef struct Icosphere {
    SphereVertex *vertices;
    uint32_t *indices;
    size_t vertex_count, index_count;
} Icosphere;

// With smooth normals and the net's texture coordinates.
void icosphere_init(Icosphere *sphere, int subdivisions);
void icosphere_finish(Icosphere *sphere);

// Turns the triangles' indices into pairs, one for each edge of the surface.
void icosphere_to_edges(Icosphere *sphere);

// Gives every triangle three vertices of its own, which the next two functions need.
void icosphere_separate(Icosphere *sphere);
void icosphere_use_face_normals(Icosphere *sphere);

// Longitude and latitude. Across the seam u runs past 1, so the texture must repeat.
void icosphere_use_equirect(Icosphere *sphere);

// Of a sphere of triangles: for each vertex, the unit vector along which u grows, then 1 or -1.
// That number times normal x tangent points to the picture's top. The caller frees the result.
float (*icosphere_tangents(const Icosphere *sphere))[4];
