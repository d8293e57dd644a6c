"""What a shader for a model is given: a sphere when it has no job, tangents, and instances."""

import numpy as np
import pytest

from harness import assert_close

VERTEX = """attribute vec3 aPosition, aNormal; uniform mat4 uProjection, uView, uModel;
    varying vec3 facing;
    void main() { facing = %s; gl_Position = uProjection * uView * uModel * vec4(aPosition, 1); }"""
FRAGMENT = "varying vec3 facing; void main() { gl_FragColor = vec4(facing * .5 + .5, 1); }"


def is_sphere(picture):
    return picture[0, 0, 3] == 0 and picture[32, 32, 3] == 255


@pytest.mark.parametrize("name", ["facing", "vNormal"])
@pytest.mark.parametrize("read", ["aNormal", "aPosition"])
def test_a_bare_pair_that_wants_a_model_gets_the_icosphere(work, read, name):
    work.write("a.vert", (VERTEX % read).replace("facing", name))
    picture = work.render(work.write("a.frag", FRAGMENT.replace("facing", name)), "--size", "65x65")
    assert is_sphere(picture)
    assert_close(picture[32, 32], [127.5, 127.5, 255, 255])
    assert picture[32, 44, 0] > 170 and picture[20, 32, 1] > 170


def test_a_job_or_a_type_keeps_the_canvas(work):
    work.write("a.vert", VERTEX % "aNormal")
    work.write("a.frag", FRAGMENT)
    for job in [{"layers": [{"type": "shader", "fragment": "a.frag"}]}], [
            "a.frag", "--set", "layers.0.type=shader"]:
        assert_close(work.render(*job), [127.5, 127.5, 255, 255])


def test_a_filter_with_matrices_stays_flat(work):
    work.write("a.vert", VERTEX % "aPosition")
    work.write("a.frag",
               "uniform sampler2D t;" + FRAGMENT.replace("1)", "texture2D(t, facing.xy).a)"))
    assert work.render("a.frag", "-i", "glbake:test-card")[..., 3].min() == 255


def test_raylibs_light_falls_on_the_sphere_from_the_upper_left(work):
    work.write("a.fs", """#version 330
        in vec3 fragNormal, fragPosition; uniform vec4 colDiffuse; out vec4 finalColor;
        struct Light { int enabled; vec3 position; vec4 color; }; uniform Light lights[1];
        void main() {
            float lit = dot(normalize(fragNormal), normalize(lights[0].position - fragPosition));
            finalColor = vec4(lights[0].color.rgb * lit * lights[0].enabled, colDiffuse.a);
        }""")
    picture = work.render("a.fs", "--size", "65x65")
    assert is_sphere(picture) and picture[26, 26, 0] > picture[38, 38, 0] + 100
    assert_close(picture[32, 32, 0], 255 * 7 / np.linalg.norm([-4, 5, 7]), 2)


@pytest.mark.parametrize("subdivisions", [24, 300])
def test_tangents_point_east_and_bitangents_north(work, subdivisions):
    vertex = """attribute vec3 a_position, a_normal; attribute vec4 a_tangent;
        uniform mat4 glbake_mvp; varying vec3 facing;
        void main() { facing = V; gl_Position = glbake_mvp * vec4(a_position, 1); }"""
    job = {"size": [33, 33], "camera": {"ortho": 1}, "layers": [
        {"type": "icosphere", "mapping": "equirect", "subdivisions": subdivisions,
         "vertex": {"code": vertex}, "fragment": {"code": FRAGMENT}}]}
    y, x = (np.mgrid[:33, :33] - 16) / 33
    normal = np.dstack([x, -y, np.sqrt(1 - x * x - y * y)])
    east = np.cross([0, 1, 0], normal)
    east /= np.linalg.norm(east, axis=2, keepdims=True)
    for value, wanted in [("a_tangent.xyz", east),
                          ("cross(a_normal, a_tangent.xyz) * a_tangent.w", np.cross(normal, east))]:
        assert_close(work.render(job, f"-DV={value}")[..., :3], (wanted * .5 + .5) * 255, 3)


def buffer(per, data, **counts):
    return {"per": per, "data": data,
            "layout": [{"name": name, "count": count} for name, count in counts.items()]}


def mesh(*buffers, head="in float shift;", place="shift", **keys):
    vertex = f"""#version 300 es
        in vec2 corner; in vec4 paint; out vec4 v_color; {head}
        void main() {{ v_color = paint; gl_Position = vec4(corner + vec2({place}, 0), 0, 1); }}"""
    column = buffer("vertex", [-1, -1, -0.5, -1, -1, 1, -0.5, 1], corner=2)
    return {"size": [4, 1], "layers": [{"type": "mesh", "primitive": "triangle_strip", **keys,
                                        "vertex": {"code": vertex}, "buffers": [*buffers, column]}]}


RED = buffer("mesh", [1, 0, 0, 1], paint=4)


@pytest.mark.parametrize("indices", [None, [0, 1, 2, 3]])
def test_instances_and_constants(work, indices):
    shifts = buffer("instance", [0, 1, 1.5], shift=1)
    assert work.render(mesh(RED, shifts, indices=indices))[0, :, 0].tolist() == [255, 0, 255, 255]
    assert work.render(mesh(RED, shifts, instances=2))[0, :, 0].tolist() == [255, 0, 255, 0]
    counted = mesh(RED, head="", place="gl_InstanceID", instances=2, indices=indices)
    assert work.render(counted)[0, :, 0].tolist() == [255, 0, 255, 0]


def test_a_matrix_attribute_is_given_by_its_columns(work):
    keys = {"head": "in mat2 m;", "place": "m[1].x - m[0].y"}
    assert 'name it "m[0]"' in work.refuse(mesh(RED, **keys))
    columns = buffer("instance", [0, 0.5, 1, 0, 0, 0.5, 2, 0], **{"m[0]": 2, "m[1]": 2})
    assert work.render(mesh(RED, columns, **keys))[0, :, 0].tolist() == [0, 255, 0, 255]


@pytest.mark.parametrize("buffers, keys, words", [
    ([buffer("mesh", [0, 1], shift=1)], {}, "has one entry, not 2"),
    ([buffer("instance", [0], shift=1)], {"instances": 2}, "1 instances, but 2 are drawn"),
    ([buffer("instance", [0], shift=1), buffer("instance", [0, 0], other=1)], {},
     "2 instances, but the first has 1"),
])
def test_buffers_that_do_not_fit_are_refused(work, buffers, keys, words):
    assert words in work.refuse(mesh(RED, *buffers, **keys))
