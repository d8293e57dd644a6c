"""Finishing, against NumPy. Scenes are arrays of floats that a shader writes out as they are."""

import numpy as np
import pytest

from harness import ROOT, assert_close

HEAD = "#version 300 es\nuniform float u_time; uniform vec2 u_resolution; out vec4 o;\n"


def layer(body, **keys):
    code = HEAD + "void main() { vec2 p = vec2(gl_FragCoord.x, u_resolution.y - gl_FragCoord.y);"
    return {"type": "shader", "fragment": {"code": f"{code} {body} }}"}, "premultiplied": True,
            **keys}


def job(body, finish, size=(64, 48), **keys):
    return {"size": size, "alpha": "premultiplied", "layers": [layer(body)], "finish": finish,
            **keys}


def box(left, top, side, color):
    """A shader's body that draws a square, in the pixels of a picture 96 wide."""
    return (f"{{ vec2 q = p * 96.0 / u_resolution.x - vec2({left}, {top});"
            f"if (min(q.x, q.y) > 0.0 && max(q.x, q.y) < {side}.0) o = vec4{color}; }}")


def levels(floats):
    return np.clip(floats, 0, 1) * 255


def aces(x):
    x = 0.75 * x
    return np.minimum(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), 1)


CURVES = {
    "reinhard": lambda x: x / (1 + x),
    "aces": aces,
    "soft": lambda x: np.where(x < 0.6, x, 1 - 0.16 / np.maximum(x - 0.2, 0.4)),
}


def test_exposure_scales_colour_and_not_alpha(work):
    picture = work.render(job("o = vec4(0.1, 0.2, 0.6, 0.5);", {"exposure": 2}))
    assert_close(picture, levels([0.2, 0.4, 1.2, 0.5]), 0.5)


@pytest.mark.parametrize("name", CURVES)
@pytest.mark.parametrize("alpha", [0, 1])
def test_curves(work, name, alpha):
    body = f"o = vec4(vec3(1, 0.4, 0) * exp2(p.x / 6.0 - 5.0), {alpha});"
    picture = work.render(job(body, {"tonemap": name}))
    light = np.exp2((np.arange(64) + 0.5) / 6 - 5)[:, None] * [1, 0.4, 0]
    spilt = light + 0.06 * np.maximum(light[:, :1] - 1, 0)
    assert_close(picture[..., :3], levels(CURVES[name](spilt)))
    assert_close(picture[..., 3], 255 * alpha, 0)


@pytest.mark.parametrize("name", CURVES)
def test_orange_goes_through_yellow_to_white(work, name):
    orange, yellow, white = (
        work.render(job(f"o = vec4(1, 0.4, 0, 0) * {power};", {"tonemap": name}))[0, 0]
        for power in ("0.8", "5.0", "500.0"))
    assert orange[1] < 0.6 * orange[0] and orange[2] == 0
    assert yellow[1] > 0.8 * yellow[0] and yellow[2] < 0.3 * yellow[0]
    assert white[:3].min() > 240


@pytest.mark.parametrize("name, within", [("soft", 1), ("aces", 7), ("reinhard", 10)])
def test_dark_smoke_keeps_its_colour(work, name, within):
    picture = work.render(job("o = vec4(0.2, 0.15, 0.1, 1);", {"tonemap": name}))
    assert_close(picture, levels([0.2, 0.15, 0.1, 1]), within)


def test_thin_smoke_has_the_colour_of_thick_smoke(work):
    picture = work.render(job("o = vec4(vec3(0.9), 1) * p.x / 64.0;", {"tonemap": "reinhard"},
                              alpha="straight"))
    assert_close(picture[..., :3], 255 * 0.9 / 1.9)


def test_samples_are_tone_mapped_before_they_are_averaged(work):
    picture = work.render(job("if (p.x < 3.0) o = vec4(100, 100, 100, 0);", {"tonemap": "aces"},
                              antialias=2))
    assert list(picture[0, :3, 0]) == [255, 128, 0]


def gaussian_blur(picture, deviation):
    def matrix(size):
        distance = np.arange(size)[:, None] - np.arange(size)
        return np.exp(-0.5 * (distance / deviation) ** 2) / (deviation * np.sqrt(2 * np.pi))
    return np.einsum("ay,yxc,bx->abc", matrix(picture.shape[0]), picture, matrix(picture.shape[1]),
                     optimize=True)


@pytest.mark.parametrize("radius", [7, 11.9, 12, 20, 33, 48])
def test_bloom_is_three_gaussians_of_the_light_above_the_threshold(work, radius):
    bloom = {"strength": 0.7, "radius": radius, "threshold": 1.5}
    body = box(41, 30, 6, (6, 3, 1, 1)) + box(10, 60, 8, (0.9, 0.9, 0.9, 1))
    picture = work.render(job(body, {"bloom": bloom}, size=(96, 77)))
    scene = np.zeros((77, 96, 4))
    scene[30:36, 41:47] = 6, 3, 1, 1
    light = scene * [1, 1, 1, 0] * (1 - 1.5 / 6)
    scene[60:68, 10:18] = 0.9, 0.9, 0.9, 1
    glow = sum(gaussian_blur(light, radius / part) for part in (2, 4, 8)) / 3
    assert_close(picture, levels(scene + 0.7 * glow), 2)


FIRE_AND_SMOKE = box(20, 30, 30, (0.1, 0.1, 0.1, 0.7)) + box(44, 40, 12, (9, 3, 0.5, 0))
EVERYTHING = {"exposure": 1.3, "tonemap": "aces", "bloom": {"radius": 30}, "edge_fade": 30,
              "motion_blur": {"samples": 2}}


def test_bloom_survives_in_straight_alpha(work):
    scene = job(FIRE_AND_SMOKE, EVERYTHING, size=(96, 96), alpha="straight", antialias=2)
    straight = work.render(scene)
    on_black = work.render(scene, "--set", "background=black")
    assert straight[46, 62, 3] > 30
    assert_close(straight[..., :3] * straight[..., 3:] / 255, on_black[..., :3], 2)


def test_background_goes_under_the_finished_picture(work):
    scene = job(FIRE_AND_SMOKE, EVERYTHING, size=(96, 96), antialias=2)
    alone = work.render(scene) / 255
    on_blue = work.render(scene, "--set", "background=[0.2, 0.5, 1]")
    assert_close(on_blue, levels(alone + np.array([0.2, 0.5, 1, 1]) * (1 - alone[..., 3:])), 1.5)


def test_with_motion_blur_alone_layers_blend_with_the_background(work):
    picture = work.render({"background": "#804020", "finish": {"motion_blur": {}},
                           "layers": [layer("o = vec4(vec3(0.5), 1);", blend_mode="multiply")]})
    assert_close(picture, [64, 32, 16, 255], 0)


@pytest.mark.parametrize("options", [["--scale", 2], ["--set", "antialias=2"]])
def test_pixel_quantities_grow_with_the_picture(work, options):
    scene = job(box(60, 40, 12, (1, 0.5, 0.2, 0)),
                {"bloom": {"radius": 24, "threshold": 0, "strength": 1}, "edge_fade": 40},
                size=(96, 96))
    larger = work.render(scene, *options)
    factor = len(larger) // 96
    assert_close(larger.reshape(96, factor, 96, factor, 4).mean((1, 3)), work.render(scene), 3)


@pytest.mark.parametrize("bits", ["0x7FC00000u", "0x7F800000u", "0xFF800000u"])
def test_nan_and_infinity_do_not_spread(work, bits):
    fault = f"if (ivec2(p) == ivec2(30, 20)) o = vec4(vec3(uintBitsToFloat({bits})), 1);"
    clean, faulty = (work.render(job("o = vec4(0.3, 0.2, 0.1, 1);" + more, EVERYTHING))
                     for more in ("", fault))
    assert np.argwhere(np.abs(clean - faulty).max(2) > 1).tolist() == [[20, 30]]


def test_edge_fade(work):
    picture = work.render(job("o = vec4(1, 0.5, 0, 1);", {"edge_fade": 10}))

    def weight(size):
        t = np.minimum(np.minimum(np.arange(size), np.arange(size)[::-1]) / 10, 1)
        return t * t * (3 - 2 * t)
    assert_close(picture, np.outer(weight(48), weight(64))[..., None] * [255, 127.5, 0, 255], 0.51)


def test_motion_blur_is_the_mean_of_moments_from_the_frames_time_on(work):
    finish = {"motion_blur": {"samples": 4, "shutter": 0.8}}
    body = "if (abs(p.x - 400.0 * (u_time - 1.0) - 10.0) < 6.0) o = vec4(3, 1, 0.5, 1);"
    picture = work.render(job(body, finish, time=1, fps=10))
    x = np.arange(64) + 0.5
    covered = np.mean([np.abs(x - 8 * i - 10) < 6 for i in range(4)], axis=0)
    assert_close(picture, levels(covered[:, None] * [3, 1, 0.5, 1]), 0.51)


def test_motion_blur_steps_feedback_once_a_frame(work):
    def reading(body):
        return {"fragment": {"code": f"{HEAD}uniform sampler2D s; void main() {{ {body} }}"},
                "uniforms": {"s": {"pass": "count"}}}
    counter = {"name": "count", **reading("o = texelFetch(s, ivec2(0), 0) + 0.1;")}
    scene = {"size": [4, 4], "frames": 5, "finish": {"motion_blur": {"shutter": 3}},
             "layers": [{"type": "shader", "passes": [counter],
                         **reading("o = vec4(texelFetch(s, ivec2(0), 0).rgb, 1);")}]}
    frames = work.frames(scene)
    assert_close([frame[0, 0, 0] for frame in frames], 25.5 * np.arange(1, 6))
    assert_close(work.render(scene, "--frame", 3), frames[3], 0)


@pytest.mark.parametrize("scale", [1, 2])
def test_pixel_art_takes_the_nearest_colour_for_each_cell(work, scale):
    palette = np.array([[20, 0, 40], [200, 30, 0], [255, 200, 0], [0, 90, 200]])
    art = {"palette": (palette / 255).tolist(), "pixel_size": 5, "alpha_threshold": 0.4}
    body = f"p = floor(p / {scale}.0) / 64.0; o = vec4(p.x, p.y, 0.3, 1) * (1.0 - p.y);"
    picture = work.render(job(body, {"pixel_art": art}), "--scale", scale)
    y, x = np.mgrid[:48, :64] / 64
    scene = np.dstack([x, y, 0.3 + 0 * x, 1 + 0 * x]) * (1 - y[..., None])
    expected = np.zeros((48, 64, 4))
    for top in range(0, 48, 5):
        for left in range(0, 64, 5):
            cell = np.s_[top:top + 5, left:left + 5]
            mean = scene[cell].mean((0, 1))
            distance = (palette / 255 - mean[:3] / mean[3]) ** 2 @ [0.3, 0.59, 0.11]
            expected[cell] = [*palette[distance.argmin()], 255] if mean[3] >= 0.4 else 0
    assert len(np.unique(expected.reshape(-1, 4), axis=0)) == 5
    assert_close(picture, expected.repeat(scale, 0).repeat(scale, 1), 0)


def test_dither_keeps_the_mean_colour_and_alpha(work):
    art = {"pixel_art": {"palette": ["black", "white"], "dither": 1}}
    for grey in (0.25, 0.75):
        picture = work.render(job(f"o = vec4(vec3({grey}), 1);", art))
        assert set(picture.flat) == {0, 255}
        assert picture[..., 0].mean() == 255 * grey
    assert work.render(job("o = vec4(0, 0, 0, 0.25);", art))[..., 3].mean() == 255 * 0.25


def test_added_light_is_solid_in_pixel_art(work):
    picture = work.render(job("o = vec4(0.8, 0.4, 0, 0);", {"pixel_art": {}}))
    assert_close(picture, [255, 127.5, 0, 255])


def test_numbers_are_animated(work):
    def finish(*values):
        exposure, strength, radius, threshold, fade, size, shutter = values
        return {"exposure": exposure, "edge_fade": fade, "motion_blur": {"shutter": shutter},
                "bloom": {"strength": strength, "radius": radius, "threshold": threshold},
                "pixel_art": {"pixel_size": size, "alpha_threshold": 0.1}}
    values = 0.5, 1, 20, 0.5, 40, 3, 2
    moving = finish(*({"keys": [[0, 1], [2, 2 * value - 1]]} for value in values))
    body = "p.x -= 90.0 * (u_time - 1.0);" + FIRE_AND_SMOKE
    assert_close(work.render(job(body, moving, time=1)),
                 work.render(job(body, finish(*values), time=1)), 0)


def test_a_finished_shader_is_not_a_lone_shader(work):
    scene = {"layers": [{**layer("o = vec4(1, 0.5, 0, 0);"), "premultiplied": False}]}
    assert_close(work.render({**scene, "finish": {"tonemap": "none"}}), [255, 127.5, 0, 0])
    assert_close(work.render({**scene, "finish": {"tonemap": "soft"}}), 0, 0)


def test_memory_counts_towards_the_limit(work):
    scene = job("o = vec4(1);", {"bloom": {}}, size=(8192, 8192))
    assert "with finishing, take 4.25 GiB; the limit is 4 GiB" in work.refuse(scene)


@pytest.mark.parametrize("size", [(1, 1), (1, 37), (37, 2)])
@pytest.mark.parametrize("radius, red", [(0, 204), (0.1, 204), (16384, 102)])
def test_the_narrowest_bloom_stays_and_the_widest_leaves_the_picture(work, size, radius, red):
    bloom = {"radius": radius, "threshold": 0, "strength": 1}
    picture = work.render(job("o = vec4(0.4, 0, 0, 1);", {"bloom": bloom}, size=size))
    assert_close(picture[..., 0], red, 0)


@pytest.mark.parametrize("finish, message", [
    ({"tonemap": "acse"}, 'did you mean "aces"'),
    ({"bloom": {"radius": -1}}, "finish.bloom.radius"),
    ({"motion_blur": {"samples": 0}}, "finish.motion_blur.samples"),
    ({"pixel_art": {"palette": ["red", "rde"]}}, "finish.pixel_art.palette.1"),
])
def test_bad_settings_are_named(work, finish, message):
    assert message in work.refuse(job("o = vec4(1);", finish))


def test_the_example_is_alike_on_another_driver(work):
    example = str(ROOT / "jobs/finish.json"), "--alpha", "premultiplied"
    assert_close(work.render(*example), work.render(*example, env={"GALLIUM_DRIVER": "softpipe"}))
