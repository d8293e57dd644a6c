#include "geometry/icosphere.h"

#include "base/memory.h"

#include <cglm/cglm.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct Point {
    double at[3];
    double net[2];
} Point;

// The short side of a golden rectangle whose long side is 1.
#define B 0.6180339887498949

static Point corner(const double at[3], double net_column, double net_v) {
    double length = sqrt(1 + B * B);
    return (Point){{at[0] / length, at[1] / length, at[2] / length}, {net_column / 5.5, net_v}};
}

static Point upper_corner(int i) {
    static const double ring[5][3] = {{0, 1, B}, {1, B, 0}, {B, 0, -1}, {-B, 0, -1}, {-1, B, 0}};
    return corner(ring[i % 5], i + 0.5, 1.0 / 3);
}

static Point lower_corner(int i) {
    static const double ring[5][3] = {{-B, 0, 1}, {B, 0, 1}, {1, -B, 0}, {0, -1, -B}, {-1, -B, 0}};
    return corner(ring[i % 5], i, 2.0 / 3);
}

// Step k of n from `from` to `to`: along the great circle in space, and straight in the net.
// The weights only swap when the ends do, which is why neighbouring faces agree exactly.
static Point step_between(const Point *from, const Point *to, int k, int n) {
    if (k == 0 || k == n)
        return k ? *to : *from;
    double angle =
        acos(from->at[0] * to->at[0] + from->at[1] * to->at[1] + from->at[2] * to->at[2]);
    double from_weight = sin(angle * (n - k) / n) / sin(angle);
    double to_weight = sin(angle * k / n) / sin(angle);
    Point point;
    for (int axis = 0; axis < 3; axis++)
        point.at[axis] = from->at[axis] * from_weight + to->at[axis] * to_weight;
    for (int axis = 0; axis < 2; axis++)
        point.net[axis] = (from->net[axis] * (n - k) + to->net[axis] * k) / n;
    return point;
}

static void add_vertex(Icosphere *sphere, Point point) {
    SphereVertex *vertex = &sphere->vertices[sphere->vertex_count++];
    for (int axis = 0; axis < 3; axis++)
        vertex->position[axis] = vertex->normal[axis] = (float)point.at[axis];
    vertex->texcoord[0] = (float)point.net[0];
    vertex->texcoord[1] = (float)point.net[1];
}

static void add_triangle(Icosphere *sphere, uint32_t a, uint32_t b, uint32_t c) {
    memcpy(sphere->indices + sphere->index_count, (uint32_t[]){a, b, c}, 3 * sizeof a);
    sphere->index_count += 3;
}

static void add_face(Icosphere *sphere, int n, Point apex, Point left, Point right) {
    for (int row = 0; row <= n; row++) {
        uint32_t below = (uint32_t)sphere->vertex_count;
        uint32_t above = below - (uint32_t)row;
        Point start = step_between(&apex, &left, row, n);
        Point end = step_between(&apex, &right, row, n);
        for (int k = 0; k <= row; k++)
            add_vertex(sphere, step_between(&start, &end, k, row));
        for (uint32_t k = 0; k < (uint32_t)row; k++) {
            add_triangle(sphere, above + k, below + k, below + k + 1);
            if (k + 1 < (uint32_t)row)
                add_triangle(sphere, above + k, below + k + 1, above + k + 1);
        }
    }
}

void icosphere_init(Icosphere *sphere, int subdivisions) {
    size_t n = (size_t)subdivisions;
    *sphere = (Icosphere){.vertices = memory_zeroed(10 * (n + 1) * (n + 2), sizeof(SphereVertex)),
                          .indices = memory_zeroed(60 * n * n, sizeof(uint32_t))};
    for (int i = 0; i < 5; i++) {
        Point north = corner((double[]){0, 1, -B}, i + 1, 0);
        Point south = corner((double[]){0, -1, B}, i + 0.5, 1);
        add_face(sphere, subdivisions, north, upper_corner(i), upper_corner(i + 1));
        add_face(sphere, subdivisions, upper_corner(i), lower_corner(i), lower_corner(i + 1));
        add_face(sphere, subdivisions, lower_corner(i + 1), upper_corner(i + 1), upper_corner(i));
        add_face(sphere, subdivisions, south, lower_corner(i + 1), lower_corner(i));
    }
}

void icosphere_finish(Icosphere *sphere) {
    free(sphere->vertices);
    free(sphere->indices);
    *sphere = (Icosphere){0};
}

static bool comes_before(const float a[3], const float b[3]) {
    int axis = a[0] != b[0] ? 0 : a[1] != b[1] ? 1 : 2;
    return a[axis] < b[axis];
}

// The two triangles on an edge run along it in opposite directions; one of them is kept.
void icosphere_to_edges(Icosphere *sphere) {
    uint32_t *edges = memory_zeroed(sphere->index_count, sizeof *edges);
    size_t count = 0;
    for (size_t i = 0; i < sphere->index_count && count < sphere->index_count; i++) {
        uint32_t from = sphere->indices[i];
        uint32_t to = sphere->indices[i % 3 == 2 ? i - 2 : i + 1];
        if (comes_before(sphere->vertices[from].position, sphere->vertices[to].position)) {
            edges[count++] = from;
            edges[count++] = to;
        }
    }
    free(sphere->indices);
    sphere->indices = edges;
    sphere->index_count = count;
}

void icosphere_separate(Icosphere *sphere) {
    SphereVertex *vertices = memory_zeroed(sphere->index_count, sizeof *vertices);
    for (size_t i = 0; i < sphere->index_count; i++) {
        vertices[i] = sphere->vertices[sphere->indices[i]];
        sphere->indices[i] = (uint32_t)i;
    }
    free(sphere->vertices);
    sphere->vertices = vertices;
    sphere->vertex_count = sphere->index_count;
}

void icosphere_use_face_normals(Icosphere *sphere) {
    for (SphereVertex *v = sphere->vertices; v < sphere->vertices + sphere->vertex_count; v += 3) {
        double side[2][3];
        double normal[3];
        for (int axis = 0; axis < 3; axis++) {
            side[0][axis] = (double)v[1].position[axis] - v[0].position[axis];
            side[1][axis] = (double)v[2].position[axis] - v[0].position[axis];
        }
        for (int axis = 0; axis < 3; axis++)
            normal[axis] = side[0][(axis + 1) % 3] * side[1][(axis + 2) % 3] -
                           side[0][(axis + 2) % 3] * side[1][(axis + 1) % 3];
        double length = sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
        for (int i = 0; i < 9; i++)
            v[i / 3].normal[i % 3] = (float)(normal[i % 3] / length);
    }
}

static float longitude(float x, float z) {
    return 0.5F + atan2f(x, z) / (float)(2 * M_PI);
}

void icosphere_use_equirect(Icosphere *sphere) {
    for (SphereVertex *v = sphere->vertices; v < sphere->vertices + sphere->vertex_count; v += 3) {
        float middle = longitude(v[0].position[0] + v[1].position[0] + v[2].position[0],
                                 v[0].position[2] + v[1].position[2] + v[2].position[2]);
        for (int i = 0; i < 3; i++) {
            const float *at = v[i].position;
            float from_axis = hypotf(at[0], at[2]);
            // A pole has no longitude of its own, so it takes its triangle's.
            float u = from_axis < 1e-6F ? middle : longitude(at[0], at[2]);
            v[i].texcoord[0] = u + roundf(middle - u);
            v[i].texcoord[1] = atan2f(from_axis, at[1]) / (float)M_PI;
        }
    }
}

float (*icosphere_tangents(const Icosphere *sphere))[4] {
    float(*tangents)[4] = memory_zeroed(sphere->vertex_count, sizeof *tangents);
    for (const uint32_t *at = sphere->indices; at < sphere->indices + sphere->index_count;
         at += 3) {
        const SphereVertex *a = &sphere->vertices[at[0]];
        const SphereVertex *b = &sphere->vertices[at[1]];
        const SphereVertex *c = &sphere->vertices[at[2]];
        float b_v = b->texcoord[1] - a->texcoord[1];
        float c_v = c->texcoord[1] - a->texcoord[1];
        float area =
            (b->texcoord[0] - a->texcoord[0]) * c_v - (c->texcoord[0] - a->texcoord[0]) * b_v;
        float sign = area < 0 ? -1 : 1;
        for (int i = 0; i < 3; i++) {
            for (int axis = 0; axis < 3; axis++)
                tangents[at[i]][axis] += sign * ((b->position[axis] - a->position[axis]) * c_v -
                                                 (c->position[axis] - a->position[axis]) * b_v);
            tangents[at[i]][3] = -sign;
        }
    }
    for (size_t i = 0; i < sphere->vertex_count; i++) {
        float *normal = sphere->vertices[i].normal;
        glm_vec3_muladds(normal, -glm_vec3_dot(normal, tangents[i]), tangents[i]);
        // A fine sphere's sums are below what glm_vec3_normalize takes for zero.
        glm_vec3_scale(tangents[i], 1 / fmaxf(glm_vec3_norm(tangents[i]), FLT_MIN), tangents[i]);
    }
    return tangents;
}
