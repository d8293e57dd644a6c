"""Blending, alpha, supersampling and repeatability."""

import numpy as np
import pytest

from harness import assert_close

BACKENDS = pytest.mark.parametrize("backend", ["egl", "osmesa"])


def flat(expression, **layer):
    return {
        "type": "shader",
        **layer,
        "fragment": {
            "code": "#version 300 es\nuniform float u_time; out vec4 c;\n"
            f"void main() {{ c = {expression}; }}"
        },
    }


def job(*layers, **keys):
    return {"size": [4, 4], "layers": list(layers), **keys}


S = np.array([0.8, 0.4, 0.2, 1]) * 0.6 * 0.5
D = np.array([0.3, 0.9, 0.5, 1]) * 0.7


@BACKENDS
@pytest.mark.parametrize(
    "mode, expected",
    [
        ("normal", S + D * (1 - S[3])),
        ("add", [*(S + D)[:3], D[3]]),
        ("multiply", [*(S * D + D * (1 - S[3]))[:3], D[3]]),
        ("screen", S + D * (1 - S)),
        ("replace", S),
    ],
)
def test_blend_modes(work, mode, expected, backend):
    layer = flat("vec4(0.8, 0.4, 0.2, 0.6)", blend_mode=mode, opacity=0.5)
    picture = work.render(
        job(layer, background=[0.3, 0.9, 0.5, 0.7], alpha="premultiplied"), "--backend", backend
    )
    assert_close(picture, np.array(expected) * 255, 0.51)


@BACKENDS
def test_colour_is_unclamped_between_layers_and_source_alpha_is_clamped(work, backend):
    layers = [flat("vec4(3, -1, 0, 5)"), flat("vec4(0, 2, 0, 0.8)"), flat("vec4(1, 1, 1, -2)")]
    assert_close(work.render(job(*layers), "--backend", backend), [153, 255, 0, 255], 0)
    faint = [flat("vec4(0.001, 0, 0, 1)", blend_mode="add")] * 40
    assert_close(work.render(job(*faint, background="black"), "--backend", backend)[..., 0], 10, 0)


@BACKENDS
@pytest.mark.parametrize("keys", [{}, {"background": "black"}, {"antialias": 2}])
def test_nan_becomes_zero_and_infinity_one(work, keys, backend):
    layer = flat("vec4(uintBitsToFloat(0x7FC00000u + uint(u_time)), 1. / u_time, -1. / u_time, 1)")
    assert_close(work.render(job(layer, **keys), "--backend", backend), [0, 255, 0, 255], 0)


@pytest.mark.parametrize("factor", [2, 3, 8])
def test_samples_are_clamped_and_then_averaged(work, factor):
    layer = flat(
        f"vec4(int(gl_FragCoord.x) % {factor} == 0 ? 50 : -50, gl_FragCoord.y / "
        f"{4 * factor}., 0, 1)"
    )
    picture = work.render(job(layer, antialias=factor))
    assert_close(picture[..., 0], 255 / factor, 0.5)
    assert_close(picture[..., 1].T, np.array([3.5, 2.5, 1.5, 0.5]) / 4 * 255, 0.51)


def test_a_straight_png_over_black_equals_the_job_on_black(work):
    lit = job(
        flat("vec4(0.2, 0.2, 0.3, gl_FragCoord.y / 300.)"),
        flat("vec4(1, 0.5, 0.1, gl_FragCoord.x / 200.)", blend_mode="add"),
        size=[256, 256],
    )
    straight = work.render(lit)
    assert_close(
        straight[..., :3] * straight[..., 3:] / 255,
        work.render(lit, "--set", "background=black")[..., :3],
        2,
    )


@pytest.mark.parametrize(
    "keys, layer, expected",
    [
        ({}, {}, [51, 102, 153, 0]),
        ({"alpha": "straight"}, {}, [0] * 4),
        ({"antialias": 2}, {}, [0] * 4),
        ({}, {"opacity": 0.9}, [0] * 4),
        ({}, {"blend_mode": "screen"}, [0] * 4),
        ({"antialias": 2, "alpha": "stored"}, {}, [51, 102, 153, 0]),
    ],
)
def test_a_lone_shader_is_stored_as_written(work, keys, layer, expected):
    assert_close(work.render(job(flat("vec4(0.2, 0.4, 0.6, 0)", **layer), **keys)), expected, 0)


def test_the_route_straight_to_bytes_equals_the_float_one(work):
    lone = job(flat("vec4(gl_FragCoord.xy / 200. - 0.1, sin(gl_FragCoord.xy))"), size=[256, 256])
    deep = np.frombuffer(
        work.run(
            "render", work.write("job.json", lone), "-o", "-", "--raw", "--bit-depth", 16
        ).bytes,
        "<u2",
    ).reshape(256, 256, 4)
    assert_close(work.render(lone), deep / 257, 0.51)


def test_threads_shards_and_order_change_no_pixel(work):
    moving = {
        "size": [96, 64],
        "frames": 7,
        "fps": 3,
        "antialias": 2,
        "layers": [
            {"type": "icosphere", "rotation": {"keys": [[0, [0, 0, 0]], [2, [90, 50, 0]]]}},
            {"type": "particles", "blend_mode": "add", "speed": {"keys": [[0, 1], [2, [1, 3]]]}},
        ],
    }
    whole = np.array(work.frames(moving))
    assert len({frame.tobytes() for frame in whole}) == 7
    assert (np.array(work.frames(moving, "-j", 5, env={"LP_NUM_THREADS": 0})) == whole).all()
    assert (
        np.concatenate([work.frames(moving, "--shard", f"{i}/3") for i in (1, 2, 3)]) == whole
    ).all()
    assert (np.array(work.frames(moving, "--time", "2,0,1")) == whole[[6, 0, 3]]).all()
    assert (work.render(moving, "--frame", 4) == whole[4]).all()


def test_an_invisible_layer_draws_nothing_and_the_background_animates(work):
    layer = flat("vec4(1)", visible={"keys": [[0, False], [2, True]]})
    frames = work.frames(job(layer, time=[1, 2], background={"keys": [[0, "red"], [5, "blue"]]}))
    assert_close(frames[0], [204, 0, 51, 255], 0)
    assert_close(frames[1], 255, 0)
