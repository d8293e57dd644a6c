import struct

import numpy as np
import pytest

from harness import assert_close

SQUARE = [-1, -1, 1, -1, -1, 1, 1, 1]
POSITIONS = {"layout": [{"name": "a_position", "count": 2}], "data": SQUARE}


def mesh(*buffers, **layer):
    return {
        "type": "mesh",
        "buffers": list(buffers or [POSITIONS]),
        "primitive": "triangle_strip",
        **layer,
    }


def scene(*layers, size=8):
    return {"size": [size, size], "camera": {"ortho": 2}, "layers": list(layers)}


def probe(kind, expected):
    """White where the attribute `x` reaches the shader with the expected value."""
    return {
        "code": f"""#version 300 es
        in vec4 a_position; layout(location = 5) in {kind} x; out vec4 v_color;
        void main() {{ gl_Position = a_position; v_color = vec4({expected}); }}"""
    }


ATTRIBUTES = [
    ("float", "4f", None, [0.1, -2, 3e9, 4], [0.1, -2, 3e9, 4]),
    ("half", "4e", None, [0.1, -65504, 2**-24, 2049], [0.0999755859375, -65504, 2**-24, 2048]),
    ("int", "4i", None, [-(2**31), 1, 2, 3], [-(2**31), 1, 2, 3]),
    ("uint", "4I", True, [2**32 - 1, 0, 2**31, 0], [1, 0, 0.5, 0]),
    ("short", "4h", None, [-32768, 32767, 0, 1], [-32768, 32767, 0, 1]),
    ("short", "4h", True, [-32767, 32767, 0, 0], [-1, 1, 0, 0]),
    ("ushort", "4H", True, [65535, 13107, 0, 0], [1, 0.2, 0, 0]),
    ("byte", "4b", None, [-128, 127, 0, 1], [-128, 127, 0, 1]),
    ("byte", "4b", True, [-128, 127, 0, 0], [-1, 1, 0, 0]),
    ("ubyte", "4B", None, [255, 51, 0, 0], [1, 0.2, 0, 0]),
    ("ubyte", "4B", False, [255, 51, 0, 0], [255, 51, 0, 0]),
    ("int_2_10_10_10", None, None, [-512, 511, 3, -2], [-512, 511, 3, -2]),
    ("int_2_10_10_10", None, True, [-511, 511, 0, 1], [-1, 1, 0, 1]),
]


@pytest.mark.parametrize("kind, packing, normalized, stored, seen", ATTRIBUTES)
@pytest.mark.parametrize("source", ["data", "file"])
def test_each_attribute_type(work, kind, packing, normalized, stored, seen, source):
    packed = (
        struct.pack("<" + packing, *stored)
        if packing
        else struct.pack("<I", sum((n & 1023) << 10 * i for i, n in enumerate(stored)) % 2**32)
    )
    buffer = {
        "layout": [{"name": "x", "type": kind, "count": 4, "normalized": normalized}],
        source: stored * 4 if source == "data" else work.write("x.bin", packed * 4),
    }
    wanted = f"vec4({', '.join(repr(float(n)) for n in seen)})"
    vertex = probe("vec4", f"all(lessThanEqual(abs(x - {wanted}), abs({wanted}) * 1e-6))")
    assert_close(work.render(scene(mesh(POSITIONS, buffer, vertex=vertex))), 255, 0)


@pytest.mark.parametrize(
    "kind, glsl, number",
    [
        ("int", "int", "-16777217"),
        ("uint", "uint", "4294967295u"),
        ("short", "int", "-5"),
        ("ushort", "uint", "65535u"),
        ("byte", "int", "-5"),
        ("ubyte", "uint", "200u"),
    ],
)
def test_an_integer_input_is_exact_and_never_normalized(work, kind, glsl, number):
    buffer = {
        "layout": [{"location": 5, "type": kind, "count": 1}],
        "data": [int(number.rstrip("u"))] * 4,
    }
    assert_close(
        work.render(scene(mesh(POSITIONS, buffer, vertex=probe(glsl, f"x == {number}")))), 255, 0
    )


COLORS = [[255, 0, 0], [0, 255, 0], [0, 0, 0], [0, 255, 255]]


def expected_colors():
    """Barycentric interpolation over the strip's two triangles."""
    v, u = (np.mgrid[7:-1:-1, :8] + 0.5) / 8
    a, b, c, d = np.array(COLORS)[:, None, None]
    u, v = u[..., None], v[..., None]
    return np.where(
        u + v <= 1, a + (b - a) * u + (c - a) * v, d + (c - d) * (1 - u) + (b - d) * (1 - v)
    )


def layouts(work):
    position, color = POSITIONS["layout"][0], {"name": "a_color", "type": "ubyte", "count": 3}
    vertices = [SQUARE[2 * i:2 * i + 2] + COLORS[i] for i in range(4)]
    padded = b"".join(struct.pack("<3B5x2f4x", *vertex[2:], *vertex[:2]) for vertex in vertices)
    planar = struct.pack("<8f12B", *SQUARE, *sum(COLORS, []))
    return {
        "separate": [POSITIONS, {"layout": [color], "data": sum(COLORS, [])}],
        "interleaved": [{"layout": [position, color], "data": sum(vertices, [])}],
        "by location": [
            {
                "layout": [
                    {"location": 0, "count": 2},
                    {"location": 1, "type": "ubyte", "count": 3},
                ],
                "data": sum(vertices, []),
            }
        ],
        "padded": [
            {
                "layout": [color, {**position, "offset": 8}],
                "stride": 20,
                "offset": 3,
                "file": work.write("padded.bin", b"HDR" + padded),
            }
        ],
        "planar": [
            {
                "layout": [{**position, "stride": 8}, {**color, "offset": 32, "stride": 3}],
                "file": work.write("planar.bin", planar),
            }
        ],
    }


@pytest.mark.parametrize("name", ["separate", "interleaved", "by location", "padded", "planar"])
@pytest.mark.parametrize("backend", ["egl", "osmesa"])
def test_every_layout_gives_the_same_picture(work, name, backend):
    picture = work.render(scene(mesh(*layouts(work)[name])), "--backend", backend)
    assert_close(picture[..., :3], expected_colors())


@pytest.mark.parametrize(
    "kind, code", [("ubyte", "B"), ("ushort", "H"), ("uint", "I"), (None, None)]
)
def test_indices(work, kind, code):
    indices = [0, 1, 2, 2, 1, 3]
    if kind:
        indices = {"file": work.write("i.bin", struct.pack(f"<6{code}", *indices)), "type": kind}
    layer = mesh(*layouts(work)["separate"], primitive="triangles", indices=indices)
    assert_close(work.render(scene(layer))[..., :3], expected_colors())


def covered(work, primitive, data, **layer):
    buffer = {**POSITIONS, "data": [n / 4 - 1 for n in data]}
    return work.render(scene(mesh(buffer, primitive=primitive, **layer)))[::-1, :, 3] > 0


def test_fans_lines_and_points(work):
    assert (
        covered(work, "triangle_fan", [0, 0, 8, 0, 8, 4, 0, 4]).sum(1).tolist() == [8] * 4 + [0] * 4
    )
    path = [0, 1.5, 8, 1.5, 8, 5.5, 0, 5.5]
    assert covered(work, "lines", path).sum(1).tolist() == [0, 8, 0, 0, 0, 8, 0, 0]
    assert covered(work, "lines", path, line_width=3).sum(1).tolist() == [8, 8, 8, 0, 8, 8, 8, 0]
    assert covered(work, "line_strip", [0, 1.5, 4.5, 1.5, 4.5, 8])[2:, 4].all()
    assert np.argwhere(covered(work, "points", [2.5, 5.5])).tolist() == [[5, 2]]
    assert covered(work, "points", [2.5, 5.5], point_size=3).sum() == 9


@pytest.mark.parametrize(
    "layer, is_drawn",
    [
        ({"cull": "back"}, True),
        ({"cull": "front"}, False),
        ({"rotation": [0, 180, 0]}, True),
        ({"cull": "back", "rotation": [0, 180, 0]}, False),
        ({"cull": "back", "scale": [-1, 1, 1]}, True),
    ],
)
def test_culling(work, layer, is_drawn):
    assert work.render(scene(mesh(**layer))).any() == is_drawn


@pytest.mark.parametrize(
    "first, second, winner",
    [
        ({"position": [0, 0, 1]}, {}, "first"),
        ({}, {}, "second"),
        ({"position": [0, 0, 1]}, {"depth_test": False}, "second"),
        ({"position": [0, 0, 1], "depth_write": False}, {}, "second"),
        ({"position": [0, 0, 1], "depth_test": False}, {}, "first"),
    ],
)
def test_depth(work, first, second, winner):
    picture = work.render(scene(mesh(color="red", **first), mesh(color="blue", **second)))
    assert_close(picture, [255, 0, 0, 255] if winner == "first" else [0, 0, 255, 255], 0)


def test_rotation_goes_about_x_then_y_then_z_through_a_perspective_camera(work):
    x, y, z = np.radians([20, 50, 110])
    about_x = np.array([[1, 0, 0], [0, np.cos(x), -np.sin(x)], [0, np.sin(x), np.cos(x)]])
    about_y = np.array([[np.cos(y), 0, np.sin(y)], [0, 1, 0], [-np.sin(y), 0, np.cos(y)]])
    about_z = np.array([[np.cos(z), -np.sin(z), 0], [np.sin(z), np.cos(z), 0], [0, 0, 1]])
    world = about_z @ about_y @ about_x @ (np.array([1, 0.5, 0.25]) * [1, 2, 3]) + [0.5, 0, 1]
    reach = 100 / (np.tan(np.radians(30)) * (6 - world[2]))
    point = {"layout": [{"name": "a_position", "count": 3}], "data": [1, 0.5, 0.25]}
    picture = work.render(
        {
            "size": [300, 200],
            "camera": {"fov": 60},
            "layers": [
                mesh(
                    point,
                    primitive="points",
                    rotation=[20, 50, 110],
                    scale=[1, 2, 3],
                    position=[0.5, 0, 1],
                )
            ],
        }
    )
    assert np.argwhere(picture[..., 3]).tolist() == [
        [int(100 - world[1] * reach), int(150 + world[0] * reach)]
    ]


def test_a_camera_looking_straight_down_still_sees(work):
    job = scene(mesh(rotation=[90, 0, 0]))
    assert_close(work.render(job, "--set", "camera.position=[0,5,0]"), 255, 0)


def test_texture_coordinates_start_at_the_top_left(work):
    texels = np.random.default_rng(2).integers(0, 256, (8, 8, 3))
    coordinates = {"layout": [{"name": "a_texCoord", "count": 2}], "data": [0, 1, 1, 1, 0, 0, 1, 0]}
    picture = work.render(scene(mesh(POSITIONS, coordinates, texture=work.write("t.png", texels))))
    assert_close(picture[..., :3], texels)


@pytest.mark.parametrize(
    "layer, words",
    [
        (mesh(indices=[0, 1, 4]), "layers.0.indices.2: the index 4 (number 2) is out of range"),
        (mesh(indices=[0, 1, -1]), "layers.0.indices.2: -1 is too small"),
        (mesh(indices={"file": "ten.bin", "type": "ubyte"}), "out of range"),
        (mesh(indices={"file": "ten.bin", "type": "uint"}), "whole indices"),
        (mesh(primitive="triangles"), "4 vertices do not make whole triangles"),
        (mesh({**POSITIONS, "data": SQUARE[1:]}), "7 numbers do not make whole vertices"),
        (mesh({"layout": POSITIONS["layout"], "file": "ten.bin"}), "10 bytes"),
        (mesh({**POSITIONS, "stride": 4}), "stride of 4 is shorter"),
        (mesh(POSITIONS, {"layout": [{"name": "x", "count": 1}], "data": [1]}), "has 1 vertices"),
        (mesh(POSITIONS, POSITIONS), "name or location of another"),
        (mesh({"layout": [{"name": "pos", "count": 2}], "data": SQUARE}), '"a_position"'),
        (
            mesh(
                POSITIONS,
                {
                    "layout": [{"name": "a_color", "type": "ubyte", "count": 1}],
                    "data": [0, 256, 0, 0.5],
                },
            ),
            "data.1: 256 is too large",
        ),
        (
            mesh(
                POSITIONS,
                {"layout": [{"name": "x", "count": 1}], "data": [0] * 4},
                vertex=probe("int", "x"),
            ),
            "of type int, but its data is float",
        ),
    ],
)
def test_bad_meshes_never_reach_gl(work, layer, words):
    work.write("ten.bin", bytes(range(10)))
    assert words in work.refuse(scene(layer))


@pytest.mark.parametrize("key", ["point_size", "line_width"])
def test_a_width_that_the_driver_would_cap_is_refused(work, key):
    message = work.refuse(scene(mesh(**{key: 40})), "--set", "antialias=8")
    assert f"{key}: with scale and antialias this is 320 samples; the limit is 255" in message
