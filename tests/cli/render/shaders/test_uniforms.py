"""Uniforms of every type, textures, and passes."""

import io

import numpy as np
import pytest
from PIL import Image

from harness import assert_close

CORNERS = np.array([[[255, 0, 0, 255], [0, 255, 0, 255]], [[0, 0, 255, 255], [9, 99, 199, 0]]])
UV = "gl_FragCoord.xy / u_resolution"


def code(declarations, expression):
    return {
        "code": f"#version 300 es\nprecision highp int; uniform vec2 u_resolution;\n"
        f"{declarations}\nout vec4 c; void main() {{ c = {expression}; }}"
    }


def job(declarations, expression, uniforms, passes=None, **keys):
    return {
        "size": [2, 2],
        **keys,
        "layers": [
            {
                "type": "shader",
                "fragment": code(declarations, expression),
                "uniforms": uniforms,
                "passes": passes,
            }
        ],
    }


def holds(work, declarations, condition, uniforms, *arguments, **keys):
    picture = work.render(job(declarations, f"vec4({condition})", uniforms, **keys), *arguments)
    return (picture == 255).all()


VALUES = [("float", 0.25), ("int", -2147483647), ("uint", 4294967295), ("bool", True)]
VALUES += [
    (f"{kind}vec{n}", values[:n])
    for n in (2, 3, 4)
    for kind, values in [
        ("", [0.5, -1, 2, 3]),
        ("i", [1, -2, 3, 16777217]),
        ("u", [1, 2, 3, 4]),
        ("b", [True, False, False, True]),
    ]
]
VALUES += [(f"mat{c}x{r}", list(range(c * r))) for c in (2, 3, 4) for r in (2, 3, 4)]


@pytest.mark.parametrize("backend", ["egl", "osmesa"])
def test_every_type_alone_in_an_array_and_in_a_block(work, backend):
    declarations, conditions, uniforms = [], [], {}
    for i, (kind, value) in enumerate(VALUES):
        numbers = np.ravel(value).tolist()
        suffix = "u" if kind[0] == "u" else ""
        literal = f"{kind}({', '.join(str(n).lower() + suffix for n in numbers)})"
        declarations.append(f"uniform {kind} one{i}, many{i}[2];")
        conditions += [f"{name} == {literal}" for name in (f"one{i}", f"many{i}[1]", f"in{i}[1]")]
        padded = [0] * len(numbers) + [int(n) if isinstance(n, bool) else n for n in numbers]
        uniforms.update({f"one{i}": value, f"many{i}": padded, f"in{i}": padded})
    members = " ".join(
        f"{'layout(row_major) ' * (i % 2 and kind[0] == 'm')}{kind} in{i}[2];"
        for i, (kind, _) in enumerate(VALUES)
    )
    declarations.append(f"layout(std140) uniform Block {{ {members} }};")
    assert holds(
        work, "\n".join(declarations), " && ".join(conditions), uniforms, "--backend", backend
    )


LIGHTS = "struct Light { vec3 color; float power[2]; }; uniform Light sun, lamps[2];"


@pytest.mark.parametrize(
    "uniforms",
    [
        {"sun": {"color": "lime"}, "lamps": [{"power": [1, 2]}, {"power": [3, 4]}]},
        {"sun.color": [0, 1, 0], "lamps[1].power[1]": 4},
    ],
)
def test_struct_members_nested_or_by_path(work, uniforms):
    assert holds(work, LIGHTS, "sun.color == vec3(0, 1, 0) && lamps[1].power[1] == 4.", uniforms)


def test_colours_feed_vec3_vec4_and_arrays(work):
    assert holds(
        work,
        "uniform vec3 a[2]; uniform vec4 b;",
        "a[0] == vec3(1, 0, 0) && a[1] == vec3(0, 0, 1) && b == vec4(0, 1, 0, 0)",
        {"a": ["red", "#00f"], "b": "#00ff0000"},
    )


def test_animated_floats_glide_ints_round_and_bools_step(work):
    uniforms = {
        name: {"keys": [[0, first], [1, last]]}
        for name, first, last in [("v", [0, 4], [4, 0]), ("n", 0, 2), ("on", False, True)]
    }
    assert holds(
        work,
        "uniform vec2 v; uniform int n; uniform bool on;",
        "v == vec2(3.5, 0.5) && n == 2 && !on",
        uniforms,
        time=0.875,
    )


@pytest.mark.parametrize(
    "declaration, value, words",
    [
        ("vec3 x", [1, 2], "of type vec3, but this is 2 numbers"),
        ("vec2 x", [1, 2, 3, 4], "of type vec2, but this is 4 numbers"),
        ("vec3 x", 1, "but this is 1 number"),
        ("int x", 1.5, "whole numbers"),
        ("uint x", -1, "whole numbers from 0"),
        ("bool x", 2, "true or false"),
        ("float x", True, "not true or false"),
        ("float x", "red", "a colour needs"),
        ("float x", {"noise": "gray"}, "but this is a texture"),
        ("float x", {"builtin": "mvp"}, "is 16 numbers"),
        ("float x", {"builtin": "tiem"}, 'did you mean "time"'),
        ("float x", {"pass": "a"}, 'no pass "a"'),
        ("vec2 x", {"x": 1}, "has no part"),
    ],
)
def test_a_wrong_type_is_an_error_at_the_value(work, declaration, value, words):
    message = work.refuse(job(f"uniform {declaration};", "vec4(float(x))", {"x": value}))
    assert words in message and "job.json:" in message and "layers.0.uniforms.x" in message


@pytest.mark.parametrize(
    "uniforms, words",
    [
        ({"a": [1, 2, 3]}, "but this is 3 numbers"),
        ({"a[2]": 1}, "only 2 elements"),
        ({"sun": 1}, "has members"),
        ({"sun": {"colour": "red"}}, 'never mentions "colour"'),
    ],
)
def test_arrays_and_structs_refuse_what_they_cannot_hold(work, uniforms, words):
    assert words in work.refuse(
        job(LIGHTS + "uniform float a[2];", "vec4(sun.color, a[1])", uniforms)
    )


def test_an_unmentioned_name_is_an_error_but_a_dropped_one_is_not(work):
    declarations = (
        "uniform float u_speed, u_unused; // u_comment\n#if 0\nuniform float u_off;\n#endif"
    )
    assert holds(work, declarations, "u_speed", {"u_speed": 1, "u_unused": 2, "u_off": 3})
    message = work.refuse(job(declarations, "vec4(u_speed)", {"u_sped": 1, "u_comment": 1}))
    assert 'never mentions "u_sped"; did you mean "u_speed"?' in message
    assert 'never mentions "u_comment"' in message


def test_unfed_samplers_and_matrices_are_errors_and_the_rest_warnings(work):
    message = work.refuse(
        job("uniform sampler2D t; uniform mat4 m;", "m * texture(t, vec2(0))", {})
    )
    assert 'nothing feeds the sampler2D "t"' in message and 'nothing feeds the mat4 "m"' in message
    work.write("job.json", job("uniform float x;", "vec4(x)", {}))
    assert ':3:15: warning: the uniform "x" is not set' in work.run("render", "job.json").err


def test_a_desktop_initialiser_stands_when_the_job_gives_no_value(work):
    work.write(
        "a.frag", "#version 120\nuniform float x = 0.2;\nvoid main() { gl_FragColor = vec4(x); }"
    )
    assert_close(work.render("a.frag"), 51, 0)


def textured(source, coordinates=UV, **keys):
    return job("uniform sampler2D t;", f"texture(t, {coordinates})", {"t": source}, **keys)


def test_a_texture_is_upright_and_exact_until_it_is_flipped(work):
    name = work.write("t.png", CORNERS)
    assert_close(work.render(textured({"texture": name})), CORNERS, 0)
    assert_close(work.render(textured({"texture": name, "flip_y": True})), CORNERS[::-1], 0)


@pytest.mark.parametrize(
    "wrap, columns", [("repeat", [0, 1]), ("clamp", [1, 1]), ("mirror", [1, 0])]
)
def test_wrap(work, wrap, columns):
    source = {"texture": work.write("t.png", CORNERS), "wrap": wrap}
    assert_close(work.render(textured(source, UV + " + vec2(1, 0)")), CORNERS[:, columns], 0)


def test_filters_and_mipmaps(work):
    name = work.write("t.png", CORNERS)
    between = "vec2(0.45, 0.75)"
    assert_close(
        work.render(textured({"texture": name, "filter": "nearest"}, between)), CORNERS[0, 0]
    )
    assert_close(
        work.render(textured({"texture": name}, between)),
        CORNERS[0, 0] * 0.6 + CORNERS[0, 1] * 0.4,
        2,
    )
    assert_close(
        work.render(textured({"texture": name, "mipmaps": True}, f"{UV} * 9.")),
        CORNERS.mean((0, 1)),
        1.5,
    )


def test_a_sixteen_bit_texture_keeps_its_low_bits(work):
    Image.fromarray(np.full((2, 2), 0x1234, np.uint16)).save(work / "deep.png")
    assert holds(
        work,
        "uniform sampler2D t;",
        "round(texture(t, vec2(.5)).r * 65535.) == 4660.",
        {"t": "deep.png"},
    )


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_jpeg_is_turned_as_its_exif_says(work, orientation):
    from PIL import ImageOps

    y, x = np.mgrid[:8, :16]
    exif = Image.Exif()
    exif[0x112] = orientation
    Image.fromarray(np.uint8(np.dstack([x * 16, y * 30, x * y]))).save(work / "t.JPG", exif=exif)
    expected = ImageOps.exif_transpose(Image.open(work / "t.JPG")).convert("RGBA")
    assert_close(work.render(textured("t.JPG", size=list(expected.size))), np.asarray(expected))


@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_a_picture_cut_short_is_refused(work, kind):
    whole = io.BytesIO()
    Image.fromarray(np.random.default_rng(1).integers(0, 255, (64, 64, 3), np.uint8)).save(
        whole, kind
    )
    name = work.write("cut.png", whole.getvalue()[:-900])
    assert f"cut.png: error: damaged {kind}" in work.refuse(textured(name))


@pytest.mark.parametrize(
    "face, direction",
    enumerate(["1, 0, 0", "-1, 0, 0", "0, 1, 0", "0, -1, 0", "0, 0, 1", "0, 0, -1"]),
)
def test_cube_faces_go_in_the_order_of_gl(work, face, direction):
    faces = [work.write(f"{i}.png", np.full((2, 2, 4), 10 * i)) for i in range(6)]
    cube = job("uniform samplerCube t;", f"texture(t, vec3({direction}))", {"t": {"cube": faces}})
    assert_close(work.render(cube), 10 * face, 0)


@pytest.mark.parametrize(
    "sampler, source, condition",
    [
        (
            "sampler3D",
            {"slices": ["a.png", "b.png"]},
            "abs(texture(t, vec3(.5)).r * 255. - 120.) < 1.5",
        ),
        (
            "sampler2DArray",
            {"slices": ["a.png", "b.png"]},
            "round(texture(t, vec3(1)).r * 255.) == 200.",
        ),
        ("usampler2D", "b.png", "texture(t, vec2(0)).r == 200u"),
        ("isampler2D", "b.png", "texture(t, vec2(0)).r == -56"),
        ("sampler2DShadow", "a.png", "texture(t, vec3(.1)) == 1. && texture(t, vec3(.2)) == 0."),
        ("sampler2D[2]", ["a.png", "b.png"], "texture(t[1], vec2(0)).r > texture(t[0], vec2(0)).r"),
        ("sampler2D", {"solid": "#ff00ff"}, "texture(t, vec2(0)) == vec4(1, 0, 1, 1)"),
    ],
)
def test_other_kinds_of_sampler(work, sampler, source, condition):
    work.write("a.png", np.full((2, 2, 4), 40))
    work.write("b.png", np.full((2, 2, 4), 200))
    assert holds(work, f"uniform {sampler} t;", condition, {"t": source})


def test_noise_is_even_seeded_and_has_the_offset_that_shadertoy_relies_on(work):
    def noise(*arguments, **source):
        return work.render(textured({"noise": "rgba", **source}, size=[256, 256]), *arguments)[::-1]

    rgba = noise()
    assert_close(np.histogram(rgba[..., 0], 8, (0, 256))[0], 256 * 256 / 8, 350)
    assert abs(np.corrcoef(rgba[..., 0].ravel(), rgba[..., 2].ravel())[0, 1]) < 0.02
    assert (np.roll(rgba[..., 0], (17, 37), (0, 1)) == rgba[..., 1]).all()
    assert (noise("--backend", "osmesa") == rgba).all()
    assert (noise("--seed", 2) != rgba).mean() > 0.9 and (noise(seed=1) != rgba).mean() > 0.9
    gray = noise(noise="gray")
    assert (gray[..., 0] == gray[..., 2]).all() and (gray[..., 3] == 255).all()
    clouds = noise(noise="smooth")[..., 0]
    assert clouds.std() > 15 and np.abs(clouds - np.roll(clouds, 1, 1)).max() < 15


READ = "texelFetch(%s, ivec2(0), 0)"


def counter(**keys):
    """A pass adds up the steps' frame numbers and times; the layer shows the sums."""
    add = code(
        "uniform sampler2D self; uniform int u_frame; uniform float u_time;",
        READ % "self" + " + vec4(1, u_frame, u_time, 0)",
    )
    return job(
        "uniform sampler2D sum;",
        f"{READ % 'sum'} / vec4(255, 2550, 255, 1)",
        {"sum": {"pass": "sum"}},
        [{"name": "sum", "fragment": add, "uniforms": {"self": {"pass": "sum"}}}],
        **keys,
    )


def test_feedback_frame_alone_equals_that_frame_of_the_run(work):
    run = work.frames(counter(frames=51, fps=10))
    assert_close(run[50], [51, 127.5, 127.5, 0], 0.6)
    assert (work.render(counter(frames=51, fps=10), "--frame", 50) == run[50]).all()
    assert (np.array(work.frames(counter(frames=51, fps=10), "--shard", "3/3")) == run[34:]).all()
    shuffled = work.frames(counter(time=[5, 0.3, 0.3, 2.04], fps=10))
    assert (np.array(shuffled) == np.array(run)[[50, 3, 3, 20]]).all()


def test_a_pass_reading_a_later_one_sees_the_previous_frame(work):
    passes = [
        {
            "name": "early",
            "fragment": code("uniform sampler2D t;", READ % "t"),
            "uniforms": {"t": {"pass": "late"}},
        },
        {"name": "late", "fragment": code("uniform int u_frame;", "vec4(u_frame + 1)")},
    ]
    shown = job(
        "uniform sampler2D a, b;",
        f"vec4({READ % 'a'}.r, {READ % 'b'}.r, 0, 0) / 255.",
        {"a": {"pass": "early"}, "b": {"pass": "late"}},
        passes,
        frames=3,
    )
    assert [frame[0, 0, :2].tolist() for frame in work.frames(shown)] == [[0, 1], [1, 2], [2, 3]]


def test_a_pass_is_unclamped_full_float_at_its_own_scale(work):
    passes = [
        {"name": "p", "scale": 0.5, "fragment": code("", "vec4(u_resolution, -100000.125, 7)")}
    ]
    assert holds(
        work,
        "uniform sampler2D t; uniform vec2 tResolution;",
        f"{READ % 't'} == vec4(8, 4, -100000.125, 7) && tResolution == vec2(8, 4)",
        {"t": {"pass": "p"}},
        passes=passes,
        size=[16, 8],
    )


def test_feedback_past_the_limit_and_unknown_passes_are_refused(work):
    assert "the limit is 100000" in work.refuse(counter(time=4000))
    assert 'no pass "sun"; did you mean "sum"?' in work.refuse(
        counter(), "--set", "layers.0.uniforms.sum.pass=sun"
    )
