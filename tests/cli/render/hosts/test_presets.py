"""libretro's .glslp presets, held to known values."""

import numpy as np
import pytest

from harness import assert_close
from shader_support import BACKENDS, CORNERS


def shader(value, head=""):
    return f"""#if defined(VERTEX)
        attribute vec4 VertexCoord, TexCoord; uniform mat4 MVPMatrix; varying vec2 at;
        void main() {{ at = TexCoord.xy; gl_Position = MVPMatrix * VertexCoord; }}
        #elif defined(FRAGMENT)
        uniform sampler2D Texture; uniform vec2 InputSize, OutputSize; varying vec2 at;
        {head}
        void main() {{ gl_FragColor = {value}; }} // OrigTexture
        #endif"""


COPY = shader("texture2D(Texture, at)")
LEVEL = '#pragma parameter LEVEL "Level" 0.2 0 0.8 0.1\nuniform float LEVEL;'


def preset(work, lines, *shaders):
    names = [f"shader{i} = {work.write(f'{i}.glsl', code)}" for i, code in enumerate(shaders)]
    work.write("a.glslp", "\n".join([f"shaders = {len(shaders)}", *names, *lines.split(", ")]))
    return "a.glslp", "-i", work.write("t.png", CORNERS)


@BACKENDS
@pytest.mark.parametrize("count", [1, 2, 3])
@pytest.mark.parametrize("scaled", [False, True])
def test_a_chain_is_upright(work, backend, count, scaled):
    lines = f"scale_type{count - 1} = source" * scaled
    picture = work.render(*preset(work, lines, *[COPY] * count), "--size", "4x4",
                          "--backend", backend)
    assert_close(picture, CORNERS.repeat(2, 0).repeat(2, 1), 0)


@pytest.mark.parametrize("lines, size", [
    ("", [6, 6]), ("scale1 = 2", [6, 6]), ("scale_type1 = source, scale1 = 1.5", [9, 9]),
    ("scale_type1 = viewport, scale1 = 0.7", [21, 7]),
    ("scale_type_x1 = absolute, scale_x1 = 5, scale_type_y1 = viewport", [5, 10]),
    ("scale_type_y1 = source, scale_y1 = 0.5", [6, 3]),
])
def test_scales(work, lines, size):
    arguments = preset(work, f"scale_type0 = source, scale0 = 3, {lines}", COPY, COPY,
                       shader("vec4(InputSize, OutputSize.x, 0) / 255."))
    assert_close(work.render(*arguments, "--size", "30x10"), [*size, 30, 255], 0)


@pytest.mark.parametrize("name, level, side", [
    ("Orig", 255, 2), ("PassPrev4", 255, 2), ("Prev", 255, 2), ("Prev6", 255, 2), ("Pass1", 51, 4),
    ("PassPrev3", 51, 4), ("FIRST", 51, 4), ("Pass2", 102, 4), ("PassPrev1", 153, 4)])
def test_earlier_pictures_by_their_names(work, name, level, side):
    for declaration, value, wanted in [
            (f"sampler2D {name}Texture", f"texture2D({name}Texture, vec2(.1))", level),
            (f"vec2 {name}TextureSize", f"{name}TextureSize.xxxx / 255.", side)]:
        arguments = preset(work, "alias0 = FIRST, scale_type0 = source, scale0 = 2",
                           *(shader(f"vec4({n / 5})") for n in (1, 2, 3)),
                           shader(value, f"uniform {declaration};"))
        assert_close(work.render(*arguments)[..., 0], wanted, 0)


def test_only_the_frame_is_drawn_bottom_first(work):
    rows = shader("vec4(gl_FragCoord.y - .5)")
    assert work.render(*preset(work, "", rows, COPY))[:, 0, 0].tolist() == [0, 255]
    assert work.render(*preset(work, "", rows))[:, 0, 0].tolist() == [255, 0]


@pytest.mark.parametrize("lines, wanted", [
    ("", [0, 102, 0]),
    # sRGB's nearest to 0.0018 is 6 / 255, which stands for 0.00182.
    ("srgb_framebuffer0 = true", [23.2, 102, 0]),
    ("float_framebuffer0 = true", [22.9, 204, 255])])
def test_formats(work, lines, wanted):
    arguments = preset(work, lines, shader("vec4(.0018, 2, -1, 1)"),
                       shader("texture2D(Texture, at) * vec4(50, .4, -1, 1)"))
    assert_close(work.render(*arguments)[..., :3], wanted)


@pytest.mark.parametrize("lines, read, wanted", [
    ("", "vec2(.45, .25)", [255, 0, 0]), ("filter_linear1 = true", "vec2(.45, .25)", [153, 102, 0]),
    ("", "vec2(1.25, .25)", [0, 0, 0]), ("wrap_mode1 = repeat", "vec2(1.25, .25)", [255, 0, 0]),
    ("wrap_mode1 = clamp_to_edge", "vec2(1.75, .25)", [0, 255, 0]),
    ("mipmap_input1 = true, filter_linear1 = true, wrap_mode1 = repeat", "at, 9.", [127.5] * 3)])
def test_sampling(work, lines, read, wanted):
    arguments = preset(work, lines, COPY, shader(f"texture2D(Texture, {read})"))
    assert_close(work.render(*arguments)[..., :3], wanted)


def test_a_lookup_texture(work):
    work.write("art/lut.png", CORNERS[::-1])
    arguments = preset(work, 'textures = "UNUSED;LUT", LUT = art\\lut.png, UNUSED = none.png, '
                       "LUT_linear = false", shader("texture2D(LUT, at)", "uniform sampler2D LUT;"))
    assert_close(work.render(*arguments, "--size", "4x2"), CORNERS[::-1].repeat(2, 1), 0)


def test_parameters_are_shared_and_keep_their_range(work):
    shaders = shader("vec4(LEVEL)", LEVEL), shader(
        "vec4(texture2D(Texture, at).r, LEVEL, 0, 1)", "uniform float LEVEL;")
    for lines, options, wanted in [("", [], 51), ("LEVEL = 1.0", [], 255),
                                   ("LEVEL = 1.0", ["-u", "LEVEL=0.4"], 102),
                                   ("", ["--set", "layers.0.uniforms.LEVEL=0.6"], 153)]:
        assert_close(work.render(*preset(work, lines, *shaders), *options)[..., :2], wanted, 0)
    for option in ["-u", "LEVEL=0.9"], ["--set", "layers.0.uniforms.LEVEL=-1"]:
        assert "0.8" in work.refuse("a.glslp", "-i", "t.png", *option)
    assert 'did you mean "LEVEL"' in work.refuse("a.glslp", "--set", "layers.0.uniforms.LEVL=0")


def test_the_last_declaration_of_a_parameter_counts(work):
    again = '#pragma parameter LEVEL "Again" 0.6 0 1 0.1\n'
    both = shader("vec4(texture2D(Texture, at).r, LEVEL, 0, 1)", again + "uniform float LEVEL;")
    for lines, options, wanted in [("", [], 153), ("LEVEL = 0.4", [], 102),
                                   ("", ["-u", "LEVEL=1"], 255)]:
        arguments = preset(work, lines, shader("vec4(LEVEL)", LEVEL), both)
        assert_close(work.render(*arguments, *options)[..., :2], wanted, 0)
    work.write("one.glsl", shader("vec4(LEVEL)", f"{LEVEL}\n{again}"))
    assert_close(work.render("one.glsl")[..., :3], 153, 0)
    assert_close(work.render("one.glsl", "-u", "LEVEL=1"), 255, 0)


def test_frames_are_counted_and_fed_back(work):
    head = "uniform int FrameCount; uniform sampler2D FeedbackTexture;"
    counter = shader(
        "vec4(FrameCount, texture2D(FeedbackTexture, at).g * 255. + 1., 0, 0) / 255.", head)
    frames = work.frames(*preset(work, "frame_count_mod0 = 3, feedback_pass = 0", counter),
                         "--frames", 5)
    assert [frame[0, 0, :2].tolist() for frame in frames] == [[n % 3, n + 1] for n in range(5)]


def test_a_preset_as_people_save_it_and_one_that_refers_to_it(work):
    preset(work, "", shader("texture2D(Texture, at) * LEVEL", LEVEL))
    work.write("a.glslp",
               '\ufeff# mine\r\n shaders="1"\r\n\r\nshader0\t= "0.glsl" # first\r\nLEVEL=0.4\r\n')
    work.write("more/b.glslp", '#reference "../a.glslp"\nLEVEL = "0.6"')
    layer = {"type": "shader", "fragment": "more/b.glslp", "uniforms": {"source": "t.png"}}
    assert_close(work.render("a.glslp", "-i", "t.png")[..., :3], CORNERS[..., :3] * 0.4, 0)
    assert_close(work.render({"size": [2, 2], "layers": [layer]})[..., :3],
                 CORNERS[..., :3] * 0.6, 0)


@pytest.mark.parametrize("text, words", [
    ("", 'a.glslp: error: a preset needs "shaders'),
    ("shaders = 2\nshader0 = 0.glsl", "a.glslp:1:11: error: shaders: there is no shader1"),
    ("shaders = 1e9", "from 1 to 63 shaders"),
    ("shaders = 1\nshader0 = lost.glsl", "a.glslp:2:11: error: shader0: cannot read"),
    ("shaders = 1\nshader0 = 0.glsl\nscale_type0 = source\nscale0 = big", "a.glslp:4:10: error"),
    ("shaders = 1\nshader0 = 0.glsl\ntextures = LUT", "no line gives the file of LUT"),
    ('#reference "a.glslp"', "in a cycle"),
    ("shaders = 1\nshader0 = bad.glsl", "bad.glsl:7:38: error: `slip' undeclared"),
])
def test_a_bad_preset_is_refused_with_its_place(work, text, words):
    arguments = preset(work, "", COPY)
    work.write("bad.glsl", shader("slip"))
    work.write("a.glslp", text)
    assert words in work.refuse(*arguments)


def test_the_hint_for_a_missing_picture_works(work):
    preset(work, "", COPY)
    assert "--set layers.0.uniforms.source=FILE" in work.refuse("a.glslp")
    picture = work.render("a.glslp", "--set", "layers.0.uniforms.source=t.png", "--size", "2x2")
    assert np.array_equal(picture, CORNERS)


def test_a_preset_is_only_for_a_shader_layer(work):
    preset(work, "", COPY)
    for layer in ({"type": "icosphere", "fragment": "a.glslp"},
                  {"type": "shader", "fragment": "0.glsl",
                   "passes": [{"name": "a", "fragment": "a.glslp"}]}):
        assert "this is a libretro preset, which must be" in work.refuse({"layers": [layer]})


def test_the_source_by_u_goes_through_a_stretched_chain(work):
    preset(work, "scale_type0 = source", shader("1. - texture2D(Texture, at)"))
    picture = work.render("a.glslp", "-u", "source=t.png", "--size", "2x2")
    assert_close(picture[..., :3], 255 - CORNERS[..., :3], 0)


@pytest.mark.parametrize("lines", [None, "", "scale_type0 = viewport"])
@pytest.mark.parametrize("name", ["TexCoord", "OrigTexCoord"])
def test_the_quad_is_cut_from_the_top_right_to_the_bottom_left(work, lines, name):
    code = COPY.replace("TexCoord.xy", "TexCoord.xx * TexCoord.yy").replace("TexCoord", name)
    file, *picture = preset(work, lines or "", code.replace("texture2D", "at.xxxx+0.*texture2D"))
    y, x = (np.mgrid[:4, :4] + 0.5) / 4
    drawn = work.render("0.glsl" if lines is None else file, *picture, "--size", "4x4")
    assert_close(drawn[..., 0], 255 * np.maximum(x + y - 1, 0), 1)
