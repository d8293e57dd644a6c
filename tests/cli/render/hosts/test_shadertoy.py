"""Shadertoy's header, buffers, cubes and keyboard, against values worked out from its source."""

import numpy as np
import pytest

from harness import assert_close
from shader_support import BACKENDS, CORNERS, export_input, export_pass, shader_job

IMAGE = "void mainImage(out vec4 c, vec2 p) { %s; }"


def export(work, image, inputs, *passes):
    return work.write("toy.json", {"renderpass": [
        export_pass("Image", "image", IMAGE % image, "i", inputs), *passes]})


def test_main_comes_first_so_a_macro_may_wrap_the_entry_point(work):
    code = """#define mainImage inner(out vec4 c, vec2 p); \\
            void mainImage(out vec4 c, vec2 p) { inner(c, p); c *= .5; } void inner
        vec4 again(vec2 p);
        """ + IMAGE % "c = vec4(.4, .8, 0, 1)"
    assert_close(work.render(shader_job(work, code)), [51, 102, 0, 255], 0)


def test_the_entry_point_may_be_called_above_its_definition(work):
    code = "vec4 at(vec2 p) { vec4 c; mainImage(c, p); return c; }" + IMAGE % "c += .2"
    assert_close(work.render(shader_job(work, code))[..., :3], 51, 0)


@pytest.mark.parametrize("parameters",
                         ["inout vec4 c, const in vec2 p", "out lowp vec4 c, mediump vec2 p"])
def test_the_entry_point_may_have_other_qualifiers(work, parameters):
    picture = work.render(shader_job(work, f"void mainImage({parameters}) {{ c += .2; }}"))
    assert_close(picture[..., :3], 51, 0)


@pytest.mark.parametrize("read", ["texture(iCh0.sampler, vec2(.25, .75))",
                                  "vec4(iChannelResolution[0].x / 2., 0, 0, 1)"])
def test_a_picture_reaches_a_channel_that_is_read_by_another_name(work, read):
    picture = work.render(shader_job(work, IMAGE % f"c = {read}"),
                          "-i", work.write("t.png", CORNERS))
    assert_close(picture, CORNERS[0, 0], 0)


def test_assertions_paint_the_pixel(work):
    body = "c += .2; int x = int(p.x); st_assert(x != 0);" \
        "st_assert(x > 3 || x < 1, x); st_assert(x != 2)"
    row = work.render(shader_job(work, IMAGE % body))[0, :5, :3]
    assert row.tolist() == [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 0], [51, 51, 51]]


def test_channels_as_structs(work):
    body = """c = p.x < 1. ? texture(iCh1.sampler, vec2(.25))
        : vec4(iCh1.size.x, iCh1.loaded + 2 * iCh2.loaded, iCh1.time + iCh2.size.z, 0) / 255."""
    keys = {"uniforms": {"iChannel1": work.write("t.png", CORNERS)}}
    row = work.render(shader_job(work, IMAGE % body, keys, time=3))[0, :2, :3]
    assert row.tolist() == [[0, 0, 255], [2, 1, 0]]


def test_only_what_plays_has_a_time_and_an_empty_channel_has_no_size(work):
    body = "c.rgb = vec3(iChannelTime[0], iChannelTime[1], iChannelResolution[2].x) / 255."
    work.write("stock.png", CORNERS)
    toy = export(work, body,
                 [export_input("texture", "t", 0, "stock.png"), export_input("video", "v", 1)])
    assert_close(work.render(toy, "--time", 7), [0, 7, 0, 255], 0)


def test_a_buffer_keeps_what_it_discards_from_two_frames_before(work):
    buffer = IMAGE % "if (iFrame > 1) discard; c = vec4(iFrame + 1) / 255."
    toy = export(work, "c = texelFetch(iChannel0, ivec2(p), 0)", [export_input("buffer", "A")],
                 export_pass("Buffer A", "buffer", buffer, "A"))
    frames = work.frames(toy, "--frames", 6, "--size", "2x2")
    assert [frame[0, 0, 0] for frame in frames] == [1, 2] * 3
    assert [frame[0, 0, 0] for frame in work.frames(toy, "--time", "0.1,0,0.2")] == [2, 1, 1]


DIRECTIONS = np.array([[x, y, z] for x in (-1, 0.3) for y in (-0.6, 0.8) for z in (0.23, -0.93)]
                      + [[1, 0.4, -0.3], [0.2, -1, 0.45], [-0.4, 0.3, 1], [0.3, -0.2, -1]])
LOOK = "c = texture(iChannel0, vec3[](%s)[int(p.x)])" % ", ".join(
    "vec3(%g, %g, %g)" % tuple(each) for each in DIRECTIONS)


@BACKENDS
def test_cube_a_holds_each_ray_and_reads_its_own_last_step(work, backend):
    code = """void mainCubemap(out vec4 c, vec2 p, vec3 from, vec3 ray) {
        c.rgb = texture(iChannel0, ray).rgb + (from + ray * .5 + .5) * iResolution.x / 2048.; }"""
    plug = export_input("cubemap", "C", vflip="true")
    toy = export(work, LOOK, [plug], export_pass("Cube A", "cubemap", code, "C", [plug]))
    row = work.render(toy, "--size", f"{len(DIRECTIONS)}x1", "--time", 1 / 30,
                      "--backend", backend)[0]
    rays = DIRECTIONS / np.linalg.norm(DIRECTIONS, axis=1, keepdims=True)
    assert_close(row[:, :3], (rays * 0.5 + 0.5) * 255, 1.5)


def test_a_flipped_cube_map_is_the_same_one_upside_down(work):
    faces = np.random.default_rng(1).integers(0, 256, (6, 4, 4, 3))
    for index, face in enumerate(faces):
        work.write(f"sky{f'_{index}' if index else ''}.png", face)

    def look(vflip, body):
        toy = export(work, body, [export_input("cubemap", "x", 0, "sky.png", vflip)])
        return work.render(toy, "--size", f"{len(DIRECTIONS)}x1")

    mirrored = look("false", LOOK.replace("[int(p.x)]", "[int(p.x)] * vec3(1, -1, 1)"))
    assert (look("true", LOOK) == mirrored).all() and (look("false", LOOK) != mirrored).any()


def test_the_keyboard_is_256_by_3(work):
    body = "c.rgb = vec3(iChannelResolution[0].x - 1., iChannelResolution[0].y," \
        "textureSize(iChannel0, 0).y) / 255."
    toy = export(work, body, [export_input("keyboard", "k")])
    assert_close(work.render(toy), [255, 3, 3, 255], 0)


@pytest.mark.parametrize("key, code", [("left", 37), ("a", 65), ("5", 53), (5, 5)])
def test_the_job_presses_keys(work, key, code):
    body = f"for (int row; row < 3; row++) c[row] = texelFetch(iChannel0, ivec2({code}, row), 0).x"
    export(work, body, [export_input("keyboard", "k")])
    presses = [{"key": key, "time": 1, "until": 2.5}, {"key": key, "time": 3.5},
               {"key": "B", "time": 0}]
    frames = work.frames({"extends": "toy.json", "size": [1, 1], "fps": 1, "frames": 6,
                          "keyboard": presses})
    assert [(frame[0, 0, :3] // 255).tolist() for frame in frames] == [
        [0, 0, 0], [1, 1, 1], [1, 0, 1], [0, 0, 1], [1, 1, 0], [0, 0, 0]]


def test_a_replayed_buffer_sees_each_press_at_its_own_step(work):
    buffer = IMAGE % "c = texelFetch(iChannel0, ivec2(0), 0)" \
        " + texelFetch(iChannel1, ivec2(32, 0), 0)"
    export(work, "c = texelFetch(iChannel0, ivec2(0), 0) / 255.", [export_input("buffer", "A")],
           export_pass("Buffer A", "buffer", buffer, "A",
                       [export_input("buffer", "A"), export_input("keyboard", "k", 1)]))
    job = {"extends": "toy.json", "size": [1, 1], "fps": 10, "time": 3,
           "keyboard": [{"key": "space", "time": 1, "until": 1.45}]}
    assert work.render(job)[0, 0, 0] == 5
    assert "a letter, a digit, a key code" in work.refuse(job, "--set", "keyboard.0.key=spce")
