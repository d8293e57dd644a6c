"""The drawn sphere against rays cast in NumPy. tests/unit checks its vertices."""

import numpy as np
import pytest

from harness import assert_close

SIZE = 128
A, B = np.array([1, 2 / (1 + 5**0.5)]) / np.hypot(1, 2 / (1 + 5**0.5))
UPPER = [(0, A, B), (A, B, 0), (B, 0, -A), (-B, 0, -A), (-A, B, 0)]
LOWER = [(-B, 0, A), (B, 0, A), (A, -B, 0), (0, -A, -B), (-A, -B, 0)]


def faces():
    """Twenty faces of three corners, each (x, y, z, u, v)."""

    def upper(i):
        return (*UPPER[i % 5], (i + 0.5) / 5.5, 1 / 3)

    def lower(i):
        return (*LOWER[i % 5], i / 5.5, 2 / 3)

    return np.array(
        [
            face
            for i in range(5)
            for face in [
                [(0, A, -B, (i + 1) / 5.5, 0), upper(i), upper(i + 1)],
                [upper(i), lower(i), lower(i + 1)],
                [lower(i + 1), upper(i + 1), upper(i)],
                [(0, -A, B, (i + 0.5) / 5.5, 1), lower(i + 1), lower(i)],
            ]
        ]
    )


def sphere(camera=(), **layer):
    return {
        "size": [SIZE, SIZE],
        "camera": {"ortho": 2, **dict(camera)},
        "layers": [{"type": "icosphere", **layer}],
    }


def front_of_sphere():
    y, x = (np.mgrid[SIZE - 1:-1:-1, :SIZE] + 0.5) / SIZE * 2 - 1
    inside = x * x + y * y < 0.95
    return np.dstack([x, y, np.sqrt(np.maximum(1 - x * x - y * y, 0))]), inside


def cast_at_icosahedron(turned):
    """For each pixel well inside a face: its mask, its (x, y, z, u, v), and the face's normal."""
    points = front_of_sphere()[0] * [1, 1, 0] + [0, 0, 1]
    for face in faces() * ([-1, 1, -1, 1, 1] if turned else 1):
        normal = np.cross(face[1, :3] - face[0, :3], face[2, :3] - face[0, :3])
        if normal[2] > 0.01:
            weights = points @ np.linalg.inv(np.c_[face[:, :2], np.ones(3)])
            mask = weights.min(2) > 0.02
            yield mask, weights[mask] @ face, normal / np.linalg.norm(normal)


@pytest.mark.parametrize("turned", [False, True])
def test_the_net_lies_on_the_icosahedron_as_specified(work, turned):
    v, u = np.mgrid[:256, :256]
    texture = work.write("net.png", np.dstack([u, v, u * 0]))
    picture = work.render(
        sphere(subdivisions=1, shading="unlit", texture=texture, rotation=[0, 180 * turned, 0])
    )
    hits = list(cast_at_icosahedron(turned))
    assert len(hits) == 8
    for mask, points, _ in hits:
        assert_close(picture[mask][:, :2], points[:, 3:] * 256 - 0.5)


def test_flat_shading_lights_each_face_by_its_own_normal(work):
    light = {"position": [3, 2, 5], "ambient": 0.1, "diffuse": [0.8, 0.4, 0], "specular": 0}
    picture = work.render(sphere(subdivisions=1, shading="flat", light=light))
    for mask, points, normal in cast_at_icosahedron(False):
        to_light = [3, 2, 5] - points[:, :3]
        facing = np.maximum(to_light @ normal / np.linalg.norm(to_light, axis=1), 0)
        assert_close(picture[mask][:, :3], (0.1 + np.outer(facing, [0.8, 0.4, 0])) * 255)


def test_smooth_shading_follows_phong(work):
    light = {"position": [1, 2, 9], "ambient": 0.1, "diffuse": 0.5, "specular": 0.4, "shininess": 8}
    picture = work.render(sphere(subdivisions=64, light=light, color=[1, 0, 0]))
    normal, inside = front_of_sphere()
    to_light = [1, 2, 9] - normal
    to_light /= np.linalg.norm(to_light, axis=2, keepdims=True)
    facing = (normal * to_light).sum(2)
    highlight = 0.4 * np.maximum(2 * facing * normal[..., 2] - to_light[..., 2], 0) ** 8
    assert_close(
        picture[inside][:, 0], (0.1 + 0.5 * np.maximum(facing, 0) + highlight)[inside] * 255
    )
    assert_close(picture[inside][:, 1], highlight[inside] * 255)


@pytest.mark.parametrize(
    "rotation, to_object",
    [
        ([0, 0, 0], np.eye(3)),
        ([0, 180, 0], np.diag([-1, 1, -1])),
        ([90, 0, 0], np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])),
    ],
    ids=["front", "seam", "pole"],
)
@pytest.mark.parametrize(
    "layer, levels",
    [
        ({}, 1.5),
        ({"mipmaps": True}, 4),
        (
            {
                "fragment": {
                    "code": "varying vec2 v_texcoord; uniform sampler2D u_tex0;\n"
                    "void main() { gl_FragColor = texture2D(u_tex0, v_texcoord); }"
                }
            },
            3,
        ),
    ],
    ids=["built-in", "mipmaps", "own shader"],
)
def test_equirect_has_no_seam_and_no_pinch(work, rotation, to_object, layer, levels):
    """The map's colour is the direction itself, so any misplaced texel shows."""
    v, u = (np.mgrid[:256, :512] + 0.5) / 256 * np.pi
    directions = np.dstack(
        [np.sin(v) * np.sin(u - np.pi), np.cos(v), np.sin(v) * np.cos(u - np.pi)]
    )
    texture = work.write("map.png", np.round(directions * 127.5 + 127.5))
    picture = work.render(
        sphere(
            subdivisions=32,
            shading="unlit",
            mapping="equirect",
            texture=texture,
            rotation=rotation,
            **layer
        )
    )
    normal, inside = front_of_sphere()
    if layer.get("mipmaps"):
        inside &= np.abs((normal @ to_object)[..., 1]) < 0.95
    assert_close(picture[inside][:, :3], (normal @ to_object)[inside] * 127.5 + 127.5, levels)


def test_radius_scale_and_position_set_the_outline(work):
    picture = work.render(
        sphere(subdivisions=32, radius=0.25, scale=[2, 1, 1], position=[0.5, 0.5, 0])
    )
    rows, columns = np.nonzero(picture[..., 3])
    assert [rows.min(), rows.max(), columns.min(), columns.max()] == [16, 47, 64, 127]
    assert abs(len(rows) / (np.pi * 32 * 16) - 1) < 0.01


def test_a_see_through_sphere_is_covered_once_with_no_cracks(work):
    picture = work.render(sphere(subdivisions=23, opacity=0.4, rotation=[11, 23, 37]))
    assert_close(picture[front_of_sphere()[1]][:, 3], 102, 0)


def test_wireframe_draws_the_edges_and_not_the_faces(work):
    picture = work.render(sphere(subdivisions=1, wireframe=True, shading="unlit", line_width=3))
    for face in faces():
        for start, end in zip(face, np.roll(face, 1, 0)):
            x, y = (start[:2] * 0.4 + end[:2] * 0.6) * [1, -1] * SIZE / 2 + SIZE / 2
            assert picture[int(y), int(x), 3] == 255
    assert (picture[..., 3] > 0).mean() < 0.25


def test_animated_subdivisions_equal_fixed_ones(work):
    job = {**sphere(subdivisions={"keys": [[0, 1], [4, 5]]}, shading="flat"), "time": [2, 0, 2]}
    frames = work.frames(job)
    for frame, count in zip(frames, [3, 1, 3]):
        assert (frame == work.render(sphere(subdivisions=count, shading="flat"))).all()
