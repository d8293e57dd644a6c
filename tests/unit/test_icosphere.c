#include "unit.h"

#include "base/memory.h"
#include "geometry/icosphere.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const int counts[] = {1, 2, 3, 4, 5, 7, 16, 33};

typedef struct Edge {
    float ends[6];
} Edge;

static int compare_floats(const float *a, const float *b, int count) {
    for (int i = 0; i < count; i++) {
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    }
    return 0;
}

static int compare_positions(const void *a, const void *b) {
    return compare_floats(a, b, 3);
}

static int compare_edges(const void *a, const void *b) {
    return compare_floats(a, b, 6);
}

static double arc(const float *a, const float *b) {
    return 2 *
           asin(hypot(hypot((double)a[0] - b[0], (double)a[1] - b[1]), (double)a[2] - b[2]) / 2);
}

UNIT_TEST(counts_and_radius) {
    for (size_t c = 0; c < COUNT_OF(counts); c++) {
        int n = counts[c];
        Icosphere sphere;
        icosphere_init(&sphere, n);
        assert_int_equal(sphere.index_count, 3 * 20 * n * n);
        qsort(sphere.vertices, sphere.vertex_count, sizeof(SphereVertex), compare_positions);
        size_t distinct = 0;
        for (size_t i = 0; i < sphere.vertex_count; i++) {
            const float *at = sphere.vertices[i].position;
            distinct += !i || compare_positions(at, sphere.vertices[i - 1].position);
            assert_float_equal(hypotf(hypotf(at[0], at[1]), at[2]), 1, 2e-7);
        }
        assert_int_equal(distinct, 10 * n * n + 2);
        icosphere_finish(&sphere);
    }
}

static Edge edge_of(const Icosphere *sphere, size_t from, size_t to) {
    Edge edge;
    memcpy(edge.ends, sphere->vertices[sphere->indices[from]].position, 3 * sizeof(float));
    memcpy(edge.ends + 3, sphere->vertices[sphere->indices[to]].position, 3 * sizeof(float));
    return edge;
}

// Each edge is run once in each direction, with ends that are equal to the last bit.
UNIT_TEST(surface_is_closed) {
    for (size_t c = 0; c < COUNT_OF(counts); c++) {
        Icosphere sphere;
        icosphere_init(&sphere, counts[c]);
        size_t count = sphere.index_count;
        Edge *edges = memory_zeroed(count, sizeof *edges);
        for (size_t i = 0; i < count; i++)
            edges[i] = edge_of(&sphere, i, i - i % 3 + (i + 1) % 3);
        qsort(edges, count, sizeof *edges, compare_edges);
        for (size_t i = 0; i < count; i++) {
            Edge back = edge_of(&sphere, i - i % 3 + (i + 1) % 3, i);
            assert_non_null(bsearch(&back, edges, count, sizeof *edges, compare_edges));
            assert_true(!i || compare_edges(&edges[i], &edges[i - 1]));
        }
        icosphere_to_edges(&sphere);
        assert_int_equal(sphere.index_count, 2 * 30 * counts[c] * counts[c]);
        free(edges);
        icosphere_finish(&sphere);
    }
}

UNIT_TEST(faces_look_outward) {
    Icosphere sphere;
    icosphere_init(&sphere, 6);
    icosphere_separate(&sphere);
    icosphere_use_face_normals(&sphere);
    for (size_t i = 0; i < sphere.vertex_count; i++)
        assert_true(arc(sphere.vertices[i].position, sphere.vertices[i].normal) < 0.15);
    icosphere_finish(&sphere);
}

// A face's vertices lie row after row; an edge of the icosahedron spans atan(2).
UNIT_TEST(arcs_are_equal_and_the_net_is_even) {
    enum { N = 7, FACE = (N + 1) * (N + 2) / 2 };
    Icosphere sphere;
    icosphere_init(&sphere, N);
    for (size_t face = 0; face < 20; face++) {
        const SphereVertex *apex = sphere.vertices + face * FACE;
        for (int k = 1; k <= N; k++) {
            const SphereVertex *row = apex + k * (k + 1) / 2;
            assert_float_equal(arc(apex->position, row[0].position), atan(2) * k / N, 1e-6);
            assert_float_equal(arc(apex->position, row[k].position), atan(2) * k / N, 1e-6);
            assert_float_equal(fabsf(row->texcoord[1] - apex->texcoord[1]), k / 3.0 / N, 1e-6);
            for (int i = 0; i < k; i++) {
                assert_float_equal(arc(row[i].position, row[i + 1].position),
                                   arc(row[0].position, row[k].position) / k, 1e-6);
                assert_float_equal(fabsf(row[i + 1].texcoord[0] - row[i].texcoord[0]), 1 / 5.5 / N,
                                   1e-6);
            }
        }
    }
    icosphere_finish(&sphere);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_and_radius),
        cmocka_unit_test(surface_is_closed),
        cmocka_unit_test(faces_look_outward),
        cmocka_unit_test(arcs_are_equal_and_the_net_is_even),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
