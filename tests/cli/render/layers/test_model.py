"""The `model` layer, against rays cast in NumPy and values worked out from the formats' rules."""

import json
import re
import resource
import runpy
import struct
import subprocess

import numpy as np
import pytest

from harness import ROOT, assert_close, read_png
from model_support import (CORNERS, FACES, SQUARE, SQUARE_TEXCOORDS, TETRAHEDRA, TETRAHEDRON, Gltf,
                           base, binary_stl, cast, from_display, one_mesh, phong, ply, ply_rows,
                           png, rows, to_display, turn)
from watch_support import Watcher

SIZE = 48
RED, GREEN, BLUE, WHITE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255,) * 4
QUARTERS = np.array([[RED, GREEN], [BLUE, WHITE]])
OBJ_SQUARE = rows("v ", SQUARE) + "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
OBJ_FACE = "f 1/1 2/2 3/3 4/4\n"


def job(file, size=SIZE, **layer):
    return {"size": [size, size], "camera": {"ortho": 2},
            "layers": [{"type": "model", "file": file, **layer}]}


def draw(work, gltf, size=SIZE, **layer):
    return work.render(job(work.write("a.glb", gltf.binary()), size, **layer))


def unlit(work, gltf, size=2, **layer):
    return draw(work, gltf, size, shading="unlit", **layer)


def textured(picture=QUARTERS, texcoords=SQUARE_TEXCOORDS, color=(1, 1, 1, 1), sampler=(), use=(),
             **material):
    gltf = Gltf()
    texture = {**gltf.texture(picture, **dict(sampler)), **dict(use)}
    return gltf.root(mesh=gltf.mesh(material=base(color, texture, **material),
                                    TEXCOORD_0=texcoords))


def assert_shows(picture, triangles, color=(1, 1, 1)):
    is_clear, hits, points, normals = cast(triangles, SIZE)
    assert (is_clear & hits).sum() > 100
    assert_close(picture[is_clear, 3], hits[is_clear] * 255, 0)
    assert_close(picture[is_clear & hits, :3], phong(color, points, normals)[is_clear & hits])


# Shape and light


@pytest.mark.parametrize("name", TETRAHEDRA)
def test_each_format_is_drawn_in_its_own_units_and_lit(work, name):
    picture = work.render(job(work.write(name, TETRAHEDRA[name]), color=[1, 0.5, 0.25]))
    assert_shows(picture, TETRAHEDRON, (1, 0.5, 0.25))


def test_the_layer_scales_turns_and_moves_it(work):
    picture = draw(work, one_mesh(CORNERS, FACES), scale=[-0.9, 0.8, 0.5], rotation=[20, 50, 10],
                   position=[0.1, -0.2, 0])
    turned = (TETRAHEDRON * [-0.9, 0.8, 0.5]) @ (turn(2, 10) @ turn(1, 50) @ turn(0, 20)).T
    assert_shows(picture, turned + [0.1, -0.2, 0])


@pytest.mark.parametrize("has_normals", [False, True])
def test_nodes_nest_mirror_and_share_a_mesh(work, has_normals):
    gltf = Gltf()
    normals = np.cross(TETRAHEDRON[:, 1] - TETRAHEDRON[:, 0], TETRAHEDRON[:, 2] - TETRAHEDRON[:, 0])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    mesh = gltf.mesh(TETRAHEDRON.reshape(-1, 3), None, base(),
                     **({"NORMAL": normals.repeat(3, 0)} if has_normals else {}))
    shear = np.array([[-0.6, 0.2, 0, -0.4], [0, 0.7, 0, 0.1], [0.1, 0, 0.3, 0], [0, 0, 0, 1]])
    child = gltf.add("nodes", mesh=mesh, matrix=shear.T.ravel().tolist())
    gltf.add("nodes", mesh=mesh, name="in no scene")
    gltf.root(children=[child], translation=[0, 0.2, 0],
              rotation=[0, 0, np.sin(np.pi / 12), np.cos(np.pi / 12)])
    gltf.root(mesh=mesh, scale=[0.5, 0.6, 1], translation=[0.5, -0.3, 0])
    sheared = (TETRAHEDRON @ shear[:3, :3].T + shear[:3, 3]) @ turn(2, 30).T + [0, 0.2, 0]
    assert_shows(draw(work, gltf), [*sheared, *(TETRAHEDRON * [0.5, 0.6, 1] + [0.5, -0.3, 0])])


@pytest.mark.parametrize("mirror", [1, -1])
def test_a_group_places_it(work, mirror):
    scene = job(work.write("a.glb", one_mesh(CORNERS, FACES, base()).binary()),
                position=[0.2, 0, 0])
    scene["layers"] = [{"type": "group", "layers": scene["layers"], "rotation": [20, 50, 10],
                        "scale": [0.7 * mirror, 0.7, 0.7], "position": [0.1, -0.2, 0]}]
    scaled = (TETRAHEDRON + [0.2, 0, 0]) * [0.7 * mirror, 0.7, 0.7]
    assert_shows(work.render(scene),
                 scaled @ (turn(2, 10) @ turn(1, 50) @ turn(0, 20)).T + [0.1, -0.2, 0])


def test_a_fitted_model_goes_with_its_group(work):
    work.write("a.obj", TETRAHEDRA["a.obj"])
    centred = TETRAHEDRON - (CORNERS.min(0) + CORNERS.max(0)) / 2
    fitted = centred * 0.95 / np.linalg.norm(centred, axis=2).max()
    group = {"type": "group", "job": "a.obj", "scale": 0.7, "position": [0.25, 0, 0]}
    assert_shows(work.render({**job(""), "layers": [group]}), fitted * 0.7 + [0.25, 0, 0])


def test_the_scene_that_the_file_names_is_drawn(work):
    gltf = one_mesh(material=base((1, 0, 0, 1)))
    node = gltf.add("nodes", mesh=gltf.mesh(material=base((0, 1, 0, 1))))
    assert_close(unlit(work, gltf), RED, 0)
    gltf.json["scene"] = gltf.add("scenes", nodes=[node])
    assert_close(unlit(work, gltf), GREEN, 0)


def test_its_own_normals_are_used_unless_shading_is_flat(work):
    gltf = one_mesh(NORMAL=[(0.6, 0, 0.8)] * 4)
    points = cast([SQUARE[:3]], SIZE)[2]
    assert_close(draw(work, gltf)[..., :3], phong((1, 1, 1), points, np.array([0.6, 0, 0.8])))
    assert_close(draw(work, gltf, shading="flat")[..., :3],
                 phong((1, 1, 1), points, np.array([0, 0, 1])))


def test_smooth_shading_joins_the_separate_triangles_of_an_stl(work):
    """An octahedron's smooth normals point away from its centre, as its corners do."""
    octants = [np.diag([x, y, z])[::x * y * z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]
    picture = work.render(job(work.write("a.stl", binary_stl(octants)), shading="smooth"))
    is_clear, hits, points, _ = cast(np.array(octants, float), SIZE)
    points = points[is_clear & hits]
    normals = points / np.linalg.norm(points, axis=1, keepdims=True)
    assert_close(picture[is_clear & hits, :3], phong((1, 1, 1), points, normals))


def test_a_concave_polygon_keeps_its_shape(work):
    corners = [(1, 0, 0), (0, 0, 0), (0, 1, 0), (-1, 1, 0), (-1, -1, 0), (1, -1, 0)]
    work.write("a.obj", rows("v ", corners) + "f -6 -5 -4 -3 -2 -1\n")
    expected = np.full((8, 8), 255)
    expected[:4, 4:] = 0
    assert_close(work.render(job("a.obj", 8))[..., 3], expected, 0)


@pytest.mark.parametrize("mode, indices", [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
def test_strips_and_fans(work, mode, indices):
    assert_close(unlit(work, one_mesh(SQUARE, indices, base(), mode), 8), WHITE, 0)


def test_points_and_lines_are_drawn_unlit(work):
    work.write("a.ply", ply("ascii", [(-0.5, 0.5, 0), (0.5, -0.5, 0)], [], [RED[:3], BLUE[:3]]))
    expected = np.zeros((8, 8, 4))
    expected[1:3, 1:3], expected[5:7, 5:7] = RED, BLUE
    assert_close(work.render(job("a.ply", 8, point_size=2)), expected, 0)
    expected[:] = 0
    expected[3] = WHITE
    work.write("a.obj", "v -2 0.125 0\nv 2 0.125 0\nl 1 2\n")
    assert_close(work.render(job("a.obj", 8)), expected, 0)


def test_attributes_may_be_whole_numbers_interleaved_or_sparse(work):
    gltf = Gltf()
    gltf.root(mesh=gltf.mesh(gltf.accessor(CORNERS * 8, "<i2"), FACES), scale=[0.125] * 3)
    assert_shows(draw(work, gltf), TETRAHEDRON)

    gltf = Gltf()
    wrong = np.c_[CORNERS * [[1], [1], [0], [1]], np.full(4, 9)]
    sparse = {"count": 1, "indices": {"bufferView": gltf.view(b"\2"), "componentType": 5121},
              "values": {"bufferView": gltf.view(CORNERS[2].astype("<f4").tobytes())}}
    positions = gltf.accessor(wrong, sparse=sparse)
    gltf.json["accessors"][positions]["type"] = "VEC3"
    gltf.json["bufferViews"][-1]["byteStride"] = 16
    assert_shows(draw(work, gltf.root(mesh=gltf.mesh(positions, FACES))), TETRAHEDRON)


def test_it_shares_depth_with_other_layers(work):
    scene = job(work.write("a.glb", one_mesh().binary()), 9, shading="unlit", color="red")
    scene["layers"] += [{"type": "icosphere", "shading": "unlit", "color": color, "radius": 0.3,
                         "position": position}
                        for color, position in [("blue", [-0.7, 0, 1]), ("lime", [0.7, 0, -1])]]
    assert_close(work.render(scene)[4, [1, 7]], [BLUE, RED], 0)


# Materials


def test_gltf_colours_multiply_as_light_does(work):
    gltf = Gltf()
    colors = gltf.accessor([(51, 255, 102, 255)] * 4, "u1", normalized=True)
    material = base((1, 0.25, 0.5, 0.1), gltf.texture([[(200, 150, 250, 30)]]))
    gltf.root(mesh=gltf.mesh(material=material, TEXCOORD_0=SQUARE_TEXCOORDS, COLOR_0=colors))
    linear = from_display(np.array([200, 150, 250]) / 255) * [0.2, 0.25, 0.2]
    assert_close(unlit(work, gltf), [*to_display(linear) * 255, 255])


def test_other_formats_hold_display_values(work):
    work.write("a.mtl", "newmtl paint\nKd 0.2 0.4 0.6\n")
    files = {"a.obj": "mtllib a.mtl\nusemtl paint\n" + OBJ_SQUARE + OBJ_FACE,
             "b.obj": rows("v ", np.c_[SQUARE, [(0.2, 0.4, 0.6)] * 4]) + "f 1 2 3 4\n",
             "a.ply": ply("binary_little_endian", SQUARE, [(0, 1, 2, 3)], [(51, 102, 153)] * 4),
             "a.stl": binary_stl([SQUARE[:3] * 9 + [-4, 4, 0]], b"COLOR=\x33\x66\x99\xff", 0x8000)}
    for name, contents in files.items():
        assert_close(work.render(job(work.write(name, contents), 2, shading="unlit")),
                     [51, 102, 153, 255], 0)


def test_textures_are_upright_wherever_they_are_kept(work):
    work.write("model/my maps/a b.png", png(QUARTERS))
    assert_close(unlit(work, textured()), QUARTERS, 0)
    gltf = textured("my%20maps/a%20b.png")
    work.write("model/a b.bin", gltf.data)
    work.write("model/a.gltf", gltf.text("a%20b.bin"))
    work.write("model/a b.mtl", "newmtl a b\n  map_Kd -bm 1 my maps\\a b.png\n")
    work.write("model/a.obj", "mtllib a b.mtl\nusemtl a b\n" + OBJ_SQUARE + OBJ_FACE)
    work.write("model/my maps/b.mtl", "newmtl m\nmap_Kd C:\\Users\\me\\a b.png\n")
    work.write("model/b.obj", "mtllib my maps/b.mtl\nusemtl m\n" + OBJ_SQUARE + OBJ_FACE)
    work.write("model/a.ply", "ply\nformat ascii 1.0\ncomment TextureFile my maps/a b.png\n"
               "element vertex 4\n" + "".join(f"property float {name}\n" for name in "xyzst")
               + "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
               + rows("", np.c_[SQUARE, SQUARE[:, :2] / 2 + 0.5]) + "4 0 1 2 3\n")
    for name in ["a.gltf", "a.obj", "b.obj", "a.ply"]:
        assert_close(work.render(job(f"model/{name}", 2, shading="unlit")), QUARTERS, 0)


@pytest.mark.parametrize("form", ["ascii", "binary_big_endian"])
def test_the_faces_of_a_ply_may_have_colours_and_texture_coordinates(work, form):
    """The two share an edge, at which both differ."""
    work.write("a.png", png([[WHITE, (0, 255, 255, 255)]]))
    faces = [((0, 1, 2), 0.25, (255, 51, 0)), ((0, 2, 3), 0.75, (255, 0, 102))]
    data = [("3f", corner) for corner in SQUARE] + [
        ("B3iB6f3B", [3, *corners, 6, *[u, 0.5] * 3, *color]) for corners, u, color in faces]
    header = ply(form, SQUARE, FACES[:2], comment="comment TextureFile a.png\n").split(b"end_h")[0]
    work.write("a.ply", header + b"property list uchar float texcoord\nproperty uchar red\n"
               b"property uchar green\nproperty uchar blue\nend_header\n" + ply_rows(form, data))
    assert_close(work.render(job("a.ply", 2, shading="unlit"))[[1, 0], [1, 0]],
                 [(255, 51, 0, 255), (0, 0, 102, 255)], 0)


def test_each_part_of_an_obj_has_its_own_material(work):
    work.write("blue.png", png([[BLUE]]))
    work.write("a.mtl", "newmtl unused\nmap_Kd absent.png\nnewmtl red\nKd 1 0 0\n"
                        "newmtl blue\nmap_Kd blue.png\n")
    parts = [f"usemtl {name}\n" + rows("v ", SQUARE * [0.25, 1, 1] + [x, 0, 0])
             + "vt 0 0\nf -4/1 -3/1 -2/1 -1/1\n"
             for name, x in [("red", -0.75), ("blue", -0.25), ("red", 0.25), ("(null)", 0.75)]]
    work.write("a.obj", "mtllib a.mtl\n" + "".join(parts))
    assert_close(work.render(job("a.obj", 4, shading="unlit")), [RED, BLUE, RED, WHITE], 0)


@pytest.mark.parametrize("wrap, columns", [(10497, [0, 1, 0, 1]), (33071, [0, 1, 1, 1]),
                                           (33648, [0, 1, 1, 0])])
def test_wrapping(work, wrap, columns):
    gltf = textured(texcoords=np.multiply(SQUARE_TEXCOORDS, 2), sampler={"wrapS": wrap})
    assert_close(unlit(work, gltf, 4), QUARTERS[[0, 1, 0, 1]][:, columns], 0)


def test_a_texture_is_transformed_and_may_use_the_second_coordinates(work):
    """By the extension's rule, (u, v) becomes (v, 1 - u)."""
    transform = {"rotation": np.pi / 2, "offset": [0, 1], "texCoord": 1}
    gltf = textured(texcoords=[(0, 0)] * 4,
                    use={"extensions": {"KHR_texture_transform": transform}})
    gltf.json["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_1"] = gltf.accessor(
        SQUARE_TEXCOORDS)
    assert_close(unlit(work, gltf), [[BLUE, RED], [WHITE, GREEN]], 0)


def test_a_shrunk_texture_is_smoothed_unless_the_job_says_not(work):
    stripes = np.tile([[WHITE, (0, 0, 0, 255), (0, 0, 0, 255), WHITE]], (16, 4, 1))
    gltf = textured(stripes, sampler={"magFilter": 9729, "minFilter": 9987})
    assert_close(unlit(work, gltf, 4)[..., :3], 127.5)
    assert_close(unlit(work, gltf, 4, mipmaps=False)[..., :3], 0)


def test_alpha_is_ignored_cut_or_blended(work):
    picture = [[(255, 0, 0, 51), (0, 0, 255, 204)]]
    assert_close(unlit(work, textured(picture)), [RED, BLUE], 0)
    assert_close(unlit(work, textured(picture, alphaMode="MASK")), [(0,) * 4, BLUE], 0)
    assert_close(unlit(work, textured(picture, alphaMode="MASK", alphaCutoff=0.1)), [RED, BLUE], 0)
    assert_close(unlit(work, textured(picture, color=(1, 1, 1, 0.5), alphaMode="BLEND")),
                 [(255, 0, 0, 25.5), (0, 0, 255, 102)])


@pytest.mark.parametrize("degrees, expected", [(0, [127.5, 63.75, 63.75]), (180, [0, 0, 255])])
def test_blended_faces_are_drawn_from_far_to_near(work, degrees, expected):
    gltf = Gltf()
    for z, color, mode in [(0.5, (1, 0, 0, 0.5), "BLEND"), (0, (0, 1, 0, 0.5), "BLEND"),
                           (-0.5, (0, 0, 1, 1), "OPAQUE")]:
        gltf.root(mesh=gltf.mesh(material=base(color, alphaMode=mode, doubleSided=True)),
                  translation=[0, 0, z])
    assert_close(unlit(work, gltf, rotation=[0, degrees, 0]), [*expected, 255])
    scene = job("a.glb", 2, shading="unlit", rotation=[0, degrees + 180, 0])
    scene["layers"] = [{"type": "group", "layers": scene["layers"], "scale": [1, 1, -1]}]
    assert_close(work.render(scene), [*expected, 255])


def test_a_material_says_whether_its_back_is_drawn(work):
    def coverage(material, **layer):
        return unlit(work, one_mesh(material=material), rotation=[0, 180, 0], **layer)[0, 0, 3]

    assert [coverage(base()), coverage(base(doubleSided=True))] == [0, 255]
    assert coverage(base(), cull="none") == 255
    assert coverage(base(doubleSided=True), cull="back") == 0


def test_emission_and_unlit_materials_need_no_light(work):
    dark = {"ambient": 0, "diffuse": 0, "specular": 0}
    gltf = Gltf()
    material = base(emissiveFactor=[0.5, 1, 1], emissiveTexture=gltf.texture([[(255, 99, 0)]]))
    gltf.root(mesh=gltf.mesh(material=material, TEXCOORD_0=SQUARE_TEXCOORDS))
    assert_close(draw(work, gltf, 2, light=dark), [to_display(0.5) * 255, 99, 0, 255])
    assert_close(draw(work, textured(extensions={"KHR_materials_unlit": {}}), 2, light=dark),
                 QUARTERS, 0)


def test_the_job_may_replace_textures_or_drop_materials(work):
    gltf = textured("absent.png", color=(1, 1, 0, 1))
    error = work.refuse(job(work.write("a.glb", gltf.binary())))
    assert '"absent.png"' in error.replace("./", "") and '"materials" to false' in error
    assert_close(unlit(work, gltf, materials=False), WHITE, 0)
    assert_close(unlit(work, gltf, texture=work.write("own.png", QUARTERS)),
                 QUARTERS * [1, 1, 0, 1], 0)


def test_the_jobs_texture_may_be_a_sequence_on_its_groups_clock(work):
    for i, color in enumerate([RED, GREEN, BLUE]):
        work.write(f"clip/{i}.png", png([[color]]))
    scene = {**job(work.write("a.glb", textured().binary()), 2, shading="unlit", texture="clip"),
             "frames": 3, "fps": 1}
    assert_close([frame[0, 0] for frame in work.frames(scene)], [RED, GREEN, BLUE], 0)
    scene["layers"] = [{"type": "group", "layers": scene["layers"], "delay": 1}]
    assert_close([frame[0, 0] for frame in work.frames(scene)], [(0,) * 4, RED, GREEN], 0)


# The user's shaders


def attribute_of(work, file, name, kind):
    work.write("a.vert", f"#version 300 es\nuniform mat4 glbake_mvp;\nin vec4 a_position;\n"
               f"in {kind} {name};\nout vec4 shown;\nvoid main() {{\n"
               f"shown = vec4({name}{', 1' * (4 - int(kind[-1]))});\n"
               "gl_Position = glbake_mvp * a_position; }\n")
    work.write("a.frag", "#version 300 es\nprecision highp float;\nin vec4 shown;\nout vec4 color;"
               "\nvoid main() { color = vec4(shown.xyz * shown.w * 0.5 + 0.5, 1); }\n")
    return work.render(job(file, 2, vertex="a.vert", fragment="a.frag"))[..., :3] / 127.5 - 1


def test_a_shader_gets_normals_and_tangents_that_follow_the_nodes(work):
    gltf = Gltf()
    mesh = gltf.mesh(SQUARE * 2, NORMAL=[(0.6, 0, 0.8)] * 4, TANGENT=[(0.8, 0, -0.6, -1)] * 4)
    work.write("a.glb", gltf.root(mesh=mesh, rotation=[0, 0, 0.5**0.5, 0.5**0.5]).binary())
    assert_close(attribute_of(work, "a.glb", "a_normal", "vec3"), [0, 0.6, 0.8], 0.01)
    assert_close(attribute_of(work, "a.glb", "a_tangent", "vec4"), [0, -0.8, 0.6], 0.01)


@pytest.mark.parametrize("texcoords, expected", [
    (SQUARE_TEXCOORDS, [1, 0, 0]), ([(0, 0), (0, 1), (1, 1), (1, 0)], [0, 1, 0]),
    ([(1, 1), (0, 1), (0, 0), (1, 0)], [1, 0, 0])], ids=["plain", "turned", "mirrored"])
def test_tangents_are_made_where_the_file_has_none(work, texcoords, expected):
    """The way in which u grows, times w, which is -1 where the picture is mirrored."""
    work.write("a.glb", one_mesh(TEXCOORD_0=texcoords).binary())
    assert_close(attribute_of(work, "a.glb", "a_tangent", "vec4"), expected, 0.01)


def test_a_fragment_shader_gets_each_materials_texture_and_colour(work):
    gltf = Gltf()
    for x, material in [(-1, base(texture=gltf.texture([[RED]]))), (1, base((0, 0, 1, 1)))]:
        gltf.root(mesh=gltf.mesh(material=material, TEXCOORD_0=SQUARE_TEXCOORDS),
                  translation=[x, 0, 0])
    work.write("a.frag", "#version 300 es\nprecision highp float;\nin vec4 v_color;\n"
               "in vec2 v_texcoord;\nuniform sampler2D glbake_texture;\nout vec4 color;\n"
               "void main() { color = (v_color * texture(glbake_texture, v_texcoord)).grba; }\n")
    assert_close(draw(work, gltf, 2, fragment="a.frag"), [GREEN, BLUE], 0)


def test_a_vertex_shader_alone_keeps_the_materials(work):
    work.write("a.vert", "#version 300 es\nin vec4 a_position, a_color;\nin vec2 a_texCoord;\n"
               "out vec4 v_color;\nout vec2 v_texcoord;\nvoid main() { v_color = a_color;\n"
               "v_texcoord = a_texCoord; gl_Position = a_position; }\n")
    assert_close(draw(work, textured(color=(1, 0.25, 1, 1)), 2, vertex="a.vert"),
                 QUARTERS * [1, to_display(0.25), 1, 1])


# Framing


@pytest.mark.parametrize("size, offset", [(1e-6, 0), (1, 50), (1e7, -3)])
def test_a_bare_model_is_framed_whatever_its_units(work, size, offset):
    work.write("a.stl", binary_stl(TETRAHEDRON))
    work.write("b.stl", binary_stl((TETRAHEDRON + offset) * size))
    assert work.run("render", "b.stl", "--size=64x64").err == ""
    picture = read_png(work / "b.png")
    assert (np.abs(picture - work.render("a.stl", "--size=64x64")).max(2) > 1).sum() <= 4
    covered = np.argwhere(picture[..., 3])
    assert covered.min() > 0 and covered.max() < 63 and np.ptp(covered, 0).max() > 32


@pytest.mark.parametrize("size", [(80, 40), (40, 80)])
@pytest.mark.parametrize("camera", [{"ortho": 7}, {"fov": 70, "target": [3, 1, -2]}])
def test_fit_fills_the_narrower_side(work, size, camera):
    """A disc that faces the camera has the outline of its sphere, but for perspective."""
    angles = np.arange(64) * np.pi / 32
    disc = np.c_[np.cos(angles), np.sin(angles), angles * 0] * 30 + 9
    work.write("a.obj", rows("v ", disc) + rows("f ", [range(1, 65)]))
    camera = {**camera, "position": np.add(camera.get("target", 0), [0, 0, 5]).tolist()}
    covered = np.argwhere(work.render({**job("a.obj", fit=True), "size": size,
                                       "camera": camera})[..., 3])
    slope = np.tan(np.radians(camera.get("fov", 0) / 2)) * min(size[0] / size[1], 1)
    assert_close(np.ptp(covered, 0) + 1, 40 * 0.95 * np.cos(np.arctan(slope)))
    assert_close(covered.mean(0) + 0.5, np.array(size[::-1]) / 2, 0.1)


def test_the_example_bakes_eight_directions_under_plain_names(work):
    work.run("init", "ship")
    assert work.run("sheet", "jobs/ship.json", "-o", "ship.png").err == ""
    names = ["north", "north_east", "east", "south_east", "south", "south_west", "west",
             "north_west"]
    assert list(json.loads((work / "ship.json").read_text())["animations"]) == [
        f"ship_{name}" for name in names]
    for step, name in enumerate(names):
        picture = work.render("jobs/ship.json", "--case", name, "--set=camera.position=[0,5,1e-3]",
                              "--set=layers.ship.shading=unlit")
        flames = np.argwhere((picture == [255, 179, 71, 255]).all(2)).mean(0) - 47.5
        heading = np.radians(45 * step)
        assert_close(flames / np.linalg.norm(flames), [np.cos(heading), -np.sin(heading)], 0.1)


# Inputs


def write_models_with_files(work, color):
    gltf = textured("maps/a.png")
    work.write("jobs/a.bin", gltf.data)
    work.write("jobs/a.gltf", gltf.text("a.bin"))
    work.write("jobs/a.obj", "mtllib a.mtl\nusemtl m\n" + OBJ_SQUARE + OBJ_FACE)
    work.write("jobs/a.mtl", "newmtl m\nmap_Kd maps/a.png\n")
    work.write("jobs/maps/a.png", png([[color]]))


@pytest.mark.parametrize("model, name, old, new", [
    ("a.gltf", "a.gltf", b"[1, 1, 1, 1]", b"[0, 1, 1, 1]"),
    ("a.gltf", "a.bin", struct.pack("<f", -1), struct.pack("<f", 0)),
    ("a.gltf", "maps/a.png", png([[RED]]), png([[BLUE]])),
    ("a.obj", "a.mtl", b"map_Kd", b"#"),
    ("a.obj", "maps/a.png", png([[RED]]), png([[BLUE]]))], ids=range(5))
def test_a_record_covers_every_file_of_a_model(work, model, name, old, new):
    write_models_with_files(work, RED)
    work.write("jobs/a.json", job(model, 4))
    work.run("test", "--update")
    assert "unchanged" in work.run("test", "--skip-unchanged").out
    work.write(f"jobs/{name}", (work / "jobs" / name).read_bytes().replace(old, new))
    assert name in work.run("test", "--skip-unchanged", status=1).out


def test_watch_follows_a_models_files_and_waits_for_a_missing_one(work):
    write_models_with_files(work, RED)
    with Watcher(work, "render", "jobs/a.obj", "--size=9x9",
                 "--set=layers.0.shading=unlit") as watcher:
        watcher.round()
        assert_close(read_png(work / "a.png")[4, 4], RED, 0)
        work.write("jobs/a.mtl", "newmtl m\nmap_Kd later.png\n")
        assert "later.png" in watcher.round("failed")
        work.write("jobs/later.png", png([[BLUE]]))
        watcher.round()
        assert_close(read_png(work / "a.png")[4, 4], BLUE, 0)


def test_an_output_never_replaces_a_models_texture(work):
    write_models_with_files(work, RED)
    work.run("render", "jobs/a.obj", "-o", "jobs/maps/a.png", status=2)
    assert (work / "jobs/maps/a.png").read_bytes() == png([[RED]])


def test_assimp_is_loaded_only_for_a_model(work):
    work.write("a.obj", TETRAHEDRA["a.obj"])
    work.write("a.json", {"layers": [{"type": "icosphere"}]})
    assert ["libassimp" in work.run("check", name, env={"LD_DEBUG": "files"}).err
            for name in ("a.json", "a.obj")] == [False, True]


@pytest.mark.parametrize("name", ["a.obj", "a.gltf", "text.ply", "text.stl"])
@pytest.mark.parametrize("save", [
    lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"), lambda text: text.rstrip(),
    lambda text: text.replace(b" ", b" \t").replace(b"\n", b" \n\n  "),
    lambda text: text.replace(b"\n", b"\r"),
    lambda text: text if text[:1] == b"{" else re.sub(rb"\b0\.", b".", text)],
    ids=["windows", "no last line ending", "spaces", "carriage returns", "no leading zeros"])
def test_text_as_people_save_it(work, name, save):
    assert_shows(work.render(job(work.write(name, save(TETRAHEDRA[name])))), TETRAHEDRON)


# What is refused


def test_skinning_and_animation_are_named_as_unsupported(work):
    gltf = one_mesh(CORNERS, FACES, JOINTS_0=[(0, 0, 0, 0)] * 4, WEIGHTS_0=[(1, 0, 0, 0)] * 4)
    gltf.json["nodes"][0]["skin"] = gltf.add("skins", joints=[gltf.add("nodes")])
    gltf.add("animations", channels=[], samplers=[])
    result = work.run("render", work.write("a.json", job(work.write("a.glb", gltf.binary()))))
    assert re.match("a.glb: warning: .*unsupported: skinning.*animations", result.err)
    assert_shows(read_png(work / "a.png"), TETRAHEDRON)


def edited(path, value):
    gltf = textured()
    parent = gltf.json
    *steps, last = [int(step) if step.isdigit() else step for step in path.split(".")]
    for step in steps:
        parent = parent[step]
    parent[last] = value
    return gltf.binary()


def many_copies(count):
    gltf = Gltf()
    mesh = gltf.mesh(SQUARE, [0, 1, 2] * 10000)
    for _ in range(count):
        gltf.root(mesh=mesh)
    return gltf.binary()


FAULTS = {
    "empty.obj": (b"", "is empty"),
    "pointer.glb": (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
    "a.fbx": (b"Kaydara", "must end in .glb"),
    "prose.obj": (b"Not a model at all.\n", "nothing to draw"),
    "word.obj": (b"v 0 0 0\nv 1 one 0\n", ':2:5: error: expected a number, got "one"'),
    "comma.obj": (b"v 0,5 0 0\n", 'got "0,5"'),
    "index.obj": (OBJ_SQUARE + "f 1 2 5\n", ":9:7: error: there is no vertex 5"),
    "zero.obj": (OBJ_SQUARE + "f 0 1 2\n", ":9:3: error: there is no vertex 0"),
    "back.obj": (OBJ_SQUARE + "f -1 -2 -5\n", "there is no vertex -5"),
    "texcoord.obj": (OBJ_SQUARE + "f 1/1 2/2 3/5\n", "there is no texture coordinate 5"),
    "normal.obj": (OBJ_SQUARE + "f 1//1 2//1 3//1\n", "there is no normal 1"),
    "short.obj": (OBJ_SQUARE + "f 1 2 3\nf 1 3", ":10:1: error: this line has too few"),
    "number.obj": (b"v 0 0 0\nv 1 0 0\nv 1.2.3 1 0\nf 1 2 3\n", 'got "1.2.3"'),
    "library.obj": ("mtllib absent.mtl\nusemtl m\n" + OBJ_SQUARE + OBJ_FACE, "absent.mtl"),
    "huge.obj": (b"v 1e39 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n", "infinite"),
    "nan.stl": (binary_stl(TETRAHEDRON * np.nan), "not a number"),
    "count.stl": (bytes(80) + b"\xff" * 4 + bytes(50), "promises 4294967295 triangles"),
    "corner.stl": (TETRAHEDRA["text.stl"].replace(b"vertex", b"vertx", 1), ':7:1: .*"vertex"'),
    "number.stl": (TETRAHEDRA["text.stl"].replace(b"0.75", b"0,75"), ':4:8: .*"-0,75"'),
    "whole.ply": (ply("ascii", colors=[(0.5, 1, 1)] * 4), "damaged at vertex 1 of 4"),
    "count.ply": (ply("ascii").replace(b"vertex 4", b"vertex 4000000000"), "of 4000000000"),
    "index.ply": (ply("ascii", CORNERS, [(0, 1, 7)]), "names vertex 7"),
    "corners.ply": (ply("ascii", CORNERS, [(0, 1, 2), ()]), "face 2 has no corners"),
    "more.ply": (ply("ascii").replace(b"face 4", b"face 3"), ":17:1: error: .*more numbers"),
    "axis.ply": (ply("ascii").replace(b"float x", b"float w"), "no x"),
    "list.ply": (ply("ascii").replace(b"vertex_indices", b"corners"), "no list"),
    "old.gltf": ({"asset": {"version": "1.0"}}, "only glTF 2"),
    "url.gltf": (one_mesh().text("https://glbake.invalid/a.bin"), "is a URL"),
    "buffer.gltf": (one_mesh().text("absent.bin"), "absent.bin"),
    "index.glb": (one_mesh(SQUARE, [0, 1, 2, 0, 2, 4]).binary(), "past its last vertex"),
    "loop.glb": (edited("nodes.0.children", [0]), "node 0 .* more than once"),
    "child.glb": (edited("nodes.0.children", [5]), "is 5, and there are 1 nodes"),
    "scene.glb": (edited("scene", 3), "is 3, and there are 1 scenes"),
    "mesh.glb": (edited("nodes.0.mesh", 9), "is 9, and there are 1 meshes"),
    "view.glb": (edited("bufferViews.1.byteLength", 10**6), "does not lie inside"),
    "type.glb": (edited("materials.0.pbrMetallicRoughness", [1]), "not an object"),
    "offset.glb": (edited("accessors.0.byteOffset", 4), "do not fit"),
    "limit.glb": (edited("accessors.0.count", 2**31), "limits are 20000000 vertices"),
    "copies.glb": (many_copies(2100), "63000000 indices; the limits"),
    "picture.glb": (edited("images.0.bufferView", 1), r"\(image 0\)"),
    "required.glb": (edited("extensionsRequired", ["KHR_texture_basisu"]), "KHR_texture_basisu"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_named(work, name):
    contents, message = FAULTS[name]
    error = work.refuse(job(work.write(name, contents)))
    assert error.startswith(name) and re.search(message, error), error


@pytest.mark.parametrize("name", [name for name in TETRAHEDRA if name != "a.obj"])
def test_a_file_that_is_cut_short_is_refused(work, name):
    """OBJ alone has neither a length nor a last line to tell by."""
    whole = TETRAHEDRA[name]
    for length in np.linspace(1, len(whole) - 6, 8).astype(int):
        error = work.run("check", work.write(name, whole[:length]), status=2).err
        assert error.startswith(name) and "Assimp" not in error, error


@pytest.mark.parametrize("name", TETRAHEDRA)
def test_random_damage_is_read_or_refused(work, name):
    random = np.random.RandomState(1)
    for _ in range(12):
        damaged = np.frombuffer(TETRAHEDRA[name], np.uint8).copy()
        damaged[random.randint(len(damaged), size=2)] = random.choice(list(b"09-. \n\0\xff"), 2)
        result = work.run("check", work.write(name, damaged.tobytes()), status=None)
        assert result.status == 0 or (result.status == 2 and result.err.startswith(name))


def replace_assimp(work, source):
    """The variables under which glbake loads this in place of Assimp."""
    soname = subprocess.check_output([ROOT / "scripts/soname", "assimp", "cc"], text=True).strip()
    subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", work / soname], input=source,
                   text=True, check=True)
    return {"LD_LIBRARY_PATH": work.folder}


@pytest.mark.parametrize("fault", ["*(volatile int *)0 = 0;", "for (;;) {}"], ids=["crash", "hang"])
def test_a_crash_or_a_hang_in_assimp_is_an_error(work, fault):
    """A lower limit on the processor's time is kept, which shortens the wait."""
    env = replace_assimp(work, "void aiApplyPostProcessing() {} void aiGetErrorString() {}\n"
                         f"void aiGetMaterialString() {{}} void aiImportFileEx() {{ {fault} }}")
    error = work.refuse(work.write("a.obj", TETRAHEDRA["a.obj"]), env=env,
                        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (2, 2)))
    assert error.startswith("a.obj: error: the model is damaged or too large")


def test_an_assimp_that_cannot_be_loaded_is_a_fault_of_the_machine(work):
    error = work.refuse(work.write("a.obj", TETRAHEDRA["a.obj"]), status=3,
                        env=replace_assimp(work, "int nothing;"))
    assert "models need libassimp" in error


def test_the_examples_model_is_what_its_script_makes(work):
    script = work / work.write("scripts/make_ship.py", (ROOT / "scripts/make_ship.py").read_text())
    (work / "jobs/art").mkdir(parents=True)
    runpy.run_path(str(script), run_name="__main__")
    assert_close(work.render("jobs/art/ship.glb", "--size=64x64"),
                 work.render(str(ROOT / "jobs/art/ship.glb"), "--size=64x64"), 0)
